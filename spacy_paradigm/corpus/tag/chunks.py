"""Split the chunks between white space into tokens, as spaCy's tokenizer does."""

from itertools import compress
from typing import Any

import spacy

from ...lang.normalize import MAX_WORD_CHARS, cut_word


class ChunkSplitter:
    def __init__(self, lang: str) -> None:
        nlp: Any = spacy.blank(lang)
        self.tokenizer = nlp.tokenizer
        # Only the cuts are wanted, and a word's attributes cost more than they do.
        self.tokenizer.vocab.lex_attr_getters = {}
        self.splits_hyphens = len(self.tokenizer("a-b")) > 1
        self.special = set(self.tokenizer.rules)

    def __call__(self, chunks: list[str]) -> list[list[str]]:
        split = list(map(self._plain, chunks))
        is_hard = [not forms for forms in split]
        unfilled = compress(split, is_hard)
        # One Doc is far cheaper than many. A line break is a token, so no rule reaches over it.
        text = "".join(f"\n{chunk}" for chunk in compress(chunks, is_hard))
        start = 0
        for size in self.tokenizer(text).to_array("LENGTH").tolist():
            form = text[start : start + size]
            start += size
            if form == "\n":
                forms = next(unfilled)
            else:
                forms.append(form)
        return split

    def _plain(self, chunk: str) -> list[str]:
        """Most chunks are a plain word with marks around it. For any other, the list is empty."""
        if len(chunk) > MAX_WORD_CHARS:
            return cut_word(chunk)
        if (chunk.isalpha() or chunk.isdigit()) and chunk not in self.special:
            return [chunk]
        word = chunk.lstrip('("„“»«')
        before = chunk[: len(chunk) - len(word)]
        word = word.rstrip(',;:!?)"“”»«.')
        after = chunk[len(before) + len(word) :]
        parts = word.split("-")
        if not (word.isalpha() or all(map(str.isalpha, parts))) or ":)" in after:
            return []
        if word in self.special or not self.special.isdisjoint(parts):
            return []
        if "." in after and (
            not word[-1].islower() or parts[-1] + "." in self.special or ".." in after
        ):
            return []
        inner = " - ".join(parts).split() if self.splits_hyphens and parts[1:] else [word]
        return [*before, *inner, *after]

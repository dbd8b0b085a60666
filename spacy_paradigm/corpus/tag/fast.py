"""Tag without a model, doing the costly work once for each distinct word.

Text is split at white space, and each distinct chunk is tokenised and looked up once. Array
operations then pick each token's reading from its two neighbours.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
import spacy

from ...errors import ParadigmError
from ...lang.mending import mend_lemmas
from ...lang.normalize import MAX_WORD_CHARS, cut_word
from ...lang.pack import Pack
from ...lang.tokens import Paragraph, Tokens
from ...lang.wordtable import MAX_READINGS, WordTable, repair_names
from ...util.arrays import Array, ranges, renumber

# Forgetting the chunks keeps memory flat, and changes no result.
MAX_CHUNKS = 1_000_000
_TERMINALS = {".", "!", "?", "…", "..."}
_CLOSERS = "\"'”“’‘»«›‹)]"
_ENDS, _MAY_START, _TOO_LONG = 1, 2, 4


class FastTagger:
    scheme = "fast"

    def __init__(self, pack: Pack) -> None:
        lang, table = pack.lang, pack.words
        if table is None:
            raise ParadigmError(f"Fast tagging knows en and de, not '{lang}'. Name a pipeline.")
        self.lang, self.pack, self.table = lang, pack, table
        self.chunks = _Chunks(self)

    def __call__(self, paragraphs: Sequence[Paragraph]) -> Tokens:
        if len(self.chunks) > MAX_CHUNKS:
            self.chunks = _Chunks(self)
        chunks = self.chunks
        found = array("q")
        firsts = []
        for paragraph in paragraphs:
            firsts.append(len(found))
            found.fromlist(list(map(chunks.__getitem__, paragraph.text.split())))
        chunk_ids = np.array(found, np.int64)
        flags = np.array(chunks.flags, np.uint8)[chunk_ids]
        starts = np.zeros(len(found) + 1, bool)
        # In lower-cased text, any word may start a sentence.
        uncased = np.array([paragraph.text.islower() for paragraph in paragraphs], bool)
        may_start = uncased.repeat(np.diff([*firsts, len(found)])) | (flags & _MAY_START > 0)
        starts[1:-1] = (flags[:-1] & _ENDS > 0) & may_start[1:]
        starts[firsts] = True

        offsets = np.array(chunks.offsets, np.int64)
        sizes = np.diff(offsets)[chunk_ids]
        form_ids = np.array(chunks.form_ids, np.int64)[ranges(offsets[chunk_ids], sizes)]
        bounds = np.append(0, sizes.cumsum())
        spaces, token_starts = np.zeros((2, len(form_ids)), bool)
        spaces[bounds[1:] - 1] = True
        token_starts[bounds[:-1][starts[:-1]]] = True
        lines = np.array([paragraph.line for paragraph in paragraphs], np.uint32)
        lines = lines.repeat(np.diff(bounds[[*firsts, len(found)]]))

        form_rows = np.array(chunks.rows, np.int64)
        chosen = choose_readings(self.table, form_rows[form_ids], token_starts)
        used, ids = renumber(form_ids * MAX_READINGS + chosen)
        used_forms, choice = np.divmod(used, MAX_READINGS)
        forms = list(map(chunks.forms.__getitem__, used_forms.tolist()))
        edit_ids = self.table.edit_ids[form_rows[used_forms], choice].tolist()
        lemmas = list(map(self.table.lemma, forms, edit_ids))
        pos = self.table.pos[form_rows[used_forms], choice].tolist()
        tokens = Tokens(forms, lemmas, pos, ids, spaces, token_starts, lines)
        repair_names(tokens, self.table)
        mend_lemmas(tokens, self.pack)
        tokens.cuts["long words"] += int(np.count_nonzero(flags & _TOO_LONG))
        return tokens


def choose_readings(table: WordTable, rows: Array, starts: Array) -> Array:
    """Naive Bayes over the token before and the token after. Context 0 is a sentence bound."""
    contexts = np.append(table.contexts[rows], 0)
    starts = np.append(starts, True)
    open_ = np.flatnonzero(np.isfinite(table.scores[:, 1])[rows])
    before = np.where(starts[open_], 0, contexts[open_ - 1])[:, None]
    after = np.where(starts[open_ + 1], 0, contexts[open_ + 1])[:, None]
    pos = table.pos[rows[open_]]
    scores = table.left[before, pos] + table.right[after, pos] + table.scores[rows[open_]]
    choice = np.zeros(len(rows), np.int64)
    choice[open_] = scores.argmax(axis=1)
    return choice


class _Chunks(dict[str, int]):
    """Numbers each chunk between white space, and analyses it when it is first seen."""

    def __init__(self, tagger: FastTagger) -> None:
        self.table = tagger.table
        nlp: Any = spacy.blank(tagger.lang)
        self.tokenizer = nlp.tokenizer
        # Only the cuts are wanted, and a word's attributes cost more than they do.
        self.tokenizer.vocab.lex_attr_getters = {}
        self.splits_hyphens = len(self.tokenizer("a-b")) > 1
        self.special = set(self.tokenizer.rules)
        self.offsets, self.form_ids, self.rows = array("q", [0]), array("q"), array("q")
        self.flags = array("B")
        self.forms: list[str] = []
        self.numbers: dict[str, int] = {}

    def __missing__(self, chunk: str) -> int:
        bare = chunk.isalpha() and len(chunk) <= MAX_WORD_CHARS and chunk not in self.special
        forms = [chunk] if bare else self._tokenize(chunk)
        for form in forms:
            number = self.numbers.get(form)
            if number is None:
                number = self.numbers[form] = len(self.forms)
                self.forms.append(form)
                self.rows.append(self.table.row(form))
            self.form_ids.append(number)
        self.offsets.append(len(self.form_ids))
        last = forms[-1]
        if last in _CLOSERS:
            last = next((form for form in reversed(forms) if form not in _CLOSERS), "")
        self.flags.append(
            (last in _TERMINALS) * _ENDS
            + (not chunk[0].islower() and chunk not in ",;)") * _MAY_START
            + (len(chunk) > MAX_WORD_CHARS) * _TOO_LONG
        )
        number = self[chunk] = len(self)
        return number

    def _tokenize(self, chunk: str) -> list[str]:
        if len(chunk) > MAX_WORD_CHARS:
            return cut_word(chunk)
        # Most chunks are a plain word with marks around it, which spaCy would split the same way.
        word = chunk.lstrip('("„“')
        before = chunk[: len(chunk) - len(word)]
        word = word.rstrip(',;:!?)"“”.')
        after = chunk[len(before) + len(word) :]
        parts = [word] if word.isdigit() else word.split("-")
        plain = word.isdigit() and chunk == word or all(map(str.isalpha, parts))
        plain = plain and self.special.isdisjoint([word, *parts]) and ":)" not in after
        if plain and "." in after:
            plain = word[-1].islower() and parts[-1] + "." not in self.special and ".." not in after
        if not plain:
            return [token.text for token in self.tokenizer(chunk)]
        inner = " - ".join(parts).split() if self.splits_hyphens else [word]
        return [*before, *inner, *after]

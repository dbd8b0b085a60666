"""Discourse markers between the two words (Roth and Schulte im Walde 2014, section 4.1)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..errors import ParadigmError
from ..util.files import read_text
from .normalize import clean_word, word_keys


class Markers:
    """One-word markers, each with the discourse relation that it signals."""

    def __init__(self, relations: Mapping[str, str]) -> None:
        cleaned = {clean_word(word).lower(): relation for word, relation in relations.items()}
        if phrases := [word for word in cleaned if " " in word or not word]:
            raise ParadigmError(f"A marker is one word, but the list has '{phrases[0]}'.")
        keys = word_keys(cleaned)
        self.relations = cleaned
        self.keys = np.sort(keys)
        self._words = np.array(list(cleaned), object)[keys.argsort()]
        self.names = [name for w in self._words for name in (f"Y {w} X", f"X {w} Y")]

    @classmethod
    def read(cls, path: str | Path, encoding: str = "utf-8") -> "Markers":
        return cls.parse(read_text(Path(path), encoding))

    @classmethod
    def of(cls, content: str | Mapping[str, str]) -> "Markers":
        return cls.parse(content) if isinstance(content, str) else cls(content)

    @classmethod
    def parse(cls, text: str) -> "Markers":
        """A marker on each line, optionally followed by a tab and its relation."""
        rows = [line.strip().partition("\t") for line in text.split("\n")]
        return cls({word: relation.strip() for word, _, relation in rows if word[:1] not in "#"})

    def among(self, tokens: list[tuple[str, str]]) -> list[str]:
        """The markers among (form, lemma) tokens, by the same rule as in the index."""
        words = (f.lower() if f.lower() in self.relations else lemma.lower() for f, lemma in tokens)
        return [word for word in dict.fromkeys(words) if word in self.relations]

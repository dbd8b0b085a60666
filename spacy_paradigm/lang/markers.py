"""Discourse markers between the two words (Roth and Schulte im Walde 2014, section 4.1)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..errors import ParadigmError
from ..util.arrays import Array, find
from ..util.files import read_text
from .normalize import clean_word, word_keys
from .tags import CODES, PARTICLE

_NOUNS = CODES["NOUN"], CODES["PROPN"]


class Markers:
    """One-word markers, each with the discourse relation that it signals."""

    def __init__(self, relations: Mapping[str, str]) -> None:
        self.as_listed = {clean_word(word): relation for word, relation in relations.items()}
        cleaned = {word.lower(): relation for word, relation in self.as_listed.items()}
        self._capitalised = {word.lower() for word in self.as_listed if not word.islower()}
        if phrases := [word for word in cleaned if " " in word or not word]:
            raise ParadigmError(f"A marker is one word, but the list has '{phrases[0]}'.")
        keys = word_keys(cleaned)
        self.relations = cleaned
        self.keys = np.sort(keys)
        self._sieve = np.zeros(1 << 16, bool)
        self._sieve[keys.astype(np.uint16)] = True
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

    def numbers(self, keys: Array) -> Array:
        """Each word key's place in `keys`, or -1. Its last bits rule most words out at once."""
        numbers = np.full(len(keys), -1)
        rows = self._sieve.take(keys.astype(np.uint16)).nonzero()[0]
        numbers[rows] = find(self.keys, keys[rows])
        return numbers

    def marker_of(self, form: str, lemma: str, pos: int) -> str | None:
        """The marker that a token is, unless it is only spelled like one.

        The noun Ehe is not the marker ehe, the particle of stattfinden is not statt, and neither
        "examples" nor "konkrete" links clauses as its lemma does.
        """
        word = form.lower()
        if word not in self.relations and pos not in (*_NOUNS, CODES["ADJ"]):
            word = lemma.lower()
        is_other_noun = pos in _NOUNS and form.istitle() and word not in self._capitalised
        return word if word in self.relations and pos != PARTICLE and not is_other_noun else None

    def among(self, tokens: list[tuple[str, str, int]]) -> list[str]:
        """The markers among (form, lemma, tag code) tokens."""
        return list(dict.fromkeys(filter(None, (self.marker_of(*token) for token in tokens))))

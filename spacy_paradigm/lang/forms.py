"""A dictionary of word forms: what they are forms of, however they are spelled."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..util.arrays import decode_lines
from ..util.storage import State
from .normalize import CLASSES

NOUN, VERB, ADJ = range(len(CLASSES))
MIN_HEAD, MIN_MODIFIER = 4, 3
_DECLINED = re.compile("(.{4,}(?:nd|t|ig|lich|los))e[mnr]?")
_SEPARATORS = re.compile("[-_‐‑ ]")


class Forms:
    """`state["forms"]` holds, for each word class, folded forms and their lemmas, joined by `|`.

    A compound or particle verb is inflected like its last part, so it needs no entry of its own.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self._folds: dict[str, str] = state.get("folds", {})
        self._foldable = re.compile("|".join(self._folds))
        # Words that folding would turn into other words, such as Maße.
        self._distinct = frozenset(state.get("distinct", ()))
        self._links: list[tuple[str, str]] = state.get("links", [])
        self._particles = frozenset(state.get("particles", ()))
        # Nearly every string of three letters is some rare word, so few of them count as a head.
        self._short_heads = frozenset(state.get("short_heads", ()))
        self._tables: dict[int, dict[str, str]] = {}

    @classmethod
    def empty(cls) -> "Forms":
        return cls({})

    @property
    def has_compounds(self) -> bool:
        return bool(self._links)

    def fold(self, word: str) -> str:
        """One spelling for all: lower case, no hyphens, umlauts typed out, one orthography."""
        word = word.lower()
        if not word.isalpha():
            word = _SEPARATORS.sub("", word) or word
        if self._folds and word not in self._distinct:
            return self._foldable.sub(lambda found: self._folds[found[0]], word)
        return word

    def table(self, word_class: int) -> dict[str, str]:
        if word_class not in self._tables:
            empty = np.zeros(0, np.uint8)
            forms, lemmas = self.state.get("forms", {}).get(CLASSES[word_class], (empty, empty))
            rows = zip(decode_lines(forms), decode_lines(lemmas), strict=True)
            self._tables[word_class] = dict(rows)
        return self._tables[word_class]

    def listed(self, word: str, word_class: int) -> list[str]:
        """The lemmas of a form that has an entry of its own, the commonest first."""
        folded, table = self.fold(word), self.table(word_class)
        found = table.get(folded)
        if found is None and word_class == ADJ:
            endings = self.state.get("adjective_endings", ())
            stems = (folded.removesuffix(ending) for ending in endings)
            found = next((table[stem] for stem in stems if stem in table), None)
        return found.split("|") if found else []

    def lemmas(self, word: str, word_class: int) -> list[str]:
        """The same for any form whose last part has an entry."""
        if (found := self.listed(word, word_class)) or not self.has_compounds:
            return found
        for cut in self._cuts(word):
            start, end = word[:cut], word[cut:]
            if word_class == VERB and (start.lower().removesuffix("zu") or "zu") not in self._particles:
                continue
            if found := self.listed(end, word_class):
                if word_class == VERB:
                    # The zu of "einzusteigen" marks the infinitive, but that of "zumachen" does not.
                    start = start.lower().removesuffix("zu") or "zu"
                elif word_class == ADJ and "-" not in start:
                    start = start.lower()
                return [start + (w if start.endswith("-") else w.lower()) for w in found]
        return self._from_adjective(word) if word_class == NOUN else []

    def _from_adjective(self, noun: str) -> list[str]:
        """Der Berechtigte, ein Berechtigter and die Berechtigten are one term."""
        declined = _DECLINED.fullmatch(noun)
        if declined and self.lemmas(declined[1], ADJ):
            return [declined[1] + "er"]
        return []

    def splits(self, noun: str) -> Iterator[tuple[str, str]]:
        """The (modifier, head) readings of a compound, as written, the longest head first."""
        if self.has_compounds:
            for cut in self._cuts(noun):
                start, end = noun[:cut], noun[cut:]
                if self.listed(end, NOUN) and (start.endswith("-") or self.is_modifier(start)):
                    yield start, end

    def is_modifier(self, start: str, depth: int = 2) -> bool:
        """Whether a compound can begin so: with a word, a stem or another compound."""
        if start.lower() in self._particles:
            return True
        stems = [start[: len(start) - len(link)] + end for link, end in self._links if start.endswith(link)]
        folded = [self.fold(stem) for stem in stems if len(stem) >= MIN_MODIFIER]
        if any(stem in self.table(word_class) for stem in folded for word_class in (NOUN, ADJ, VERB)):
            return True
        return depth > 0 and any(
            self.is_modifier(start[:cut], 0) and self.is_modifier(start[cut:], depth - 1)
            for cut in range(MIN_HEAD, len(start) - MIN_HEAD + 1)
        )

    def gender(self, noun: str) -> str | None:
        """m, f or n; or p for a noun without a singular."""
        ends = (noun[cut:] for cut in (0, *self._cuts(noun)))
        return next(filter(None, (self.genders.get(self.fold(end)) for end in ends)), None)

    @cached_property
    def genders(self) -> dict[str, str]:
        listed = self.state.get("genders", {})
        return {noun: gender for gender, nouns in listed.items() for noun in decode_lines(nouns)}

    def _cuts(self, word: str) -> Iterator[int]:
        """Where the last part of a word may begin. A hyphen settles it."""
        hyphen = word.rfind("-", 0, -1) + 1
        if hyphen:
            yield hyphen
        yield from range(hyphen + 2, len(word) - MIN_HEAD + 1)
        if len(word) - hyphen > MIN_HEAD + 1:
            yield from (len(word) - n for n in (3, 2) if word[-n:] in self._short_heads)

"""Statements about the terms of many fields, as they were listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..util.arrays import Strings, decode_lines, offsets_of, owners
from ..util.storage import State
from .normalize import TERM_CLASSES

# What each further concept of a statement is to its first, and the reverse.
KINDS = ("synonym", "antonym", "unrelated", "hyponym", "meronym")
_REVERSE = {"hyponym": "hypernym", "meronym": "holonym"}

# The label, the word class, and the concepts: each a list of synonyms.
Statement = tuple[str, str, Sequence[Sequence[str]]]


class Glossary:
    """Each mention of a term has its statement, and the number of its concept there."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.origins = frozenset(state["origins"])
        self.terms = decode_lines(state["terms"])
        self._bounds = offsets_of(state["sizes"]).tolist()

    @classmethod
    def of(cls, statements: Iterable[Statement], origins: Sequence[str] = ()) -> "Glossary":
        statements = list(statements)
        mentions = [(t, n) for _, _, found in statements for n, c in enumerate(found) for t in c]
        terms = sorted({term for term, _ in mentions}, key=lambda term: (term.lower(), term))
        numbers = {term: number for number, term in enumerate(terms)}
        return cls(
            {
                "origins": list(origins),
                "terms": Strings.of(terms).data,
                "mentions": np.array([numbers[term] for term, _ in mentions], np.uint32),
                "concepts": np.array([concept for _, concept in mentions], np.uint8),
                "sizes": np.array([sum(map(len, found)) for _, _, found in statements], np.uint8),
                "kinds": np.array([KINDS.index(kind) for kind, _, _ in statements], np.uint8),
                "classes": np.array([TERM_CLASSES.index(p) for _, p, _ in statements], np.uint8),
            }
        )

    def __contains__(self, term: str) -> bool:
        return _key(term) in self._spellings

    def neighbours(self, term: str, pos: str | None = None) -> Iterator[tuple[str, str]]:
        """(other term, what it is to this one), once for each statement that has both."""
        state = self.state
        for statement, own in self._places(term):
            if pos in (None, TERM_CLASSES[state["classes"][statement]]):
                rows = slice(self._bounds[statement], self._bounds[statement + 1])
                listed = zip(
                    state["mentions"][rows].tolist(), state["concepts"][rows].tolist(), strict=True
                )
                for number, concept in listed:
                    if label := self._label(statement, own, concept):
                        yield self.terms[number], label

    def labels(self, x: str, y: str) -> list[str]:
        """What y is to x, in each statement that has both."""
        of_y = dict(self._places(y))
        found = (self._label(s, own, of_y[s]) for s, own in self._places(x) if s in of_y)
        return list(filter(None, found))

    def _label(self, statement: int, own: int, other: int) -> str | None:
        kind = KINDS[self.state["kinds"][statement]]
        if own == other:
            return "synonym"
        if own and other:
            return "cohyponym" if kind in _REVERSE else None
        return _REVERSE.get(kind, kind) if own else kind

    def _places(self, term: str) -> list[tuple[int, int]]:
        """(statement, concept) of each mention."""
        places, offsets = self._by_term
        numbers = self._spellings.get(_key(term), ())
        return [tuple(row) for n in numbers for row in places[offsets[n] : offsets[n + 1]].tolist()]

    @cached_property
    def _by_term(self) -> tuple[np.ndarray, list[int]]:
        state = self.state
        places = np.stack([owners(state["sizes"]), state["concepts"]], axis=1)
        counts = np.bincount(state["mentions"], minlength=len(self.terms))
        return places[state["mentions"].argsort(kind="stable")], offsets_of(counts).tolist()

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, key in enumerate(_key("\n".join(self.terms)).split("\n")):
            found[key].append(number)
        return dict(found)


def _key(term: str) -> str:
    return term.lower().replace("-", "").replace(" ", "").replace("_", "")

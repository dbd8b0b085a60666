"""Statements about the terms of many fields, as they were listed."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array, Strings, decode_lines, offsets_of, owners, ranges
from ..util.storage import State
from .lexicon import Reach
from .normalize import TERM_CLASSES

# What each further concept of a statement is to its first, and the reverse.
KINDS = ("synonym", "antonym", "unrelated", "hyponym", "meronym")
_REVERSE = {"hyponym": "hypernym", "meronym": "holonym"}

# The label, the word class, and the concepts: each a list of synonyms.
Statement = tuple[str, str, Sequence[Sequence[str]]]


class _Mentions(NamedTuple):
    """term, statement, concept: (mentions,). Concepts are numbered through all statements.

    `concept_bounds` has each concept's first mention, and `firsts` each statement's first concept.
    `by_term` holds the mentions in order of their terms, and `offsets` where each term's begin.
    """

    term: Array
    statement: Array
    concept: Array
    concept_bounds: Array
    firsts: Array
    by_term: Array
    offsets: Array


class Glossary:
    """Each mention of a term has its statement, and the number of its concept there."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.origins = frozenset(state["origins"])
        self.terms = decode_lines(state["terms"])
        self._bounds = offsets_of(state["sizes"]).tolist()
        self._lists = {name: state[name].tolist() for name in ("mentions", "concepts", "kinds")}
        self._keys = _key("\n".join(self.terms)).split("\n") if self.terms else []
        # Of the spellings with one key, the last stands for all.
        self._numbers = dict(zip(self._keys, range(len(self._keys)), strict=True))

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
        return _key(term) in self._numbers

    def neighbours(self, term: str, pos: str | None = None) -> Iterator[tuple[str, str]]:
        """(other term, what it is to this one), once for each statement that has both."""
        classes = self.state["classes"]
        for statement, number, label in self._stated(_key(term)):
            if pos in (None, TERM_CLASSES[classes[statement]]):
                yield self.terms[number], label

    def labels(self, x: str, y: str) -> list[str]:
        """What y is to x, in each statement that has both."""
        of_y = dict(self._places(_key(y)))
        found = (self._label(s, own, of_y[s]) for s, own in self._places(_key(x)) if s in of_y)
        return list(filter(None, found))

    def start(self, terms: Sequence[str]) -> Reach:
        nodes = np.array([self._numbers.get(_key(term), -1) for term in terms], np.int64)
        known = np.flatnonzero(nodes >= 0)
        return Reach(known, nodes[known], np.ones(len(known)))

    def step(self, reach: Reach, label: str) -> Reach:
        """The terms that have the label to those reached, each once. Not for cohyponyms."""
        mentions = self._mentions
        sizes = mentions.offsets[reach.node + 1] - mentions.offsets[reach.node]
        rows = mentions.by_term[ranges(mentions.offsets[reach.node], sizes)]
        first, lengths = self._partners(rows, label)
        starts, nodes = reach.start.repeat(sizes).repeat(lengths), ranges(first, lengths)
        paths = np.sort(starts * len(self.terms) + mentions.term[nodes])
        paths = paths[np.diff(paths, prepend=-1) > 0]
        return Reach(*np.divmod(paths, len(self.terms)), np.ones(len(paths)))

    def _partners(self, rows: Array, label: str) -> tuple[Array, Array]:
        """For each of some mentions, where those with the label begin, and how many they are."""
        mentions = self._mentions
        concept, statement = mentions.concept[rows], mentions.statement[rows]
        bounds = mentions.concept_bounds
        if label == "synonym":
            return bounds[concept], bounds[concept + 1] - bounds[concept]
        first, after_last = mentions.firsts[statement], mentions.firsts[statement + 1]
        is_first = concept == first
        start = bounds[np.where(is_first, first + 1, first)]
        stop = bounds[np.where(is_first, after_last, first + 1)]
        fits = np.array([[_REVERSE.get(kind, kind) == label, kind == label] for kind in KINDS])
        return start, (stop - start) * fits[self.state["kinds"][statement], is_first.astype(int)]

    def _stated(self, key: str) -> Iterator[tuple[int, int, str]]:
        """(statement, the other term's number, label)."""
        mentions, concepts = self._lists["mentions"], self._lists["concepts"]
        for statement, own in self._places(key):
            for row in range(self._bounds[statement], self._bounds[statement + 1]):
                if label := self._label(statement, own, concepts[row]):
                    yield statement, mentions[row], label

    def _label(self, statement: int, own: int, other: int) -> str | None:
        kind = KINDS[self._lists["kinds"][statement]]
        if own == other:
            return "synonym"
        if own and other:
            return "cohyponym" if kind in _REVERSE else None
        return _REVERSE.get(kind, kind) if own else kind

    def _places(self, key: str) -> list[tuple[int, int]]:
        """(statement, concept) of each mention."""
        if (number := self._numbers.get(key)) is None:
            return []
        mentions = self._mentions
        rows = mentions.by_term[mentions.offsets[number] : mentions.offsets[number + 1]]
        found = mentions.statement[rows].tolist(), self.state["concepts"][rows].tolist()
        return list(zip(*found, strict=True))

    @cached_property
    def _mentions(self) -> _Mentions:
        state = self.state
        term = np.array(list(map(self._numbers.__getitem__, self._keys)), int)[state["mentions"]]
        statement = owners(state["sizes"])
        opens = np.diff(statement << 8 | state["concepts"], prepend=-1) != 0
        concept_bounds = np.append(np.flatnonzero(opens), len(term))
        return _Mentions(
            term,
            statement,
            concept=opens.cumsum() - 1,
            concept_bounds=concept_bounds,
            firsts=concept_bounds.searchsorted(offsets_of(state["sizes"])),
            by_term=term.argsort(kind="stable"),
            offsets=offsets_of(np.bincount(term, minlength=len(self.terms))),
        )


def _key(term: str) -> str:
    return term.lower().replace("-", "").replace(" ", "").replace("_", "")

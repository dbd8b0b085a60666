"""Statements about the terms of many fields, as they were listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..util.arrays import Array, Strings, decode_lines, offsets_of, owners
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
        self._lists = {name: state[name].tolist() for name in ("mentions", "concepts", "kinds")}
        self._keys = _key("\n".join(self.terms)).split("\n")
        # Of the spellings with one key, the last stands for all.
        self._numbers = dict(zip(self._keys, range(len(self._keys)), strict=True))
        self._linked: dict[str, dict[str, set[str]]] = {}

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

    def surroundings(self, term: str) -> dict[str, frozenset[str]]:
        """The keys of the terms around one, over several statements."""
        itself = frozenset([_key(term)] if term in self else [])
        synonyms = self._step(itself, "synonym")
        parents = self._step(itself | synonyms, "hypernym")
        grandparents = self._step(parents, "hypernym")
        return {
            "term": itself,
            "synonyms": synonyms - itself,
            "antonyms": self._step(synonyms, "antonym"),
            "parents": parents,
            "grandparents": grandparents,
            "ancestors": self._step(grandparents, "hypernym"),
            "wholes": self._step(synonyms, "holonym"),
            "kinds": self._step(itself, "hyponym"),
        }

    def _step(self, keys: frozenset[str], label: str) -> frozenset[str]:
        return frozenset().union(*(self._links(key).get(label, ()) for key in keys))

    def _links(self, key: str) -> dict[str, set[str]]:
        if key not in self._linked:
            links = defaultdict(set)
            for _, number, label in self._stated(key):
                if label not in ("cohyponym", "unrelated", "meronym"):
                    links[label].add(self._keys[number])
            self._linked[key] = links
        return self._linked[key]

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
        places, offsets = self._by_term
        number = self._numbers.get(key)
        return [] if number is None else places[offsets[number] : offsets[number + 1]].tolist()

    @cached_property
    def _by_term(self) -> tuple[Array, list[int]]:
        state = self.state
        terms = np.array(list(map(self._numbers.__getitem__, self._keys)), int)[state["mentions"]]
        places = np.stack([owners(state["sizes"]), state["concepts"]], axis=1)
        counts = np.bincount(terms, minlength=len(self.terms))
        return places[terms.argsort(kind="stable")], offsets_of(counts).tolist()


def _key(term: str) -> str:
    return term.lower().replace("-", "").replace(" ", "").replace("_", "")

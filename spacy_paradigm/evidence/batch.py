"""Pairs together with the corpus: the input of every feature and model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from ..corpus.index import Index
from ..lang.markers import Markers
from ..lang.normalize import spaced
from ..lang.pack import Pack
from ..pairs.pair import Pair
from ..terms.entries import Entry, Resolved, resolve
from ..terms.typed import reflexive_in
from ..util.arrays import Array, runs_of
from ..util.garbage import collection_paused
from .gaps import Gaps
from .markers import find_markers
from .occurrences import Occurrence, Occurrences, find_occurrences, stream_occurrences

# The default model looks at this many occurrences of a pair. The papers' models count all.
SAMPLE_SIZE = 200

T = TypeVar("T")
# Gives for a block of occurrences some names, and the pair that each counts for.
Namer = Callable[[Occurrences], tuple[Array, list[str]]]


@dataclass(frozen=True)
class Evidence:
    """What the corpus says about a pair. Counts are exact, and the largest comes first."""

    lemmas: tuple[str, str]
    pos: str | None
    count: int
    patterns: dict[str, int]
    markers: dict[str, int]


class Batch:
    def __init__(
        self,
        pairs: Sequence[Pair],
        index: Index,
        pack: Pack,
        entries: list[Resolved] | None = None,
    ) -> None:
        self.pairs, self.index, self.lang = list(pairs), index, index.lang
        self.pack = pack
        self.entries = entries or resolve(index, pack, [(p.x, p.y, p.pos) for p in pairs])
        self._memo: dict[Hashable, Any] = {}
        self._exact_counts: Array | None = None
        self._parent: tuple[Batch, Array] | None = None

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def markers(self) -> Markers:
        return self.pack.markers

    @property
    def labels(self) -> list[str]:
        return [str(pair.label) for pair in self.pairs]

    def take(self, rows: Sequence[int] | Array) -> "Batch":
        """Some of the pairs. They share what `memo` computes, which makes folds cheap."""
        pairs, entries = [self.pairs[i] for i in rows], [self.entries[i] for i in rows]
        part = Batch(pairs, self.index, self.pack, entries)
        part._parent = self, np.asarray(rows, np.int64)
        return part

    def memo(self, key: Hashable, compute: Callable[["Batch"], T]) -> T:
        """Compute once something that has a row for each pair and does not depend on labels."""
        if key not in self._memo:
            if self._parent:
                self._memo[key] = self._parent[0].memo(key, compute)[self._parent[1]]  # type: ignore[index]
            else:
                self._memo[key] = compute(self)
        return self._memo[key]

    @cached_property
    def swapped(self) -> "Batch":
        """The same pairs with x and y exchanged."""
        entries = [Resolved(y, x, pos) for x, y, pos in self.entries]
        other = Batch([p.swapped() for p in self.pairs], self.index, self.pack, entries)
        if self._parent:
            other._parent = self._parent[0].swapped, self._parent[1]
        else:
            other.sample = self.sample.swapped()
            if "gaps" in vars(self):
                other.gaps = replace(self.gaps, occurrences=self.gaps.occurrences.swapped())
            shared = {"names", "terms", "vectors"} & self._memo.keys()
            other._memo = {key: self._memo[key][:, ::-1] for key in shared}
        return other

    @property
    def names(self) -> Array:
        """(pairs, 2): the spelling under which to look each word up in vectors and lexicon."""
        return self.memo("names", _names)

    @property
    def terms(self) -> Array:
        """(pairs, 2): each term in its citation form, for what reads terms as text."""
        return self.memo("terms", _terms)

    @property
    def vectors(self) -> Array:
        """(pairs, 2, width): unit vectors, or zeros for a word that has none."""
        return self.memo("vectors", _vectors)

    @property
    def has_vectors(self) -> Array:
        return np.einsum("ijk,ijk->ij", self.vectors, self.vectors).prod(axis=1) > 0

    def all_occurrences(self) -> Iterator[Occurrences]:
        """Every occurrence, a bounded block at a time."""
        counts = np.zeros(len(self), np.int64)
        for found in stream_occurrences(self.index, self.entries):
            counts += np.bincount(found.pair, minlength=len(self))
            yield from found.blocks()
        self._exact_counts = counts

    @cached_property
    def sample(self) -> Occurrences:
        return find_occurrences(self.index, self.entries, SAMPLE_SIZE)

    @cached_property
    def gaps(self) -> Gaps:
        return Gaps.of(self.sample)

    @property
    def meetings(self) -> Array:
        """How often each pair meets: exact if a model has counted all, else from the sample."""
        if self._exact_counts is not None:
            return self._exact_counts
        return self.sample.counts().round().astype(np.int64)

    def occurrences(self) -> list[list[Occurrence]]:
        """For each pair, the sampled sentences in which its words meet."""
        found: list[list[Occurrence]] = [[] for _ in self.pairs]
        for pair, occurrence in zip(self.sample.pair.tolist(), self.sample, strict=True):
            found[pair].append(occurrence)
        return found

    @collection_paused()
    def evidence(self, *, sampled: bool = False) -> list[Evidence]:
        patterns, markers = self.count_names(_patterns, self.marker_names, sampled=sampled)
        counts = (self.sample.counts() if sampled else self.meetings).round().astype(int).tolist()
        return [
            Evidence((x.shown, y.shown), pos, count, _ranked(pattern), _ranked(marker))
            for (x, y, pos), count, pattern, marker in zip(
                self.entries, counts, patterns, markers, strict=True
            )
        ]

    def marker_names(self, block: Occurrences, homographs: bool = False) -> tuple[Array, list[str]]:
        rows, numbers = find_markers(self.markers, block, homographs=homographs)
        return block.pair[rows], list(map(self.markers.names.__getitem__, numbers.tolist()))

    def count_names(self, *namers: Namer, sampled: bool = False) -> list[list[dict[str, int]]]:
        """For each namer and each pair, how often it gives each name."""
        counters: list[dict[int, Counter[str]]] = [defaultdict(Counter) for _ in namers]
        for block in self.sample.blocks() if sampled else self.all_occurrences():
            for namer, counts in zip(namers, counters, strict=True):
                pairs, names = namer(block)
                for pair, rows in runs_of(pairs):
                    counts[pair].update(names[rows])
        return [[counts.get(pair, {}) for pair in range(len(self))] for counts in counters]


def _patterns(block: Occurrences) -> tuple[Array, list[str]]:
    return block.pair, block.patterns()


def _names(batch: Batch) -> Array:
    @cache
    def name(text: str, lemma: str, pos: str | None) -> str:
        return batch.pack.spelling(lemma if " " in lemma else text, lemma, pos)

    names = [name(word.text, word.lemma, pos) for x, y, pos in batch.entries for word in (x, y)]
    return np.array(names, object).reshape(-1, 2)


def _terms(batch: Batch) -> Array:
    pack = batch.pack

    def term(typed: str, word: Entry, name: str) -> str:
        if " " not in word.text and (pronoun := reflexive_in(typed, pack)):
            return f"{pronoun} {word.lemma}"
        if name == word.text == word.lemma and name.isalpha():
            return name
        # A name or short form may look like a plural: Windows, AIDS.
        if typed.isupper() or (word.text[0].isupper() and word.text in pack.lexicon):
            return word.text
        return name if pack.vectors.row(name) >= 0 and " " not in name else spaced(word.lemma)

    rows = zip(batch.pairs, batch.entries, batch.names.tolist(), strict=True)
    terms = [(term(p.x, e.x, names[0]), term(p.y, e.y, names[1])) for p, e, names in rows]
    return np.array(terms, object).reshape(-1, 2)


def _vectors(batch: Batch) -> Array:
    vectors = batch.pack.vectors
    return vectors.lookup(batch.names.ravel().tolist()).reshape(len(batch), 2, vectors.width)


def _ranked(counts: dict[str, int]) -> dict[str, int]:
    if sum(counts.values()) == len(counts):
        return dict(counts)
    # Most patterns occur once, and follow in the order that they have.
    repeated = [item for item in counts.items() if item[1] > 1]
    ranked = dict(sorted(repeated, key=itemgetter(1), reverse=True))
    ranked.update(counts)
    return ranked

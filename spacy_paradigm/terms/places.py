"""Where terms stand in a segment, in any of their shapes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.phrases import PhraseRules
from ..util.arrays import Array, find, runs_of
from ..util.keysets import KeySets
from .sequences import SequenceMatcher

# For each word of a term, the entry keys that match it.
Shape = tuple[tuple[int, ...], ...]
_NOWHERE = np.zeros(0, np.uint32)


class Places(NamedTuple):
    """The sorted addresses where a term begins.

    `phrases` are those that a shape of several words found, and `lengths` its tokens at each.
    """

    addresses: Array
    phrases: Array = _NOWHERE
    lengths: Array = _NOWHERE

    def lengths_at(self, addresses: Array) -> Array:
        return np.append(self.lengths, 1)[find(self.phrases, addresses)]


def find_places(
    index: Index, rules: PhraseRules, terms: Sequence[Sequence[Shape]]
) -> list[dict[Segment, Places]]:
    """Where two shapes of a term begin at one token, the earlier counts."""
    places: list[dict[Segment, Places]] = [{} for _ in terms]
    if terms:
        finder = _Finder(index, rules, terms)
        for segment in index.segments:
            for known, here in zip(places, finder.find(segment), strict=True):
                known[segment] = here
    return places


class _Phrase(NamedTuple):
    """A shape of several words. `earlier` has the keys of the term's one-word shapes before it."""

    term: int
    is_typed: bool
    earlier: tuple[int, ...]
    shape: Shape


class _Finder:
    def __init__(self, index: Index, rules: PhraseRules, terms: Sequence[Sequence[Shape]]) -> None:
        phrases, single_words = [], []
        for term, shapes in enumerate(terms):
            keys: tuple[int, ...] = ()
            for number, shape in enumerate(shapes):
                if len(shape) == 1:
                    keys = tuple({*keys, *shape[0]})
                else:
                    phrases.append(_Phrase(term, number == 0, keys, shape))
            single_words.append(keys)
        self.single_words, self.has_phrases = KeySets(single_words), bool(phrases)
        if phrases:
            terms_of, is_typed, earlier, shapes = zip(*phrases, strict=True)
            self.terms, self.earlier = np.array(terms_of), KeySets(earlier)
            # Only the typed shape is also found with a shared head.
            self.matcher = SequenceMatcher(index, rules, shapes, may_share=is_typed)

    def find(self, segment: Segment) -> list[Places]:
        postings = segment.postings_of(self.single_words.keys)
        runs = [postings[a:b] for a, b in pairwise(self.single_words.offsets.tolist())]
        phrases = self._phrases(segment) if self.has_phrases else {}
        return [
            Places(_merged([*own, phrases[term][0]]), *phrases[term][1:])
            if term in phrases
            else Places(_merged(own))
            for term, own in enumerate(runs)
        ]

    def _phrases(self, segment: Segment) -> dict[int, tuple[Array, Array, Array]]:
        """For each term: the addresses that no single word of it has, all, and their lengths."""
        phrases, addresses, lengths = self.matcher.find(segment)
        if not len(phrases):
            return {}
        keys = segment.keys_at(segment.positions(addresses))
        terms = self.terms[phrases]
        cells = terms << 32 | addresses
        rows = np.lexsort((phrases, cells))
        rows = rows[np.append(True, cells[rows[1:]] != cells[rows[:-1]])]
        rows = rows[~self.earlier.have(phrases[rows], keys[rows])]
        terms, addresses, lengths = terms[rows], addresses[rows], lengths[rows]
        is_new = ~self.single_words.have(terms, keys[rows])
        return {
            term: (addresses[own][is_new[own]], addresses[own], lengths[own])
            for term, own in runs_of(terms)
        }


def _merged(runs: list[Array]) -> Array:
    """Sorted runs as one. A stable sort merges them, and a lone run is not copied."""
    runs = list(filter(len, runs)) or [_NOWHERE]
    if len(runs) == 1:
        return runs[0]
    merged = np.concatenate(runs)
    merged.sort(kind="stable")
    return merged

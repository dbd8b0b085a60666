"""Where a term stands in a segment, in any of its shapes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.forms import ADJ, NOUN
from ..lang.normalize import CLASS_BITS, word_keys
from ..lang.phrases import PhraseRules
from ..util.arrays import Array, find
from .spellings import HYPHEN

# For each word of a term, the entry keys that match it.
Shape = tuple[tuple[int, ...], ...]
# "red, white, dry or sweet wine" has so many other modifiers between red and its head.
MAX_COORDINATED = 3
_SHARING_DISTANCES = np.arange(3, 2 * MAX_COORDINATED + 3)
_COMMA = word_keys(",")[0]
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
    segment: Segment, rules: PhraseRules, terms: Sequence[Sequence[Shape]]
) -> list[Places]:
    keys = list({key for shapes in terms for shape in shapes for word in shape for key in word})
    postings = dict(zip(keys, segment.postings_of(np.array(keys, np.uint64)), strict=True))
    return list(map(_Matcher(segment, rules, postings).find, terms))


class _Matcher:
    def __init__(self, segment: Segment, rules: PhraseRules, postings: dict[int, Array]) -> None:
        self.segment, self.postings = segment, postings
        self.glue = np.append(word_keys(rules.possessives), HYPHEN)
        self.coordinators = word_keys(rules.coordinators)

    def find(self, shapes: Sequence[Shape]) -> Places:
        """Where two shapes begin at one token, the earlier counts."""
        words: set[int] = set()
        phrases: list[tuple[Array, Array]] = []
        for number, shape in enumerate(shapes):
            if len(shape) == 1:
                words.update(shape[0])
                continue
            # Only the first shape, which is the typed one, is also found with a shared head.
            for first, lengths in self._match(shape, shares=number == 0):
                phrases.append((first, np.where(self._is_any(first, words), 1, lengths)))
        runs = [self.postings[key] for key in words]
        if not phrases:
            return Places(_merged(runs))
        first, lengths = map(np.concatenate, zip(*phrases, strict=True))
        first, rows = np.unique(first, return_index=True)
        addresses = self.segment.addresses(first)
        runs.append(addresses[~self._is_any(first, words)])
        return Places(_merged(runs), addresses, lengths[rows])

    def _match(self, shape: Shape, *, shares: bool) -> Iterator[tuple[Array, Array]]:
        """(first tokens, lengths). From the rarest word, look for the others beside it."""
        counts = [sum(len(self.postings[key]) for key in word) for word in shape]
        if not min(counts):
            return
        anchor = counts.index(min(counts))
        addresses = np.concatenate([self.postings[key] for key in shape[anchor]])
        first = last = places = self.segment.positions(addresses)
        for word in shape[:anchor][::-1]:
            rows, first = self._beside(first, -1, word)
            last = last[rows]
        for word in shape[anchor + 1 :]:
            rows, last = self._beside(last, 1, word)
            first = first[rows]
        if len(first):
            inside = self._in_one_sentence(first, last)
            yield first[inside], (last - first + 1)[inside]
        if shares and len(shape) == 2 and len(self.coordinators):
            for first in self._with_shared_head(shape, anchor, places):
                yield first, np.ones_like(first)

    def _beside(self, places: Array, step: int, word: Sequence[int]) -> tuple[Array, Array]:
        """The rows of `places` that have the word next to them on one side, and where it stands.

        A hyphen or possessive that clings to its word is passed, unless it is what is wanted.
        """
        beside = places + step
        keys = self._keys(beside)
        glued = _among(keys & ~CLASS_BITS, self.glue).nonzero()[0]
        if len(glued):
            glued = glued[~_among(keys[glued], word)]
            clings = self.segment.tokens.take(beside[glued] - 1, mode="clip") & 1 == 0
            beside[glued] += step * clings
            keys[glued] = self._keys(beside[glued])
        rows = _among(keys, word).nonzero()[0]
        return rows, beside[rows]

    def _with_shared_head(self, shape: Shape, anchor: int, places: Array) -> Iterator[Array]:
        """In "red or white wine", the one token "red" is a place of "red wine"."""
        distances = _SHARING_DISTANCES[:, None]
        # The last coordinator stands two tokens before the head.
        if anchor:
            places = places[_among(self._keys(places - 2) & ~CLASS_BITS, self.coordinators)]
        others = places - distances if anchor else places + distances
        has_other = _among(self._keys(others), shape[1 - anchor])
        for row in np.flatnonzero(has_other.any(axis=1)):
            distance = _SHARING_DISTANCES[row]
            first = places[has_other[row]] - distance * anchor
            first = first[self._in_one_sentence(first, first + distance)]
            between = self._keys(first[:, None] + np.arange(distance + 1))
            yield first[self._is_list(between) & self._is_uninflected_noun_or_adjective(first)]

    def _is_list(self, keys: Array) -> Array:
        """keys: (places, tokens), from a modifier over its fellows to their head."""
        words, classes = keys & ~CLASS_BITS, keys & CLASS_BITS
        joins = _among(words, self.coordinators)
        link = (joins | (words == _COMMA))[:, :-1]
        fellow = (classes == classes[:, :1])[:, :-1] & ~link
        alternates = (link | fellow).all(axis=1) & ~(fellow[:, 1:] & fellow[:, :-1]).any(axis=1)
        return alternates & joins[:, -3] & fellow[:, -1] & (classes[:, -1] == NOUN)

    def _is_uninflected_noun_or_adjective(self, places: Array) -> Array:
        types, rows = self.segment.types, self.segment.tokens[places] >> 1
        keys = types.entry_keys[rows]
        return (keys & CLASS_BITS == ADJ) | (keys == types.form_keys[rows] | np.uint64(NOUN))

    def _keys(self, places: Array) -> Array:
        tokens = self.segment.tokens.take(places, mode="clip")
        return self.segment.types.entry_keys.take(tokens >> 1)

    def _is_any(self, places: Array, keys: set[int]) -> Array:
        return _among(self._keys(places), list(keys))

    def _in_one_sentence(self, first: Array, last: Array) -> Array:
        return self.segment.sentence_at(first) == self.segment.sentence_at(last)


def _merged(runs: list[Array]) -> Array:
    """Sorted runs as one. A stable sort merges them, and a lone run is not copied."""
    runs = list(filter(len, runs)) or [_NOWHERE]
    return np.sort(np.concatenate(runs), kind="stable") if runs[1:] else runs[0]


def _among(keys: Array, few: Array | Sequence[int]) -> Array:
    # With a handful of values, this is many times quicker than np.isin.
    return np.logical_or.reduce(np.equal.outer(np.asarray(few, np.uint64), keys))

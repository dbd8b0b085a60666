"""Where a term stands in a segment, in any of its shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.forms import ADJ, NOUN
from ..lang.normalize import CLASS_BITS, OFFSET_BITS, word_keys
from ..lang.phrases import PhraseRules
from ..util.arrays import Array, ranges
from .spellings import HYPHEN

# For each word of a term, the entry keys that match it.
Shape = tuple[tuple[int, ...], ...]
# "red, white, dry or sweet wine" has so many other modifiers between red and its head.
MAX_COORDINATED = 3
_COMMA = word_keys(",")[0]


class Places(NamedTuple):
    """The sorted addresses where a term begins, and its length in tokens at each."""

    addresses: Array
    lengths: Array


class Matcher:
    def __init__(self, segment: Segment, rules: PhraseRules) -> None:
        self.segment = segment
        self.glue = np.append(word_keys(rules.possessives), HYPHEN)
        self.coordinators = word_keys(rules.coordinators)

    def find(self, shapes: Sequence[Shape]) -> Places:
        """Only the first shape, which is the typed one, is also found with a shared head."""
        found = [p for n, shape in enumerate(shapes) for p in self._match(shape, shares=n == 0)]
        if not found:
            return Places(np.zeros(0, np.uint32), np.zeros(0, np.int64))
        addresses, lengths = map(np.concatenate, zip(*found, strict=True))
        addresses, first = np.unique(addresses.astype(np.uint32), return_index=True)
        return Places(addresses, lengths[first])

    def _match(self, shape: Shape, *, shares: bool) -> list[Places]:
        """Start from the rarest word, and keep the places where the others stand beside it."""
        segment = self.segment
        keys = [np.array(word, np.uint64) for word in shape]
        spans = [segment.spans(word) for word in keys]
        counts = [sizes.sum() for _, sizes in spans]
        if not min(counts):
            return []
        anchor = int(np.argmin(counts))
        addresses = segment.postings[ranges(*spans[anchor])]
        if len(shape) == 1:
            return [Places(addresses, np.ones(len(addresses), np.int64))]
        places, sentence = segment.positions(addresses), addresses >> OFFSET_BITS
        first, last = places, places
        for step, words in (-1, keys[:anchor][::-1]), (1, keys[anchor + 1 :]):
            for word in words:
                beside = self._neighbours(first if step < 0 else last, step)
                first, last = (beside, last) if step < 0 else (first, beside)
                fits = _among(self._keys(beside), word) & self._inside(beside, sentence)
                first, last, sentence = first[fits], last[fits], sentence[fits]
        found = [Places(self._addresses(first, sentence), last - first + 1)]
        if shares and len(shape) == 2 and len(self.coordinators):
            found += self._with_shared_head(keys, anchor, places, addresses >> OFFSET_BITS)
        return found

    def _with_shared_head(
        self, keys: list[Array], anchor: int, places: Array, sentence: Array
    ) -> list[Places]:
        """In "red or white wine", the one token "red" is a place of "red wine"."""
        found = []
        for distance in range(3, 2 * MAX_COORDINATED + 3):
            first = places - distance * anchor
            fits = self._inside(first, sentence) & self._inside(first + distance, sentence)
            fits &= _among(self._keys(first + distance * (1 - anchor)), keys[1 - anchor])
            first, within = first[fits], sentence[fits]
            if len(first):
                between = self._keys(first[:, None] + np.arange(distance + 1))
                listed = self._is_list(between) & self._is_uninflected_noun_or_adjective(first)
                addresses = self._addresses(first[listed], within[listed])
                found.append(Places(addresses, np.ones(len(addresses), np.int64)))
        return found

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

    def _neighbours(self, places: Array, step: int) -> Array:
        """The next word to one side. A hyphen or possessive that clings to its word is passed."""
        beside = places + step
        clings = self.segment.tokens.take(beside - 1, mode="clip") & 1 == 0
        return beside + step * (clings & _among(self._keys(beside) & ~CLASS_BITS, self.glue))

    def _keys(self, places: Array) -> Array:
        return self.segment.types.entry_keys[self.segment.tokens.take(places, mode="clip") >> 1]

    def _inside(self, places: Array, sentence: Array) -> Array:
        bounds = self.segment.sentences
        return (places >= bounds[sentence]) & (places < bounds[sentence + 1])

    def _addresses(self, places: Array, sentence: Array) -> Array:
        return (
            (sentence.astype(np.int64) << OFFSET_BITS) + places - self.segment.sentences[sentence]
        )


def _among(keys: Array, few: Array) -> Array:
    # With a handful of values, this is many times quicker than np.isin.
    return (keys[..., None] == few).any(axis=-1)

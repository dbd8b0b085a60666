"""Find many sequences of words in a segment at once, each from one of its words outwards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import ADJ, NOUN
from ..lang.normalize import CLASS_BITS, OFFSET_BITS, word_keys
from ..lang.phrases import PhraseRules
from ..util.arrays import Array, offsets_of, ranges, slices_of
from ..util.keysets import KeySets
from .spellings import HYPHEN

# "red, white, dry or sweet wine" has so many other modifiers between red and its head.
MAX_COORDINATED = 3
# The arrays of so many places stay in the processor's cache.
BLOCK_PLACES = 50_000
_SHARING_DISTANCES = np.arange(3, 2 * MAX_COORDINATED + 3)
_COMMA = word_keys(",")[0]


class Matches(NamedTuple):
    """Each: (matches,). A sequence's number, where it begins, and its number of tokens."""

    sequence: Array
    address: Array
    length: Array


_NO_MATCHES = Matches(*np.zeros((3, 0), np.uint32))


class _Anchors(NamedTuple):
    """Each: (places,). A sequence's number, and where the word stands from which it is sought."""

    sequence: Array
    address: Array
    position: Array

    def take(self, rows: Array) -> "_Anchors":
        return _Anchors(self.sequence[rows], self.address[rows], self.position[rows])

    def matches(self, segment: Segment, first: Array, last: Array, lengths: Array) -> Matches:
        """Those whose first and last token are in the anchor's sentence."""
        sentences = self.address >> OFFSET_BITS
        inside = (first >= segment.sentences[sentences]) & (last < segment.sentences[sentences + 1])
        addresses = (self.address + first - self.position).astype(np.uint32)
        return Matches(self.sequence[inside], addresses[inside], lengths[inside])


class _Places(NamedTuple):
    """Each: (places,). A word's number, and where it stands."""

    word: Array
    address: Array
    position: Array

    def take(self, rows: Array) -> "_Places":
        return _Places(self.word[rows], self.address[rows], self.position[rows])


class _Group(NamedTuple):
    """Sequences of `size` words, which are sought from the word at `anchor`.

    `words` are the distinct ones that stand there. `neighbours` has the word next to that of each
    sequence, labelled with the number of the anchor's word.
    """

    size: int
    anchor: int
    sequences: Array
    words: Array
    neighbours: KeySets
    may_share: bool

    def starting(self, places: _Places, keys: Array) -> _Anchors:
        """The sequences that may stand at each place, given the key next to it."""
        rows, numbers = self.neighbours.holding(places.word, keys)
        return _Anchors(self.sequences[numbers], places.address[rows], places.position[rows])


class SequenceMatcher:
    """A sequence has, for each word, the entry keys that match it.

    Distinct words are numbered. `spelled` has the sequences' words end to end, from `starts`.
    """

    def __init__(
        self,
        index: Index,
        rules: PhraseRules,
        sequences: Sequence[Sequence[tuple[int, ...]]],
        may_share: Sequence[bool],
    ) -> None:
        self.may_share = np.array(may_share) & bool(rules.coordinators)
        uses = Counter(chain.from_iterable(sequences))
        numbers = dict(zip(uses, range(len(uses)), strict=True))
        self.words = KeySets(list(uses))
        self.spelled = np.array([numbers[word] for words in sequences for word in words])
        self.starts = offsets_of(np.fromiter(map(len, sequences), np.int64))[:-1]
        self.glue = np.append(word_keys(rules.possessives), HYPHEN)
        self.coordinators = word_keys(rules.coordinators)
        # A word's places are read once for all the sequences that start from it.
        counts = self.words.sums(index.counts(self.words.keys)).tolist()
        costs = {word: count / uses[word] for word, count in zip(uses, counts, strict=True)}
        self.groups = list(self._grouped(sequences, costs))

    def _grouped(
        self, sequences: Sequence[Sequence[tuple[int, ...]]], costs: Mapping[tuple[int, ...], float]
    ) -> Iterator[_Group]:
        """The sequences whose words all occur, each with its cheapest word as the anchor."""
        alike = defaultdict(list)
        for number, words in enumerate(sequences):
            own = [costs[word] for word in words]
            if cheapest := min(own):
                alike[len(words), own.index(cheapest)].append(number)
        for (size, anchor), listed in alike.items():
            numbers, beside = np.array(listed), anchor - 1 if anchor else 1
            anchors = self.spelled[self.starts[numbers] + anchor]
            neighbours = KeySets([sequences[number][beside] for number in listed], anchors)
            distinct = np.array(sorted(set(anchors.tolist())))
            may_share = size == 2 and bool(self.may_share[numbers].any())
            yield _Group(size, anchor, numbers, distinct, neighbours, may_share)

    def find(self, segment: Segment) -> Matches:
        """Of one sequence's matches, those with a shared head come last."""
        found = [_NO_MATCHES]
        postings, key_counts = segment.spans(self.words.keys)
        counts = self.words.sums(key_counts)
        for group in self.groups:
            for block in slices_of(counts[group.words], BLOCK_PLACES):
                words = group.words[block]
                keys = ranges(self.words.offsets[words], self.words.sizes[words])
                addresses = np.concatenate(segment.postings_at(postings[keys], key_counts[keys]))
                if len(addresses):
                    owner, positions = words.repeat(counts[words]), segment.positions(addresses)
                    found += self._around(segment, group, _Places(owner, addresses, positions))
        return Matches(*map(np.concatenate, zip(*found, strict=True))) if found[1:] else found[0]

    def _around(self, segment: Segment, group: _Group, places: _Places) -> Iterator[Matches]:
        step = -1 if group.anchor else 1
        keys = segment.keys_at(places.position + step)
        yield from self._adjacent(segment, group, group.starting(places, keys))
        if len(rows := _among(keys & ~CLASS_BITS, self.glue).nonzero()[0]):
            glued = places.take(rows)
            anchors = group.starting(glued, segment.keys_at(glued.position + 2 * step))
            yield from self._adjacent(segment, group, anchors)
        if group.may_share:
            # A link follows the first modifier, and the last link stands two before the head.
            links = (segment.keys_at(places.position - 2) if group.anchor else keys) & ~CLASS_BITS
            linked = (_among(links, self.coordinators) | (links == _COMMA)).nonzero()[0]
            yield from self._with_shared_head(segment, group, places.take(linked))

    def _adjacent(self, segment: Segment, group: _Group, anchors: _Anchors) -> Iterator[Matches]:
        first = last = anchors.position
        for word in *reversed(range(group.anchor)), *range(group.anchor + 1, group.size):
            if not len(first):
                return
            words = self.spelled[self.starts[anchors.sequence] + word]
            if word < group.anchor:
                rows, first = self._beside(segment, first, -1, words)
                last = last[rows]
            else:
                rows, last = self._beside(segment, last, 1, words)
                first = first[rows]
            anchors = anchors.take(rows)
        yield anchors.matches(segment, first, last, last - first + 1)

    def _beside(
        self, segment: Segment, places: Array, step: int, words: Array
    ) -> tuple[Array, Array]:
        """The rows of `places` that have their word next to them on one side, and where it stands.

        A hyphen or possessive that clings to its word is passed, unless it is what is wanted.
        """
        beside = places + step
        keys = segment.keys_at(beside)
        fits = self.words.have(words, keys)
        glued = (_among(keys & ~CLASS_BITS, self.glue) & ~fits).nonzero()[0]
        if len(glued):
            clings = segment.tokens.take(beside[glued] - 1, mode="clip") & 1 == 0
            # Coming from the other side, the second of two hyphens would be the wanted one.
            glued = glued[clings & (keys[glued] != segment.keys_at(places[glued]))]
            beside[glued] += step
            fits[glued] = self.words.have(words[glued], segment.keys_at(beside[glued]))
        return fits.nonzero()[0], beside[fits]

    def _with_shared_head(
        self, segment: Segment, group: _Group, places: _Places
    ) -> Iterator[Matches]:
        """In "red or white wine", the one token "red" is a place of "red wine"."""
        if not len(places.word):
            return
        others = places.position + _SHARING_DISTANCES[:, None] * (-1 if group.anchor else 1)
        words = np.concatenate([places.word] * len(others))
        cells, numbers = group.neighbours.holding(words, segment.keys_at(others.ravel()))
        if not len(cells):
            return
        sharing = self.may_share[group.sequences[numbers]]
        steps, rows = np.divmod(cells[sharing], len(places.word))
        sequences = group.sequences[numbers[sharing]]
        anchors = _Anchors(sequences, places.address[rows], places.position[rows])
        for step in sorted(set(steps.tolist())):
            distance, own = _SHARING_DISTANCES[step], anchors.take(steps == step)
            first = own.position - distance * group.anchor
            between = segment.keys_at(first[:, None] + np.arange(distance + 1))
            fits = self._is_list(between) & _is_uninflected_noun_or_adjective(segment, first)
            first = first[fits]
            yield own.take(fits).matches(segment, first, first + distance, np.ones_like(first))

    def _is_list(self, keys: Array) -> Array:
        """keys: (places, tokens), from a modifier over its fellows to their head."""
        words, classes = keys & ~CLASS_BITS, keys & CLASS_BITS
        joins = _among(words, self.coordinators)
        link = (joins | (words == _COMMA))[:, :-1]
        fellow = (classes == classes[:, :1])[:, :-1] & ~link
        alternates = (link | fellow).all(axis=1) & ~(fellow[:, 1:] & fellow[:, :-1]).any(axis=1)
        is_framed = fellow[:, 0] & fellow[:, -1]
        return alternates & joins[:, -3] & is_framed & (classes[:, -1] == NOUN)


def _is_uninflected_noun_or_adjective(segment: Segment, places: Array) -> Array:
    types, rows = segment.types, segment.tokens.take(places, mode="clip") >> 1
    keys = types.entry_keys[rows]
    return (keys & CLASS_BITS == ADJ) | (keys == types.form_keys[rows] | np.uint64(NOUN))


def _among(keys: Array, few: Array) -> Array:
    # With a handful of values, this is many times quicker than np.isin.
    return np.logical_or.reduce(np.equal.outer(few, keys))

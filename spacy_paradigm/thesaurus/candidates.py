"""Find pairs worth classifying in one pass over an index, without trying all pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import CLASS_BITS, CLASSES, OTHER, word_keys
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..pairs.pair import Pair
from ..terms.entries import addresses, resolve
from ..util.arrays import Array, find, mix, ranges

MAX_GAP, MAX_TERM_GAP = 4, 12
MAX_TERM_WORDS = 3
MIN_TERM_COUNT = 3
# Bounds the table of counts: beyond it, the rarest pairs are forgotten.
MAX_COUNTED = 3_000_000
_NOUN = CLASSES.index("NOUN")


@dataclass(frozen=True)
class Units:
    """The words and terms of a segment, in order. Each: (units,)."""

    start: Array
    stop: Array
    key: Array


@dataclass
class Tally:
    """Counts of keys, each with a row that describes its first occurrence."""

    keys: Array
    counts: Array
    rows: Array

    @classmethod
    def empty(cls, width: int) -> "Tally":
        return cls(np.zeros(0, np.uint64), np.zeros(0), np.zeros((0, width), np.uint64))

    def add(self, keys: Array, rows: Array) -> None:
        counts, rows = np.append(self.counts, np.ones(len(keys))), np.vstack([self.rows, rows])
        keys, first, inverse = np.unique(np.append(self.keys, keys), True, True)
        counts = np.bincount(inverse, counts)
        kept = np.sort(np.argsort(-counts, kind="stable")[:MAX_COUNTED])
        self.keys, self.counts, self.rows = keys[kept], counts[kept], rows[first[kept]]


def find_candidates(
    index: Index, pack: Pack, terms: Sequence[str] | None, limit: int
) -> list[Pair]:
    """The pairs of neighbouring terms of one word class that are most strongly associated."""
    # Linking words are content words by their tags, but here only link two others: "a kind of".
    linking = word_keys(pack.cues.get("linking", ()))
    # A gap needs one of these, or "the top of the hill" would be a candidate.
    cues = word_keys(pack.cues.get("joining", ()))
    names = dict(_given_terms(index, pack, terms) if terms else _found_terms(index, linking))
    pairs, frequencies = Tally.empty(2), Tally.empty(0)
    for segment in index.segments:
        keys = segment.types.entry_keys[segment.tokens >> 1]
        units = _units(segment, index, pack, keys, names, None if terms else linking)
        frequencies.add(units.key, np.zeros((len(units.key), 0), np.uint64))
        is_cue = np.isin(segment.types.entry_keys & ~CLASS_BITS, cues)[segment.tokens >> 1]
        cues_before = np.append(0, is_cue.cumsum(dtype=np.int32))
        sentence = segment.sentences.searchsorted(units.start.astype(np.uint32), "right")
        gap = units.start[1:] - units.stop[:-1]
        wanted = (sentence[1:] == sentence[:-1]) & (gap > 0) & (units.key[1:] != units.key[:-1])
        wanted &= gap <= (MAX_TERM_GAP if terms else MAX_GAP)
        if not terms:
            wanted &= (units.key[1:] ^ units.key[:-1]) & CLASS_BITS == 0
            if len(cues):
                wanted &= cues_before[units.start[1:]] > cues_before[units.stop[:-1]]
            # A noun directly before another is a modifier, and no term in its own right.
            wanted[:-1] &= (
                (gap[1:] > 0)
                | (units.key[2:] & CLASS_BITS != _NOUN)
                | (units.key[1:-1] & CLASS_BITS != _NOUN)
            )
        both = np.sort(np.stack([units.key[:-1][wanted], units.key[1:][wanted]], axis=1))
        pairs.add(mix(both[:, 0], both[:, 1]), both)
    apart = frequencies.counts[find(frequencies.keys, pairs.rows)].prod(axis=1)
    strength = np.log1p(pairs.counts) * np.log1p(pairs.counts * frequencies.counts.sum() / apart)
    best = pairs.rows[np.argsort(-strength, kind="stable")[:limit]].ravel()
    words = [
        names.get(k, lemma) for k, lemma in zip(best.tolist(), index.lemmas(best), strict=True)
    ]
    classes = [None if terms else CLASSES[key & 3] for key in best[::2].tolist()]
    found = zip(words[::2], words[1::2], classes, strict=True)
    return [Pair(x, y, pos=pos) for x, y, pos in found if _is_word(x) and _is_word(y)]


def _is_word(term: str) -> bool:
    return len(term) > 1 and term[0].isalpha() and term[-1].isalnum()


def _term_key(term: str) -> int:
    return int(word_keys([term])[0]) | _NOUN


def _given_terms(index: Index, pack: Pack, terms: Sequence[str]) -> Iterator[tuple[int, str]]:
    # Two spellings of one entry would otherwise compete for the same tokens.
    entries = {
        pair.x.shapes: pair.x for pair in resolve(index, pack, [(t, t, None) for t in terms[::-1]])
    }
    return ((_term_key(entry.text), entry.text) for entry in entries.values() if entry.frequency)


def _found_terms(index: Index, linking: Array) -> Iterator[tuple[int, str]]:
    """Runs of adjectives and nouns that end in a noun, and whose words seldom occur apart."""
    for size in range(2, MAX_TERM_WORDS + 1):
        tally = Tally.empty(size + 2)
        for number, segment in enumerate(index.segments):
            types, rows = segment.types, segment.tokens >> 1
            usable = ~np.isin(types.entry_keys & ~CLASS_BITS, linking)
            noun = (usable & (types.pos == CODES["NOUN"]))[rows]
            inner = noun | (usable & (types.pos == CODES["ADJ"]))[rows]
            inner[segment.sentences[1:] - 1] = False
            ends = np.flatnonzero(noun[size - 1 :]) + size - 1
            for back in range(1, size):
                ends = ends[inner[ends - back]]
            keys = types.entry_keys[rows[ends[:, None] + np.arange(1 - size, 1)]]
            where = np.stack([np.full(len(ends), number), ends], axis=1).astype(np.uint64)
            combined = keys[:, 0]
            for column in keys.T[1:]:
                combined = mix(combined, column)
            tally.add(combined, np.hstack([keys, where]))
        often = tally.counts >= MIN_TERM_COUNT
        rows, counts = tally.rows[often], tally.counts[often]
        cohesion = counts / np.exp(np.log(index.counts(rows[:, :size])).mean(axis=1))
        for row in rows[cohesion >= 0.03].astype(np.int64):
            segment = index.segments[row[-2]]
            types = segment.tokens[row[-1] - size + 1 : row[-1] + 1] >> 1
            modifiers = segment.types.forms.tolist(types[:-1])
            term = " ".join([*map(str.lower, modifiers), *segment.types.lemmas.tolist(types[-1:])])
            yield _term_key(term), term


def _units(
    segment: Segment,
    index: Index,
    pack: Pack,
    keys: Array,
    terms: dict[int, str],
    linking: Array | None,
) -> Units:
    """Mark terms by longest match. With `linking`, other content words are units too."""
    size, unit_keys = np.zeros(len(keys), np.uint8), keys.copy()
    taken = np.zeros(len(keys), bool)
    entries = [pair.x for pair in resolve(index, pack, [(t, t, None) for t in terms.values()])]
    found = zip(terms, entries, addresses(segment, entries), strict=True)
    for key, entry, places in sorted(found, key=lambda item: -item[1].size):
        starts = segment.positions(places)
        starts = starts[~taken[starts[:, None] + np.arange(entry.size)].any(axis=1)]
        taken[ranges(starts, np.full(len(starts), entry.size))] = True
        size[starts], unit_keys[starts] = min(entry.size, 255), key
    if linking is not None:
        types = segment.types
        content = (types.entry_keys & CLASS_BITS != OTHER) & (types.pos != CODES["PROPN"])
        content &= ~np.isin(types.entry_keys & ~CLASS_BITS, linking)
        size[content[segment.tokens >> 1] & ~taken] = 1
    starts = np.flatnonzero(size)
    return Units(starts, starts + size[starts], unit_keys[starts])

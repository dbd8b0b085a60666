"""Find the index entry that a typed word stands for."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import CLASS_BITS, CLASSES, MAX_SENTENCE_TOKENS, OTHER, word_keys
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array, find, join, owners, ranges

# People type dictionary forms, so "found" is first the verb to found and then a form of find.
INFLECTED_WEIGHT = 0.25
# A word with less weight than this in the corpus is also looked up in the word table.
RARE_WEIGHT = 25
# Weights from that table stay below this, and those from the corpus above.
FROM_TABLE = 1e-4
_VERB = CLASSES.index("VERB")
_PARTS = re.compile(r"[^\s'’-]+|-|['’]s\b|['’]")


class Entry(NamedTuple):
    """`keys` holds, for each word of the entry, the entry keys that match it.

    With more than one key, `places` holds the entry's addresses in each segment.
    """

    text: str
    lemma: str
    keys: tuple[tuple[int, ...], ...]
    frequency: int
    places: dict[Segment, Array] | None


class Resolved(NamedTuple):
    x: Entry
    y: Entry
    pos: str | None


class _Word:
    """The readings of one typed word: a weight and a lemma for each entry key."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.weights: dict[int, float] = {}
        self.lemmas: dict[int, str] = {}
        self.parts: list[_Word] = []
        self.auxiliaries: set[int] = set()

    def add(self, key: int, lemma: str, spelling: str, weight: float) -> None:
        if spelling == self.text:
            weight *= 100 if len(spelling) > 1 and spelling.isupper() else 5
        elif len(spelling) > 1 and spelling.isupper():
            weight /= 100
        self.weights[key] = self.weights.get(key, 0) + weight
        self.lemmas.setdefault(key, lemma)

    def class_weights(self) -> list[float]:
        if self.parts:
            # The head is the last word of "celestial body", and the first of "pass on".
            last = self.parts[-1].class_weights()
            return self.parts[0].class_weights() if last[OTHER] == max(last) else last
        totals = [0.0] * (OTHER + 1)
        for key, weight in self.weights.items():
            totals[_VERB if key in self.auxiliaries else key & 3] += weight
        return totals

    def entry(self, word_class: int | None) -> tuple[str, tuple[tuple[int, ...], ...]]:
        if self.parts:
            return self.text, tuple(tuple(part.weights) for part in self.parts)
        also = self.auxiliaries if word_class == _VERB else ()
        keys = [k for k in self.weights if k & 3 == word_class or k in also] or list(self.weights)
        if not keys:
            return self.text, ((),)
        best = max(keys, key=self.weights.__getitem__) if len(keys) > 1 else keys[0]
        classes = range(OTHER + 1) if word_class is None else [word_class]
        if best | OTHER in also:
            classes = [_VERB, OTHER]
        return self.lemmas[best], (tuple(best & ~3 | bits for bits in classes),)


def resolve(
    index: Index, pack: Pack, pairs: Sequence[tuple[str, str, str | None]]
) -> list[Resolved]:
    """The entries of (x, y, word class) queries. No class means the one most shared."""
    words = _read_words(index, pack, {word for x, y, _ in pairs for word in (x, y)})
    weights = {text: word.class_weights() for text, word in words.items()}
    classes = [
        CLASSES.index(pos) if pos else _shared_class(weights[x], weights[y]) for x, y, pos in pairs
    ]
    wanted = {(w, c) for (x, y, _), c in zip(pairs, classes, strict=True) for w in (x, y)}
    found = {(text, c): words[text].entry(c) for text, c in wanted}
    firsts = np.array([keys[0][0] if keys[0] else 0 for _, keys in found.values()], np.uint64)
    entries = {}
    for query, count in zip(found, index.counts(firsts).tolist(), strict=True):
        (lemma, keys), places = found[query], None
        if len(keys) > 1 or len(keys[0]) > 1:
            places = {segment: _phrase(segment, keys) for segment in index.segments}
            count = sum(map(len, places.values()))
        entries[query] = Entry(query[0], lemma, keys, count, places)
    return [
        Resolved(entries[x, c], entries[y, c], None if c is None else CLASSES[c])
        for (x, y, _), c in zip(pairs, classes, strict=True)
    ]


def _shared_class(x: list[float], y: list[float]) -> int | None:
    shared = list(map(min, x, y))
    most = max(shared)
    # Two words that the corpus has in different classes are looked for in all.
    if most == shared[OTHER] or most < FROM_TABLE < min(max(x), max(y)):
        return None
    return shared.index(most)


def _read_words(index: Index, pack: Pack, texts: Iterable[str]) -> dict[str, _Word]:
    words = {text: _Word(text) for text in texts}
    listed = list(words.values())
    keys = word_keys(words)
    for segment in index.segments:
        _read_segment(segment, listed, keys)
    missing = [word for word in listed if not word.weights]
    split = {word: parts for word in missing if len(parts := _PARTS.findall(word.text)) > 1}
    if split:
        parts_read = _read_words(index, pack, {part for parts in split.values() for part in parts})
        for word, parts in split.items():
            word.parts = [parts_read[part] for part in parts]
    _read_table(
        index, pack, [w for w in listed if not w.parts and sum(w.weights.values()) < RARE_WEIGHT]
    )
    return words


def _read_segment(segment: Segment, words: list[_Word], keys: Array) -> None:
    types = segment.types
    first = segment.entries.searchsorted(keys)
    sizes = segment.entries.searchsorted(keys | CLASS_BITS, "right") - first
    rows = ranges(first, sizes)
    for word, key, lemma, count in zip(
        owners(sizes).tolist(),
        segment.entries[rows].tolist(),
        types.lemmas.tolist(segment.entry_types[rows]),
        (segment.entry_offsets[rows + 1] - segment.entry_offsets[rows]).tolist(),
        strict=True,
    ):
        words[word].add(key, lemma, lemma, count)
    auxiliary = types.pos[segment.entry_types[rows]] == CODES["AUX"]
    for word, row in zip(owners(sizes)[auxiliary], rows[auxiliary], strict=True):
        words[word].auxiliaries.add(int(segment.entries[row]))
    places, rows = join(types.form_keys, keys)
    inflected = types.entry_keys[rows] & ~CLASS_BITS != keys[places]
    if inflected.any():
        rows = rows[inflected]
        for word, key, lemma, form, count in zip(
            places[inflected].tolist(),
            types.entry_keys[rows].tolist(),
            types.lemmas.tolist(rows),
            types.forms.tolist(rows),
            segment.type_counts[rows].tolist(),
            strict=True,
        ):
            words[word].add(key, lemma, form, count * INFLECTED_WEIGHT)


def _read_table(index: Index, pack: Pack, words: list[_Word]) -> None:
    """Add the readings in the pack's word table, which count for less than any in the corpus."""
    table = pack.words if words else None
    if table is None:
        return
    readings = [(word, *reading) for word in words for reading in table.readings(word.text)]
    stems = word_keys(lemma for _, _, lemma, _, _ in readings).tolist()
    keys = [stem | reading[3] for stem, reading in zip(stems, readings, strict=True)]
    counts = index.counts(np.array(keys, np.uint64)).tolist()
    absent = {word for word in words if not word.weights}
    for (word, form, lemma, _, frequency), key, count in zip(readings, keys, counts, strict=True):
        # A mere guess counts only if the corpus has its lemma.
        if weight := count * (word in absent) + frequency * FROM_TABLE / 1e8:
            word.add(key, lemma, form, weight * (1 if lemma == form else INFLECTED_WEIGHT))


def addresses(segment: Segment, entries: Sequence[Entry]) -> list[Array]:
    """For each entry, the sorted addresses of the tokens where it begins."""
    firsts = [entry.keys[0][0] if entry.keys[0] else 0 for entry in entries]
    starts, sizes = segment.spans(np.array(firsts, np.uint64))
    postings = segment.postings
    return [
        postings[start:stop] if entry.places is None else entry.places[segment]
        for entry, start, stop in zip(
            entries, starts.tolist(), (starts + sizes).tolist(), strict=True
        )
    ]


def _phrase(segment: Segment, words: tuple[tuple[int, ...], ...]) -> Array:
    """Start from the rarest word, and keep the places where the others stand beside it."""
    starts, sizes = segment.spans(np.array([key for word in words for key in word], np.uint64))
    spans = iter(zip(starts.tolist(), (starts + sizes).tolist(), strict=True))
    postings = [[segment.postings[a:b] for a, b in islice(spans, len(w)) if a < b] for w in words]
    if not all(postings):
        return segment.postings[:0]
    anchor, *others = sorted(range(len(words)), key=lambda place: sum(map(len, postings[place])))
    found = np.sort(np.concatenate(postings[anchor]))
    if others:
        offsets = found % MAX_SENTENCE_TOKENS
        fits = (offsets >= anchor) & (offsets + (len(words) - anchor) <= MAX_SENTENCE_TOKENS)
        found = found[fits] - np.uint32(anchor)
    for place in others:
        wanted = found + np.uint32(place)
        found = found[np.any([find(listed, wanted) >= 0 for listed in postings[place]], axis=0)]
    return found

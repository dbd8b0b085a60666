"""What a typed word may be: its lemmas and word classes in the corpus and in the pack."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import NOUN, VERB
from ..lang.normalize import CLASS_BITS, OTHER, word_keys
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array, join
from .spellings import respelled_entries

# People type dictionary forms, so "found" is first the verb to found and then a form of find.
INFLECTED_WEIGHT = 0.25
# A word with less weight than this in the corpus is also looked up in the word table.
RARE_WEIGHT = 25
# Weights from that table stay below this, and those from the corpus above.
FROM_TABLE = 1e-4
# How frequent a word counts as if only the dictionary of forms has it.
LISTED_FREQUENCY = 1.0


class Word:
    """The readings of one typed word: a weight and a lemma for each entry key."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.weights: dict[int, float] = {}
        self.lemmas: dict[int, str] = {}
        self.auxiliaries: set[int] = set()
        # How often the corpus has it with each choice of capitals. Only counted for one like PCBs.
        self.casings = Counter[str]()

    def add(self, key: int, lemma: str, spelling: str, weight: float) -> None:
        if spelling == self.text:
            weight *= 100 if len(spelling) > 1 and spelling.isupper() else 5
        elif len(spelling) > 1 and spelling.isupper():
            weight /= 100
        self.weights[key] = self.weights.get(key, 0) + weight
        self.lemmas.setdefault(key, lemma)

    @property
    def is_in_corpus(self) -> bool:
        return max(self.weights.values(), default=0) > FROM_TABLE

    @property
    def has_usual_capitals(self) -> bool:
        return self.casings[self.text] * 2 > self.casings.total()

    def class_weights(self) -> list[float]:
        totals = [0.0] * (OTHER + 1)
        for key, weight in self.weights.items():
            totals[VERB if key in self.auxiliaries else key & 3] += weight
        return totals

    def lemma(self, word_class: int | None) -> str:
        """The likeliest in a word class."""
        return self.lemmas[self._best(word_class)] if self.weights else self.text

    def keys(self, word_class: int | None) -> tuple[int, ...]:
        """The entry keys that this lemma stands for."""
        if not self.weights:
            return ()
        best = self._best(word_class)
        stem = best & ~3
        if word_class is None:
            return tuple(range(stem, stem + OTHER + 1))
        if word_class == VERB and stem | OTHER in self.auxiliaries:
            return stem | VERB, stem | OTHER
        # German tags "schnell" as an adjective wherever it stands.
        return (best if word_class == OTHER else stem | word_class,)

    def _best(self, word_class: int | None) -> int:
        also = self.auxiliaries if word_class == VERB else ()
        keys = [k for k in self.weights if k & 3 == word_class or k in also] or list(self.weights)
        return max(keys, key=self.weights.__getitem__) if len(keys) > 1 else keys[0]


def read_words(index: Index, pack: Pack, texts: Iterable[str]) -> dict[str, Word]:
    words = {text: Word(text) for text in texts}
    listed, keys = list(words.values()), word_keys(words)
    with_capitals = [word for word in listed if word.text[1:] != word.text[1:].lower()]
    for segment in index.segments:
        _read_segment(segment, listed, keys)
        _count_casings(segment, with_capitals)
    absent = [word for word in listed if not word.weights]
    for place, key, lemma, count in respelled_entries(index, pack.forms, [w.text for w in absent]):
        absent[place].add(key, lemma, lemma, count)
    if rare := [word for word in listed if sum(word.weights.values()) < RARE_WEIGHT]:
        _read_table(index, pack, rare)
    return words


def _read_segment(segment: Segment, words: list[Word], keys: Array) -> None:
    types = segment.types
    places, rows = join(segment.entries, keys, keys | CLASS_BITS)
    type_rows = segment.entry_types[rows]
    for word, key, lemma, count, pos in zip(
        places.tolist(),
        segment.entries[rows].tolist(),
        types.lemmas.tolist(type_rows),
        (segment.entry_offsets[rows + 1] - segment.entry_offsets[rows]).tolist(),
        types.pos[type_rows].tolist(),
        strict=True,
    ):
        words[word].add(key, lemma, lemma, count)
        if pos == CODES["AUX"]:
            words[word].auxiliaries.add(key)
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


def _count_casings(segment: Segment, words: list[Word]) -> None:
    if not words:
        return
    places, rows = join(segment.types.form_keys, word_keys(word.text for word in words))
    forms, counts = segment.types.forms.tolist(rows), segment.type_counts[rows].tolist()
    for word, form, count in zip(places.tolist(), forms, counts, strict=True):
        words[word].casings[form] += count


def _read_table(index: Index, pack: Pack, words: list[Word]) -> None:
    """Add the pack's readings, which count for less than any in the corpus."""
    readings = [(word, *reading) for word in words for reading in _pack_readings(pack, word.text)]
    stems = word_keys(lemma for _, _, lemma, _, _ in readings).tolist()
    keys = [stem | reading[3] for stem, reading in zip(stems, readings, strict=True)]
    counts = index.counts(np.array(keys, np.uint64)).tolist()
    absent = {word for word in words if not word.weights}
    for (word, form, lemma, _, frequency), key, count in zip(readings, keys, counts, strict=True):
        # A mere guess counts only if the corpus has its lemma.
        if weight := count * (word in absent) + frequency * FROM_TABLE / 1e8:
            word.add(key, lemma, form, weight * (1 if lemma == form else INFLECTED_WEIGHT))


def _pack_readings(pack: Pack, word: str) -> Iterator[tuple[str, str, int, float]]:
    """The word table's (spelling, lemma, word class, frequency), corrected by the dictionary."""
    readings, forms = pack.words.readings(word) if pack.words else [], pack.forms
    if not any(frequency for *_, frequency in readings):
        listed = []
        for word_class in range(OTHER):
            cased = word[:1].upper() + word[1:] if forms.has_compounds else word.lower()
            cased = cased if word_class == NOUN else word.lower()
            lemmas = forms.lemmas(cased, word_class)[:1]
            listed += [(cased, lemma, word_class, LISTED_FREQUENCY) for lemma in lemmas]
        yield from listed or readings
        return
    for form, lemma, word_class, frequency in readings:
        listed_lemmas = forms.listed(form, word_class) if word_class != OTHER else []
        is_wrong = listed_lemmas and lemma not in listed_lemmas and lemma not in pack.lexicon
        yield form, listed_lemmas[0] if is_wrong else lemma, word_class, frequency

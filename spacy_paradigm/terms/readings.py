"""What a typed word may be: its lemmas and word classes in the corpus and in the pack."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import ADJ, NOUN, VERB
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
_AUXILIARY = CODES["AUX"]


class Word:
    """The readings of one typed word: a weight and a lemma for each entry key."""

    __slots__ = ("_class_weights", "auxiliary", "capitals_lead", "lemmas", "text", "weights")

    def __init__(self, text: str) -> None:
        self.text = text
        self.weights: dict[int, float] = {}
        self.lemmas: dict[int, str] = {}
        # Its key as an auxiliary verb, if it is one.
        self.auxiliary = 0
        # How much more often the corpus has its capitals than others. Only for one like PCBs.
        self.capitals_lead = 0
        self._class_weights: list[float] = []

    def add(self, key: int, lemma: str, spelling: str, weight: float) -> None:
        if spelling.isupper() and len(spelling) > 1:
            weight = weight * 100 if spelling == self.text else weight / 100
        elif spelling == self.text:
            weight *= 5
        if key in self.weights:
            self.weights[key] += weight
        else:
            self.weights[key], self.lemmas[key] = weight, lemma

    @property
    def is_in_corpus(self) -> bool:
        return bool(self.weights) and max(self.weights.values()) > FROM_TABLE

    @property
    def class_weights(self) -> list[float]:
        """Summed when first asked for, which is after the last reading."""
        if not self._class_weights:
            self._class_weights = totals = [0.0] * (OTHER + 1)
            for key, weight in self.weights.items():
                totals[VERB if key == self.auxiliary else key & 3] += weight
        return self._class_weights

    def lemma(self, word_class: int | None) -> str:
        """The likeliest in a word class."""
        return self.lemmas[self._best(word_class)] if self.weights else self.text

    def keys(self, word_class: int | None) -> tuple[int, ...]:
        """The entry keys that this lemma stands for."""
        if not self.weights:
            return ()
        best = self._best(word_class)
        if word_class == best & 3 and not self.auxiliary:
            return (best,)
        stem = best & ~3
        if word_class is None:
            return tuple(range(stem, stem + OTHER + 1))
        if word_class == VERB and stem | OTHER == self.auxiliary:
            return stem | VERB, stem | OTHER
        # German tags "schnell" as an adjective wherever it stands.
        return (best if word_class == OTHER else stem | word_class,)

    def _best(self, word_class: int | None) -> int:
        weights = self.weights
        if len(weights) == 1:
            return next(iter(weights))
        best, most, also = 0, 0.0, self.auxiliary if word_class == VERB else 0
        for key, weight in weights.items():
            if weight > most and (key & 3 == word_class or key == also):
                best, most = key, weight
        return best or max(weights, key=weights.__getitem__)


def read_words(index: Index, pack: Pack, texts: Iterable[str]) -> dict[str, Word]:
    words = {text: Word(text) for text in texts}
    listed = list(words.values())
    if index.segments:
        _read_corpus(index, pack, listed)
    if rare := [word for word in listed if sum(word.weights.values()) < RARE_WEIGHT]:
        _read_table(index, pack, rare)
    return words


def _read_corpus(index: Index, pack: Pack, words: list[Word]) -> None:
    keys = word_keys([word.text for word in words])
    # Sorted keys are found several times quicker.
    order = keys.argsort()
    words, keys = [words[row] for row in order.tolist()], keys[order]
    with_capitals = [word for word in words if (end := word.text[1:]) != end.lower()]
    for segment in index.segments:
        _read_segment(segment, words, keys)
        _count_casings(segment, with_capitals)
    if absent := [word for word in words if not word.weights]:
        texts = [word.text for word in absent]
        places, keys, counts = respelled_entries(index, pack.forms, texts)
        lemmas = index.lemmas(keys) if len(keys) else []
        columns = places.tolist(), keys.tolist(), lemmas, counts.tolist()
        for place, key, lemma, count in zip(*columns, strict=True):
            absent[place].add(key, lemma, lemma, count)


def _read_segment(segment: Segment, words: list[Word], keys: Array) -> None:
    types = segment.types
    places, rows = join(segment.entries, keys, keys | CLASS_BITS)
    type_rows = segment.entry_types[rows]
    for word, key, lemma, count, pos in zip(
        places.tolist(),
        segment.entries[rows].tolist(),
        types.lemmas.tolist(type_rows),
        segment.entry_counts(rows).tolist(),
        types.pos[type_rows].tolist(),
        strict=True,
    ):
        words[word].add(key, lemma, lemma, count)
        if pos == _AUXILIARY:
            words[word].auxiliary = key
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
        words[word].capitals_lead += count if form == words[word].text else -count


def _read_table(index: Index, pack: Pack, words: list[Word]) -> None:
    """Add the pack's readings, which count for less than any in the corpus."""
    # A mere guess counts only for a word that the corpus lacks, and if it has the lemma.
    absent = {word for word in words if not word.weights} if index.segments else set()
    readings = [(w, *found) for w in words for found in _pack_readings(pack, w.text, w in absent)]
    stems = word_keys([reading[2] for reading in readings])
    keys = stems | np.array([reading[3] for reading in readings], np.uint64)
    columns = readings, keys.tolist(), index.counts(keys).tolist()
    for (word, form, lemma, _, frequency), key, count in zip(*columns, strict=True):
        if weight := count * (word in absent) + frequency * FROM_TABLE / 1e8:
            word.add(key, lemma, form, weight * (1 if lemma == form else INFLECTED_WEIGHT))


def _is_only_noun(noun: str, pack: Pack) -> bool:
    forms = pack.forms
    head = next((end for _, end in forms.splits(noun)), None)
    return head is not None and not (forms.listed(head, ADJ) or forms.listed(head, VERB))


def _pack_readings(pack: Pack, word: str, guess: bool) -> Iterator[tuple[str, str, int, float]]:
    """The word table's (spelling, lemma, word class, frequency), corrected by the dictionary."""
    table, forms = pack.words, pack.forms
    if table and table.has(word):
        for form, lemma, word_class, frequency in table.readings(word):
            look_up = forms.lemmas if word_class == NOUN else forms.listed
            listed = look_up(form, word_class) if word_class != OTHER else []
            is_wrong = listed and lemma not in listed and lemma not in pack.lexicon
            yield form, listed[0] if is_wrong else lemma, word_class, frequency
        return
    lower, is_listed = word.lower(), False
    rest = lower if word.isupper() and word.isalpha() else word
    as_noun = word[:1].upper() + rest[1:] if forms.has_compounds else lower
    for word_class in range(OTHER):
        cased = as_noun if word_class == NOUN else lower
        if lemmas := forms.lemmas(cased, word_class):
            is_listed = True
            yield cased, lemmas[0], word_class, LISTED_FREQUENCY
            # A compound noun typed without its capital is no adjective: mietver-träge.
            if word_class == NOUN and not word.istitle() and _is_only_noun(as_noun, pack):
                break
    if table and guess and not is_listed:
        yield from table.readings(word)

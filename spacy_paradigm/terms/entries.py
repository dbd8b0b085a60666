"""Find what a typed term stands for in an index, whatever its spelling and inflection."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import OTHER, TERM_CLASSES
from ..lang.pack import Pack
from ..util.arrays import Array
from .citation import with_capitals_of
from .places import Places, Shape, find_places
from .readings import FROM_TABLE, Word, read_words
from .spellings import respelled_entries, two_word_spellings
from .typed import cite_phrase, cite_word, head_place, plain_text, split_words

# A longer phrase is looked for only as it was typed.
MAX_RESPELLED_WORDS = 5


class Entry(NamedTuple):
    """`lemma` is the citation form. Entries with the same `shapes` have the same places.

    `shown` is the lemma for people, with any capitals that the tagger has lowered: PCB, not pcb.
    `places` is None for the usual case of one entry key, whose postings are the places.
    """

    text: str
    lemma: str
    shown: str
    shapes: tuple[Shape, ...]
    frequency: int
    places: dict[Segment, Places] | None

    @property
    def size(self) -> int:
        """The usual number of tokens."""
        return len(self.shapes[0])


class Resolved(NamedTuple):
    x: Entry
    y: Entry
    pos: str | None


class _Typed:
    """A typed term, and the sequences of words that may spell it in the corpus."""

    def __init__(self, typed: str, index: Index, pack: Pack) -> None:
        self.text = plain_text(typed, pack)
        self.parts = split_words(self.text)
        self.others = sorted(set(self._other_spellings(index, pack))) if index.segments else []

    def _other_spellings(self, index: Index, pack: Pack) -> Iterator[tuple[str, ...]]:
        parts = self.parts
        for at, word in enumerate(parts if len(parts) <= MAX_RESPELLED_WORDS else ()):
            for two in two_word_spellings(index, pack, word):
                yield (*parts[:at], *two, *parts[at + 1 :])
            if at:
                yield (*parts[: at - 1], parts[at - 1] + word, *parts[at + 1 :])

    def spellings(self) -> set[str]:
        return {self.text, *self.parts, *(word for other in self.others for word in other)}

    def read(self, words: dict[str, Word]) -> None:
        self.words, self.whole = words, words[self.text]
        self.phrase = [words[part] for part in self.parts]
        is_one = self.parts == [self.text] or self._is_token()
        self.head = self.whole if is_one else self.phrase[head_place(self.phrase)]

    def _is_token(self) -> bool:
        """Whether the corpus has a phrase as one token: max_size, but not a stray heartattack."""
        return self.whole.is_in_corpus and not self.whole.lemma(None).isalnum()

    def shapes(self, word_class: int | None) -> list[Shape]:
        found: list[Shape] = []
        if self.head is self.whole:
            found.append((self.whole.keys(word_class),))
        if self.parts != [self.text]:
            found.append(tuple(tuple(word.weights) for word in self.phrase))
        for other in self.others:
            words = [self.words[word] for word in other]
            if all(word.is_in_corpus for word in words):
                keys = (tuple(word.weights) for word in words)
                found.append(tuple(keys) if words[1:] else (words[0].keys(word_class),))
        return found

    def cite(self, word_class: int | None, pack: Pack) -> str:
        if self.head is self.whole:
            return cite_word(self.whole, word_class, pack)
        return cite_phrase(self.text, self.phrase, word_class, pack)

    def show(self, lemma: str) -> str:
        return with_capitals_of(self.text, lemma) if self.whole.has_usual_capitals else lemma


def resolve(
    index: Index, pack: Pack, pairs: Sequence[tuple[str, str, str | None]]
) -> list[Resolved]:
    """The entries of (x, y, word class) queries. No class means the one most shared."""
    typed = {text: _Typed(text, index, pack) for text in {t for pair in pairs for t in pair[:2]}}
    words = read_words(index, pack, {word for term in typed.values() for word in term.spellings()})
    for term in typed.values():
        term.read(words)
    weights = {text: term.head.class_weights() for text, term in typed.items()}
    classes = [
        TERM_CLASSES.index(pos) if pos else _shared_class(weights[x], weights[y])
        for x, y, pos in pairs
    ]
    wanted = list({(w, c) for (x, y, _), c in zip(pairs, classes, strict=True) for w in (x, y)})
    found = _entries(index, pack, [(typed[text], word_class) for text, word_class in wanted])
    entries = dict(zip(wanted, found, strict=True))
    return [
        Resolved(entries[x, c], entries[y, c], None if c is None else TERM_CLASSES[c])
        for (x, y, _), c in zip(pairs, classes, strict=True)
    ]


def _entries(index: Index, pack: Pack, queries: list[tuple[_Typed, int | None]]) -> Iterator[Entry]:
    lemmas = [term.cite(word_class, pack) for term, word_class in queries]
    shapes = [term.shapes(word_class) for term, word_class in queries]
    for place, key, _, _ in respelled_entries(index, pack.forms, lemmas):
        if queries[place][1] in (key & 3, None) and key not in shapes[place][0][0]:
            shapes[place].append(((key,),))
    counts = index.counts(np.array([_first_key(found) for found in shapes], np.uint64)).tolist()
    distinct = [tuple(dict.fromkeys(found)) for found in shapes]
    varied = list(dict.fromkeys(filter(_has_several_keys, distinct)))
    places: dict[tuple[Shape, ...], dict[Segment, Places]] = {found: {} for found in varied}
    for segment in index.segments if varied else ():
        for found, here in zip(varied, find_places(segment, pack.phrases, varied), strict=True):
            places[found][segment] = here
    for (term, _), lemma, found, count in zip(queries, lemmas, distinct, counts, strict=True):
        if own := places.get(found):
            count = sum(len(here.addresses) for here in own.values())
        yield Entry(term.text, lemma, term.show(lemma), found, count, own)


def _has_several_keys(shapes: Sequence[Shape]) -> bool:
    return len(shapes) > 1 or len(shapes[0]) > 1 or len(shapes[0][0]) > 1


def _first_key(shapes: Sequence[Shape]) -> int:
    return shapes[0][0][0] if shapes[0][0] else 0


def _shared_class(x: list[float], y: list[float]) -> int | None:
    shared = list(map(min, x, y))
    most = max(shared)
    # Two words that the corpus has in different classes are looked for in all.
    if most == shared[OTHER] or most < FROM_TABLE < min(max(x), max(y)):
        return None
    return shared.index(most)


def addresses(segment: Segment, entries: Sequence[Entry]) -> list[Array]:
    """For each entry, the sorted addresses of the tokens where it begins."""
    usual = segment.postings_of(np.array([_first_key(e.shapes) for e in entries], np.uint64))
    return [
        postings if entry.places is None else entry.places[segment].addresses
        for entry, postings in zip(entries, usual, strict=True)
    ]


def lengths(segment: Segment, entries: Sequence[Entry], numbers: Array, found: Array) -> Array:
    """How many tokens `entries[numbers]` has at each of the addresses. `numbers` is sorted."""
    result = np.ones(len(found), np.int64)
    for number in range(numbers[0], numbers[-1] + 1) if len(numbers) else ():
        if (places := entries[number].places) and len(places[segment].phrases):
            rows = slice(*numbers.searchsorted([number, number + 1]))
            result[rows] = places[segment].lengths_at(found[rows])
    return result

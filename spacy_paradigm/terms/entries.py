"""Find what a typed term stands for in an index, whatever its spelling and inflection."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import OTHER, TERM_CLASSES
from ..lang.pack import Pack
from ..util.arrays import Array, runs_of
from ..util.garbage import collection_paused
from .citation import with_capitals_of
from .places import Places, Shape, find_places
from .readings import FROM_TABLE, Word, read_words
from .spellings import respelled_entries, two_word_spellings
from .typed import cite_phrase, cite_word, head_place, plain_text, split_words

# A longer phrase is looked for only as it was typed.
MAX_RESPELLED_WORDS = 5

_Spelling = tuple[str, ...]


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

    __slots__ = ("head", "others", "phrase", "text", "whole")

    def __init__(
        self, text: str, parts: list[str], others: Sequence[_Spelling], words: Mapping[str, Word]
    ) -> None:
        self.text = text
        self.whole = self.head = words[text]
        self.phrase = () if parts[0] == text else [words[part] for part in parts]
        self.others = [[words[word] for word in other] for other in others] if others else ()
        if self.phrase and not self._is_token():
            self.head = self.phrase[head_place(self.phrase)]

    def _is_token(self) -> bool:
        """Whether the corpus has a phrase as one token: max_size, but not a stray heartattack."""
        return self.whole.is_in_corpus and not self.whole.lemma(None).isalnum()

    def shapes(self, word_class: int | None) -> tuple[Shape, ...]:
        found: list[Shape] = [(self.whole.keys(word_class),)] if self.head is self.whole else []
        if self.phrase:
            found.append(tuple(tuple(word.weights) for word in self.phrase))
        for words in self.others:
            if all(word.is_in_corpus for word in words):
                keys = (tuple(word.weights) for word in words)
                found.append(tuple(keys) if words[1:] else (words[0].keys(word_class),))
        return tuple(dict.fromkeys(found) if len(found) > 1 else found)

    def cite(self, word_class: int | None, pack: Pack) -> str:
        if self.head is self.whole:
            return cite_word(self.whole, word_class, pack)
        return cite_phrase(self.text, self.phrase, word_class, pack)

    def show(self, lemma: str) -> str:
        if self.phrase and self.text.istitle() and lemma.count(" ") == self.text.count(" ") > 0:
            # It may be a name: Deutsches Rotes Kreuz.
            return " ".join(map(with_capitals_of, self.text.split(" "), lemma.split(" ")))
        return with_capitals_of(self.text, lemma) if self.whole.capitals_lead > 0 else lemma


@collection_paused()
def resolve(
    index: Index, pack: Pack, pairs: Sequence[tuple[str, str, str | None]]
) -> list[Resolved]:
    """The entries of (x, y, word class) queries. No class means the one most shared."""
    if not pairs:
        return []
    xs, ys, given = zip(*pairs, strict=True)
    typed = _read_terms(index, pack, dict.fromkeys(xs + ys))
    terms = [typed[text] for text in xs + ys]
    classes = [
        TERM_CLASSES.index(pos) if pos else _shared_class(x.head, y.head)
        for x, y, pos in zip(terms, terms[len(xs) :], given, strict=False)
    ]
    # A term has one entry for each word class in which it is asked for.
    numbers: dict[tuple[_Typed, int | None], int] = {}
    rows = [numbers.setdefault(q, len(numbers)) for q in zip(terms, classes * 2, strict=True)]
    entries = _entries(index, pack, *zip(*numbers, strict=True))
    return [
        Resolved(entries[x], entries[y], None if c is None else TERM_CLASSES[c])
        for x, y, c in zip(rows, rows[len(xs) :], classes, strict=False)
    ]


def _read_terms(index: Index, pack: Pack, typed: Collection[str]) -> dict[str, _Typed]:
    texts = [plain_text(text, pack) for text in typed]
    parts = list(map(split_words, texts))
    needed = set(chain.from_iterable(parts))
    others: list[Sequence[_Spelling]] = [()] * len(texts)
    if index.segments:
        in_two = two_word_spellings(index, pack, needed)
        for number, own in enumerate(parts):
            if len(own) > 1 or own[0] in in_two or not own[0].isalpha():
                others[number] = sorted(set(_other_spellings(own, in_two)))
                needed.update(*others[number])
    words = read_words(index, pack, needed.union(texts))
    return dict(zip(typed, map(_Typed, texts, parts, others, repeat(words)), strict=True))


def _other_spellings(parts: list[str], in_two: Mapping[str, set[_Spelling]]) -> Iterator[_Spelling]:
    for at, word in enumerate(parts if len(parts) <= MAX_RESPELLED_WORDS else ()):
        for two in in_two.get(word, ()):
            yield (*parts[:at], *two, *parts[at + 1 :])
        # A tokenizer parts these: I/O, C#.
        if "/" in word or "#" in word:
            yield (*parts[:at], *filter(None, re.split("([/#])", word)), *parts[at + 1 :])
        if at:
            yield (*parts[: at - 1], parts[at - 1] + word, *parts[at + 1 :])


def _entries(
    index: Index, pack: Pack, terms: Sequence[_Typed], classes: Sequence[int | None]
) -> list[Entry]:
    lemmas = list(map(_Typed.cite, terms, classes, repeat(pack)))
    shapes = list(map(_Typed.shapes, terms, classes))
    counts = [0] * len(terms)
    places: list[dict[Segment, Places] | None] = [None] * len(terms)
    if index.segments:
        first_keys = np.fromiter(map(_first_key, shapes), np.uint64)
        rows, keys, _ = respelled_entries(index, pack.forms, lemmas)
        new = keys != first_keys[rows]
        for row, key in zip(rows[new].tolist(), keys[new].tolist(), strict=True):
            is_known = key in shapes[row][0][0] or ((key,),) in shapes[row]
            if classes[row] in (key & 3, None) and not is_known:
                shapes[row] += (((key,),),)
        counts = index.counts(first_keys).tolist()
        varied = [row for row, own in enumerate(shapes) if _has_several_keys(own)]
        found = find_places(index, pack.phrases, [shapes[row] for row in varied])
        for row, own in zip(varied, found, strict=True):
            places[row], counts[row] = own, sum(len(here.addresses) for here in own.values())
    texts, shown = [term.text for term in terms], map(_Typed.show, terms, lemmas)
    return list(map(Entry, texts, lemmas, shown, shapes, counts, places))


def _has_several_keys(shapes: Sequence[Shape]) -> bool:
    return len(shapes) > 1 or len(shapes[0]) > 1 or len(shapes[0][0]) > 1


def _first_key(shapes: Sequence[Shape]) -> int:
    return shapes[0][0][0] if shapes[0][0] else 0


def _shared_class(x: Word, y: Word) -> int | None:
    of_x, of_y = x.class_weights, y.class_weights
    shared = [a if a < b else b for a, b in zip(of_x, of_y, strict=True)]
    most = max(shared)
    # Two words that the corpus has in different classes are looked for in all.
    if most == shared[OTHER] or most < FROM_TABLE < min(max(of_x), max(of_y)):
        return None
    return shared.index(most)


def addresses(segment: Segment, entries: Sequence[Entry]) -> list[Array]:
    """For each entry, the sorted addresses of the tokens where it begins."""
    keys = [_first_key(entry.shapes) for entry in entries if entry.places is None]
    usual = iter(segment.postings_of(np.array(keys, np.uint64)))
    return [next(usual) if e.places is None else e.places[segment].addresses for e in entries]


def lengths(segment: Segment, entries: Sequence[Entry], numbers: Array, found: Array) -> Array:
    """How many tokens `entries[numbers]` has at each of the addresses. `numbers` is sorted."""
    result = np.ones(len(found), np.int64)
    for number, rows in runs_of(numbers):
        if (places := entries[number].places) and len(places[segment].phrases):
            result[rows] = places[segment].lengths_at(found[rows])
    return result

"""The pairs of terms whose relation a sentence states outright: "X, Y and other Z"."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Types
from ..lang.normalize import CLASS_BITS, TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import CODES, UPOS
from ..terms.mentions import NOUN, Mentions
from ..util.arrays import Array, ranges
from .wordings import BREAK, TAGS, UNLISTED, Wording, wordings_of

_QUOTES = frozenset("\"'“”„‘’‚«»‹›`") | {"``", "''"}
_NO_MENTION = -1
_CLASS_TAGS = np.array([TAGS[name] for name in TERM_CLASSES], np.uint32)
# Only a mention is a noun to the wordings.
_PLAIN_TAGS = np.array([TAGS["X" if n in ("NOUN", "PROPN") else n] for n in UPOS], np.uint32)


class Statement(NamedTuple):
    """`x` and `y` are rows of the mentions, and `label` is what y is to x by the wording alone.

    That is synonym, antonym, cohyponym, hypernym or holonym: the general term and the whole are y.
    """

    x: int
    y: int
    label: str
    reason: str


@dataclass
class _Symbols:
    """One for each mention, other word or sentence break. Each: (symbols,)."""

    tag: Array
    word: Array
    row: Array

    def take(self, places: Array) -> "_Symbols":
        return _Symbols(self.tag[places], self.word[places], self.row[places])

    def with_breaks(self, places: Array) -> "_Symbols":
        tag, word = (np.insert(column, places, ord(BREAK)) for column in (self.tag, self.word))
        return _Symbols(tag, word, np.insert(self.row, places, _NO_MENTION))

    def sentences_with(self, words: list[int]) -> "_Symbols":
        is_wanted = np.zeros(self.sentence[-1] + 1, bool)
        is_wanted[self.sentence[np.isin(self.word, words)]] = True
        return self.take(np.flatnonzero(is_wanted[self.sentence]))

    @cached_property
    def sentence(self) -> Array:
        return (self.word == ord(BREAK)).cumsum()

    def text(self) -> str:
        return np.column_stack([self.tag, self.word]).astype("<u4").tobytes().decode("utf-32-le")


class StatementFinder:
    """Knows what each type of a text is to the pack's wordings."""

    def __init__(self, types: Types, pack: Pack) -> None:
        self.wordings = wordings_of(pack)
        listed = self.wordings.words
        forms = [form.lower().replace(" ", "") for form in types.forms.tolist()]
        self.words = np.array([listed.get(form, UNLISTED) for form in forms], np.uint32)
        self.tags = _PLAIN_TAGS[types.pos]
        self.is_quote = np.array([form in _QUOTES for form in forms], bool)
        self.links = [listed[w] for w in pack.statements.get("links", ()) if w in listed]
        spelled = zip(forms, types.lemmas.tolist(), strict=True)
        self.is_inflected = np.array([form != lemma.lower() for form, lemma in spelled], bool)
        self.is_name = types.pos == CODES["PROPN"]

    def find(
        self, tokens: Array, sentence_starts: Array, mentions: Mentions, tags: Array | None = None
    ) -> list[Statement]:
        """The arguments are those of `MentionFinder.find`, and the `longest` of its mentions.

        `tags` are the `mention_tags`, where more is known than the types tell.
        Two mentions are paired once, by the first wording that has them.
        """
        if tags is None:
            heads = tokens[mentions.stop - 1] >> 1
            classes = mentions.key & CLASS_BITS
            tags = mention_tags(classes, self.is_inflected[heads], self.is_name[heads])
        in_place = self._symbols(tokens, sentence_starts, mentions, tags)
        apart = self._asides_apart(in_place)
        found: dict[frozenset[int], Statement] = {}
        present = set(np.unique(in_place.word).tolist())
        for wording in self.wordings.all:
            if present.isdisjoint(wording.cues):
                continue
            cued = (in_place if wording.keeps_asides else apart).sentences_with(wording.cues)
            for places in _pairs(wording, cued.text()):
                x, y = cued.row[list(places)].tolist()
                if _NO_MENTION not in (x, y) and mentions.key[x] != mentions.key[y]:
                    said = Statement(x, y, wording.label, wording.reason)
                    found.setdefault(frozenset((x, y)), said)
        return sorted(found.values())

    def _symbols(
        self, tokens: Array, sentence_starts: Array, mentions: Mentions, tags: Array
    ) -> _Symbols:
        types, start, stop = tokens >> 1, mentions.start, mentions.stop
        tag, word, row = self.tags[types], self.words[types], np.full(len(tokens), _NO_MENTION)
        tag[start], row[start] = tags, np.arange(len(start))
        # In "a rare form of anemia", "rare form" is a word of the wording.
        is_linked = np.isin(np.append(word, UNLISTED)[stop], self.links)
        word[start] = np.where((stop - start == 1) | is_linked, word[stop - 1], UNLISTED)
        is_kept = ~self.is_quote[types]
        is_kept[ranges(start, stop - start)] = False
        is_kept[start] = True
        places = np.flatnonzero(is_kept)
        symbols = _Symbols(tag, word, row).take(places)
        return symbols.with_breaks(places.searchsorted(sentence_starts.astype(np.int64)))

    def _asides_apart(self, symbols: _Symbols) -> _Symbols:
        """The text without its brackets, and then each of them after the word that it follows."""
        word, opening, closing = symbols.word, self.wordings.words["("], self.wordings.words[")"]
        marks = np.flatnonzero(np.isin(word, [opening, closing, ord(BREAK)]))
        aside = np.zeros(len(word), np.int64)
        opened: list[int] = []
        anchors: list[int] = []
        for place, mark in zip(marks.tolist(), word[marks].tolist(), strict=True):
            if mark == opening:
                opened.append(place)
            elif mark == closing and opened:
                anchors.append(opened.pop() - 1)
                inside = aside[anchors[-1] + 1 : place + 1]
                inside[inside == 0] = len(anchors)
            else:
                opened.clear()
        order = aside.argsort(kind="stable")
        firsts = aside[order].searchsorted(np.arange(len(anchors)) + 1)
        apart = symbols.take(np.insert(order, firsts, anchors))
        return apart.with_breaks(firsts + np.arange(len(anchors)))


def mention_tags(classes: Array, is_plural: Array, is_name: Array) -> Array:
    """What each mention is to the wordings."""
    nouns = np.select([is_plural, is_name], [TAGS["PLURAL"], TAGS["NAME"]], TAGS["SINGULAR"])
    return np.where(classes == NOUN, nouns, _CLASS_TAGS[classes])


def _pairs(wording: Wording, text: str) -> Iterator[tuple[int, ...]]:
    """The places of each two terms that the wording relates."""
    for match in wording.expression.finditer(text):
        sides = [
            [item.start(1) // 2 for item in wording.items.finditer(text, *match.span(side))]
            for side in sorted(match.groupdict())
        ]
        yield from product(*sides) if len(sides) == 2 else combinations(sides[0], 2)

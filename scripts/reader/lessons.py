"""Turn tagged sentences and the relations listed for them into what the reader must learn."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_paradigm.lang.pack import Pack
from spacy_paradigm.pairs.pair import INVERSE
from spacy_paradigm.pipeline.clues import ClueFinder, PairClues, WordClues
from spacy_paradigm.pipeline.passages import Passages
from spacy_paradigm.pipeline.reader import LABELS
from spacy_paradigm.pipeline.sentence_terms import SentenceTerms
from spacy_paradigm.util.arrays import Array

_TAIL_TAGS = ("ADP", "DET", "PART", "PRON", "SCONJ")


class Listed(NamedTuple):
    """`doc` is a Doc's number, and the terms are as it writes them."""

    doc: int
    x: str
    y: str
    label: str


class Place(NamedTuple):
    head: int
    start: int
    stop: int


class Lessons(NamedTuple):
    """labels: (pairs,), rows of `LABELS`. terms: (terms, 3), each a `Place`. docs: (places,)."""

    words: WordClues
    pairs: PairClues
    labels: Array
    terms: Array
    docs: Array


def make_lessons(docs: Sequence[Doc], listed: Sequence[Listed], pack: Pack) -> Lessons:
    passages = Passages(docs, pack)
    finder = ClueFinder(SentenceTerms(passages), pack.vectors)
    pairs = PairClues(*map(np.concatenate, zip(*finder.pairs(), strict=True)))
    rows = {(x, y): row for row, (x, y) in enumerate(pairs.anchors[:, :2].tolist())}
    heads = np.unique(pairs.anchors[:, :2])
    labels, terms = np.zeros(len(rows), np.int64), set()
    for doc, x, y, label in listed:
        readings = [
            (first, second, label) if first < second else (second, first, INVERSE.get(label, label))
            for first, second in product(*(_places(passages, heads, doc, t) for t in (x, y)))
        ]
        readings = [
            (first, second, said)
            for first, second, said in readings
            if (first.head, second.head) in rows and first.stop <= second.start and said in LABELS
        ]
        if readings:
            # Of a term that occurs twice, the nearer mention is meant.
            first, second, said = min(readings, key=lambda found: found[1].start - found[0].stop)
            labels[rows[first.head, second.head]] = LABELS.index(said)
            terms |= {first, second}
    places = np.array(sorted(terms)).reshape(-1, len(Place._fields))
    return Lessons(finder.words(), pairs, labels, places, passages.doc_of)


def _places(passages: Passages, heads: Array, doc: int, term: str) -> list[Place]:
    """Each mention of a term that has a head among those that the reader pairs."""
    own = range(*passages.doc_of.searchsorted([doc, doc + 1]))
    chars = np.array([passages.chars(at, at + 1) for at in own])
    places = []
    for match in re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", passages.docs[doc].text):
        start = own.start + int(chars[:, 1].searchsorted(match.start(), "right"))
        stop = own.start + int(chars[:, 0].searchsorted(match.end()))
        inside = heads[slice(*heads.searchsorted([start, stop]))].tolist()
        # The head is the last noun before a tail, as in "loss of appetite".
        before_tail = (at for at in inside if at + 1 < stop and passages.pos[at + 1] in _TAIL_TAGS)
        if inside:
            places.append(Place(next(before_tail, inside[-1]), start, stop))
    return places

"""Docs as the index would read them, with the way back to their tokens and characters."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from spacy.attrs import HEAD, IDX, LENGTH, MORPH
from spacy.tokens import Doc

from ..corpus.read.docs import read_docs
from ..lang.normalize import TERM_CLASSES
from ..lang.pack import Pack
from ..lang.rules import finish
from ..lang.tags import PLAIN, UPOS
from ..terms.citation import cite
from ..terms.spelling import Spelling
from ..util.arrays import Array, find, offsets_of
from .untagged import tagged

MAX_REMEMBERED = 50_000


class Word(NamedTuple):
    form: str
    pos: str


_NO_WORD = Word("", "PUNCT")


class Passages:
    """A place is a position in `tokens`, which run through all the Docs and have no white space.

    forms, lemmas, pos, spaces, doc_of, token_of: (places,).
    """

    def __init__(self, docs: Sequence[Doc], pack: Pack) -> None:
        self.docs, self.pack = docs, pack
        self.tokens = tokens = read_docs(enumerate(tagged(doc, pack) for doc in docs), pack)
        self._kept = finish(tokens, pack.lang)
        ids, tags = tokens.ids.tolist(), [UPOS[code] for code in PLAIN[tokens.pos].tolist()]
        self.forms = [tokens.forms[row] for row in ids]
        self.lemmas = [tokens.lemmas[row] for row in ids]
        self.pos = [tags[row] for row in ids]
        self.spaces: list[bool] = tokens.spaces.tolist()
        self.doc_of = tokens.lines
        self._docs: list[int] = self.doc_of.tolist()
        self.token_of = self._kept - offsets_of(np.array(list(map(len, docs)), int))[self.doc_of]

    def chars(self, start: int, stop: int) -> list[int]:
        """Where the places from `start` up to `stop` begin and end in their Doc's text."""
        return [int(self._chars[start, 0]), int(self._chars[stop - 1].sum())]

    def word_class(self, place: int) -> str | None:
        pos = self.pos[place]
        return "NOUN" if pos == "PROPN" else pos if pos in TERM_CLASSES else None

    def beside(self, place: int, step: int) -> Word:
        """The word so many places on. Beyond the Doc's ends stands an empty mark."""
        other = place + step
        if 0 <= other < len(self.forms) and self._docs[other] == self._docs[place]:
            return Word(self.forms[other], self.pos[other])
        return _NO_WORD

    def entities(self) -> Iterator[tuple[int, int]]:
        """The places of the Docs' named entities."""
        offset = 0
        for doc in self.docs:
            for entity in doc.ents:
                start, stop = self._kept.searchsorted([offset + entity.start, offset + entity.end])
                yield int(start), int(stop)
            offset += len(doc)

    def column(self, attribute: int) -> Array:
        """(places,): an attribute of the Docs' own tokens."""
        return np.concatenate([doc.to_array(attribute) for doc in self.docs])[self._kept]

    def parents(self) -> Array:
        """(places,): each one's head in the parse. Without one, it is its own."""
        heads = self._kept + self.column(HEAD).astype(np.int64)
        places = find(self._kept, heads)
        return np.where(places < 0, np.arange(len(places)), places)

    def written(self, start: int, stop: int) -> tuple[str, ...]:
        """Each word but the last carries its spacing."""
        front = (self.forms[at] + " " * self.spaces[at] for at in range(start, stop - 1))
        return *front, self.forms[stop - 1]

    def cite(self, start: int, stop: int) -> str:
        """The citation form of a term whose head is its last word."""
        if stop - start == 1 and self.forms[start] == self.lemmas[start]:
            return self.forms[start]
        opens = bool(self.tokens.starts[start])
        spelling = Spelling(self.written(start, stop), tuple(self.lemmas[start:stop]), 1, opens)
        return _cite(spelling, self.word_class(stop - 1) or "", self.pack)

    @cached_property
    def plurals(self) -> Array:
        """(places,). Without a morphologizer's word, a form that is not its lemma is a plural."""
        tokens = self.tokens
        spelled = zip(tokens.forms, tokens.lemmas, strict=True)
        is_inflected = np.array([form.lower() != lemma.lower() for form, lemma in spelled], bool)
        keys = self.column(MORPH)
        _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
        shown = (self.docs[self.doc_of[at]][self.token_of[at]] for at in firsts.tolist())
        numbers = np.array(["".join(token.morph.get("Number", None)) for token in shown])[rows]
        return np.where(numbers == "", is_inflected[tokens.ids], numbers == "Plur")

    @cached_property
    def _chars(self) -> Array:
        """(places, 2): each token's first character and its length."""
        tables = [doc.to_array([IDX, LENGTH]) for doc in self.docs]  # type: ignore[list-item]
        return np.concatenate(tables)[self._kept]


@lru_cache(MAX_REMEMBERED)
def _cite(spelling: Spelling, pos: str, pack: Pack) -> str:
    return cite([spelling], pos, pack)

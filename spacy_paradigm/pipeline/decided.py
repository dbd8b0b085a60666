"""Find in running text the pairs that a person has decided, however unlike their words are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..lang.tokens import Tokens
from ..models.corrections import Corrections
from .gate import MAX_DISTANCE


class Mention(NamedTuple):
    """`term` is spelled as in the decision, and fills the tokens from `start` up to `stop`."""

    term: str
    start: int
    stop: int


class DecidedPairs:
    def __init__(self, corrections: Corrections) -> None:
        self.terms, self.partners = corrections.terms, corrections.partners
        self.pack = corrections.pack
        self.beginnings = {key[:size] for key in self.terms for size in range(1, len(key) + 1)}

    def find(self, tokens: Tokens) -> Iterator[tuple[Mention, Mention]]:
        """The two mentions stand in one sentence, and come in its order."""
        if not self.terms:
            return
        sentence = tokens.starts.cumsum()
        recent: list[Mention] = []
        for mention in self._mentions(tokens):
            recent = [
                earlier
                for earlier in recent
                if sentence[earlier.start] == sentence[mention.start]
                and mention.start - earlier.start <= MAX_DISTANCE
            ]
            for earlier in recent:
                if earlier.stop <= mention.start and earlier.term in self.partners[mention.term]:
                    yield earlier, mention
            recent.append(mention)

    def _mentions(self, tokens: Tokens) -> Iterator[Mention]:
        """Spell the terms out token by token, each by its form or by its lemma."""
        fold = self.pack.forms.fold
        pieces = [
            {""} if form == "-" else {fold(form), fold(lemma)}
            for form, lemma in zip(tokens.forms, tokens.lemmas, strict=True)
        ]
        opens = np.array([not self.beginnings.isdisjoint(piece) for piece in pieces], bool)
        for start in np.flatnonzero(opens[tokens.ids]).tolist():
            spelled = {""}
            for place in range(start, min(start + MAX_DISTANCE, len(tokens.ids))):
                piece = pieces[tokens.ids[place]]
                spelled = {text + more for text in spelled for more in piece} & self.beginnings
                if not spelled or (place > start and tokens.starts[place]):
                    break
                if "" not in piece:
                    terms = {term for key in spelled for term in self.terms.get(key, ())}
                    yield from (Mention(term, start, place + 1) for term in sorted(terms))

"""The terms of running text: "credit card" is one, but "hot water" is two."""

from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Part, Text
from ..terms.mentions import MentionFinder
from .passages import Passages


class Term(NamedTuple):
    """The places from `start` up to `stop`. `text` is what the model is asked about."""

    start: int
    stop: int
    text: str
    pos: str | None

    @property
    def head(self) -> int:
        return self.stop - 1


class SentenceTerms:
    """`phrases` are the longest mentions, with all their adjectives."""

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self.text = Text.of(passages.tokens, Part("", "", 0, 0, 0))
        self.sentence_starts = np.flatnonzero(passages.tokens.starts)
        finder = MentionFinder(self.text.types, passages.pack)
        self.phrases = finder.find(self.text.tokens, self.sentence_starts).longest()

    def between(self, start: int, stop: int) -> Term:
        passages = self.passages
        return Term(start, stop, passages.cite(start, stop), passages.word_class(stop - 1))

    def phrase(self, row: int) -> Term:
        return self.between(int(self.phrases.start[row]), int(self.phrases.stop[row]))

    def fixed(self) -> list[Term]:
        """Every term, in order. A phrase's free adjectives are terms of their own."""
        terms = []
        for start, stop in zip(self.phrases.start.tolist(), self.phrases.stop.tolist(), strict=True):
            while start < stop:
                end = start + 1 if self._opens_freely(start, stop) else stop
                terms.append(self.between(start, end))
                start = end
        return terms

    def _opens_freely(self, start: int, stop: int) -> bool:
        """Whether a phrase begins with an adjective that means what it does elsewhere."""
        passages = self.passages
        if stop - start == 1 or passages.pos[start] != "ADJ" or not passages.spaces[start]:
            return False
        in_name = passages.forms[start].istitle() and not passages.tokens.starts[start]
        lexicon = passages.pack.lexicon
        ends = range(start + 2, stop + 1)
        return not in_name and not any(passages.cite(start, end) in lexicon for end in ends)

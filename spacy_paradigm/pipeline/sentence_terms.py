"""The terms of running text: "credit card" is one, but "hot water" is two."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Part, Text
from ..terms.mentions import MentionFinder
from .names import find_names
from .passages import Passages
from .phrases import whole_phrases


class Term(NamedTuple):
    """The places from `start` up to `stop`. `text` is what the model is asked about."""

    start: int
    stop: int
    head: int
    text: str
    pos: str | None


class SentenceTerms:
    """`phrases` are the longest mentions, with all their adjectives, and the names.

    ends_name: (places,).
    """

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self.text = Text.of(passages.tokens, Part("", "", 0, 0, 0))
        self.sentence_starts = np.flatnonzero(passages.tokens.starts)
        finder = MentionFinder(self.text.types, passages.pack)
        names = np.array(find_names(passages), np.int64).reshape(-1, 2)
        mentions = finder.find(self.text.tokens, self.sentence_starts).longest()
        self.phrases = whole_phrases(passages, mentions, names)
        self.ends_name = np.isin(np.arange(len(passages.forms)), names[:, 1] - 1)

    def between(self, start: int, stop: int, *, quick: bool = False) -> Term:
        """With `quick`, a word's lemma stands for its citation form."""
        passages, head = self.passages, self._head(start, stop)
        pos = passages.word_class(head)
        # A name is a noun, whatever its tag.
        if pos != "NOUN" and passages.forms[head].istitle() and not passages.tokens.starts[head]:
            return self.as_noun(Term(start, stop, head, "", pos))
        if quick and stop - start == 1:
            return Term(start, stop, head, passages.lemmas[head], pos)
        is_cited = head == stop - 1
        text = passages.cite(start, stop) if is_cited else "".join(passages.written(start, stop))
        return Term(start, stop, head, text, pos)

    def as_noun(self, term: Term) -> Term:
        """A word that stands where a noun does counts as written: "sports such as running"."""
        if term.pos == "NOUN":
            return term
        return term._replace(text="".join(self.passages.written(term.start, term.stop)), pos="NOUN")

    def phrase(self, row: int) -> Term:
        return self.between(int(self.phrases.start[row]), int(self.phrases.stop[row]))

    def is_cut(self, term: Term) -> bool:
        """Whether it is half a word, as "Ein-" of "Ein- und Ausgang" is."""
        return self.passages.forms[term.stop - 1].endswith("-")

    def fixed(self) -> list[Term]:
        """Every term, in order, and with `quick` texts."""
        bounds = zip(self.phrases.start.tolist(), self.phrases.stop.tolist(), strict=True)
        return [term for start, stop in bounds for term in self._fixed_in(start, stop)]

    def core_start(self, start: int, stop: int) -> int:
        """Where a phrase's free adjectives end."""
        while self._opens_freely(start, stop):
            start += 1
        return start

    def _fixed_in(self, start: int, stop: int) -> list[Term]:
        """A phrase's free adjectives, each a term of its own, and then the rest of it."""
        bounds = pairwise([*range(start, self.core_start(start, stop) + 1), stop])
        return [self.between(*bound, quick=True) for bound in bounds]

    def _opens_freely(self, start: int, stop: int) -> bool:
        """Whether a phrase begins with an adjective that means what it does elsewhere."""
        passages = self.passages
        if stop - start == 1 or passages.pos[start] != "ADJ" or not passages.spaces[start]:
            return False
        is_titled = passages.forms[start].istitle() and not passages.tokens.starts[start]
        if is_titled and passages.forms[start + 1].istitle():
            return False
        ends = range(start + 2, stop + 1)
        return not any(passages.cite(start, end) in passages.pack.lexicon for end in ends)

    def _head(self, start: int, stop: int) -> int:
        """The last word, or the last before the tail of "loss of appetite"."""
        passages = self.passages
        for at in range(start + 1, stop - 1):
            if passages.pos[at] in ("ADP", "DET") and passages.spaces[at - 1]:
                return at - 1
        return stop - 1

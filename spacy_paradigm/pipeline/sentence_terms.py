"""The terms of running text: "credit card" is one, but "hot water" is two."""

from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Part, Text
from ..lang.normalize import word_keys
from ..terms.mentions import MentionFinder, Mentions
from .names import find_names
from .passages import Passages

MAX_ATTACHED = 3
EVERYDAY_WORDS = 10_000
_BETWEEN_ATTACHED = frozenset(["ADP", "DET", "ADJ", "NUM", "NOUN", "PROPN", "VERB"])


class Term(NamedTuple):
    """The places from `start` up to `stop`. `text` is what the model is asked about."""

    start: int
    stop: int
    head: int
    text: str
    pos: str | None


class SentenceTerms:
    """`phrases` are the longest mentions, with all their adjectives, and the names."""

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self.text = Text.of(passages.tokens, Part("", "", 0, 0, 0))
        self.sentence_starts = np.flatnonzero(passages.tokens.starts)
        finder = MentionFinder(self.text.types, passages.pack)
        self.phrases = self._with_names(finder.find(self.text.tokens, self.sentence_starts))

    def between(self, start: int, stop: int) -> Term:
        passages, head = self.passages, self._head(start, stop)
        pos = passages.word_class(head)
        # A name is a noun, whatever its tag.
        if pos != "NOUN" and passages.forms[head].istitle() and not passages.tokens.starts[head]:
            return self.as_noun(Term(start, stop, head, "", pos))
        is_cited = head == stop - 1
        text = passages.cite(start, stop) if is_cited else "".join(passages.written(start, stop))
        return Term(start, stop, head, text, pos)

    def as_noun(self, term: Term) -> Term:
        """A word that stands where a noun does counts as written: "sports such as running"."""
        if term.pos == "NOUN":
            return term
        return term._replace(text="".join(self.passages.written(term.start, term.stop)), pos="NOUN")

    def phrase(self, row: int, last_row: int | None = None) -> Term:
        stop = self.phrases.stop[row if last_row is None else last_row]
        return self.between(int(self.phrases.start[row]), int(stop))

    def plural_before(self, row: int) -> Term | None:
        """The nearest plural noun to which a phrase may be attached."""
        passages, start = self.passages, int(self.phrases.start[row])
        for earlier in map(self.phrase, reversed(range(max(0, row - MAX_ATTACHED), row))):
            gap = slice(earlier.stop, start)
            if not _BETWEEN_ATTACHED.issuperset(passages.pos[gap]):
                break
            if earlier.pos == "NOUN" and passages.is_plural(earlier.head):
                return None if passages.tokens.starts[earlier.stop : start + 1].any() else earlier
        return None

    def is_name(self, term: Term) -> bool:
        passages = self.passages
        return passages.pos[term.head] == "PROPN" and not passages.is_plural(term.head)

    def is_possessor(self, term: Term) -> bool:
        following = self.passages.forms[term.stop : term.stop + 1]
        return any(
            form in self.passages.pack.phrases.possessives and form[1:] for form in following
        )

    def follows_preposition(self, term: Term) -> bool:
        before = self.passages.pos[max(0, term.start - 2) : term.start]
        return before[-1:] == ["ADP"] or before == ["ADP", "DET"]

    def is_everyday(self, term: Term) -> bool:
        return 0 <= self.passages.pack.vectors.row(term.text) < EVERYDAY_WORDS

    def fixed(self) -> list[Term]:
        """Every term, in order."""
        bounds = zip(self.phrases.start.tolist(), self.phrases.stop.tolist(), strict=True)
        return [term for start, stop in bounds for term in self.fixed_in(start, stop)]

    def fixed_in(self, start: int, stop: int) -> list[Term]:
        """A phrase's free adjectives, each a term of its own, and then the rest of it."""
        core = start
        while self._opens_freely(core, stop):
            core += 1
        return [*(self.between(at, at + 1) for at in range(start, core)), self.between(core, stop)]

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

    def _with_names(self, mentions: Mentions) -> Mentions:
        """The longest mentions, once each name is one, together with those that it overlaps."""
        mentions = mentions.longest()
        names = np.array(find_names(self.passages), np.int64).reshape(-1, 2)
        start, stop = np.append(mentions.start, names[:, 0]), np.append(mentions.stop, names[:, 1])
        order = start.argsort(kind="stable")
        reach = np.maximum.accumulate(stop[order])
        firsts = np.flatnonzero(start[order] >= np.append(0, reach)[:-1])
        start, stop = start[order][firsts], reach[np.append(firsts, len(order))[1:] - 1]
        is_name = np.isin(np.arange(len(start)), start.searchsorted(names[:, 0], "right") - 1)
        keys = np.zeros(len(start), np.uint64)
        keys[~is_name] = mentions.key[order[firsts][~is_name]]
        # A key without class bits is a noun's.
        bounds = zip(start[is_name].tolist(), stop[is_name].tolist(), strict=True)
        keys[is_name] = word_keys("".join(self.passages.lemmas[a:b]) for a, b in bounds)
        return Mentions(start, stop, keys, stop - start, np.ones(len(start), bool))

"""The terms of running text: "credit card" is one, but "hot water" is two."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Part, Text
from ..evidence.statements import mention_tags
from ..terms.mentions import NOUN, MentionFinder
from ..util.arrays import Array
from .names import QUOTES, find_names
from .passages import Passages
from .phrases import ends_attribute, follows_participle, likely_classes, whole_phrases

MAX_ATTACHED = 4
EVERYDAY_WORDS = 10_000
_BETWEEN_ATTACHED = frozenset(
    ["ADP", "DET", "ADJ", "NUM", "NOUN", "PROPN", "VERB", "ADV", "PRON", "AUX"]
)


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
        names = np.array(find_names(passages), np.int64).reshape(-1, 2)
        mentions = finder.find(self.text.tokens, self.sentence_starts).longest()
        self.phrases = whole_phrases(passages, mentions, names)
        self._classes = likely_classes(passages, self.phrases)
        self._ends_name = np.isin(np.arange(len(passages.forms) + 1), names[:, 1])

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

    def stated(self, row: int, last_row: int, is_item: bool = False) -> Term:
        """A term of a statement, with its tail. An item keeps the participle of "dried fruit"."""
        start, stop = int(self.phrases.start[row]), int(self.phrases.stop[last_row])
        start -= is_item and follows_participle(self.passages, start)
        start += ends_attribute(self.passages, start, int(self.phrases.stop[row]))
        term = self.between(start, stop)
        return self.as_noun(term) if self._classes[row] == NOUN else term

    def tags(self) -> Array:
        """What each phrase is to the wordings."""
        is_plural = self.passages.plurals[self.phrases.stop - 1]
        return mention_tags(self._classes, is_plural, self._ends_name[self.phrases.stop])

    def owners(self, row: int) -> Iterator[Term]:
        """The earlier nouns to which a phrase may be attached, the nearest first."""
        passages, start = self.passages, int(self.phrases.start[row])
        for earlier in reversed(range(max(0, row - MAX_ATTACHED), row)):
            stop = int(self.phrases.stop[earlier])
            is_joined = _BETWEEN_ATTACHED.issuperset(passages.pos[stop:start])
            if not is_joined or passages.tokens.starts[stop : start + 1].any():
                break
            if self._classes[earlier] == NOUN and self._is_followed_by_attribute(stop):
                yield self.phrase(earlier)

    def _is_followed_by_attribute(self, stop: int) -> bool:
        pos, form = self.passages.pos[stop], self.passages.forms[stop]
        endings = tuple(self.passages.pack.phrases.participle_endings)
        return pos in ("ADP", "DET", "PRON") or pos == "VERB" and form.endswith(endings)

    def is_name(self, term: Term) -> bool:
        return bool(self._ends_name[term.head + 1]) and not self.passages.is_plural(term.head)

    def is_possessor(self, term: Term) -> bool:
        following = self.passages.forms[term.stop : term.stop + 1]
        return any(
            form in self.passages.pack.phrases.possessives and form[1:] for form in following
        )

    def follows_preposition(self, term: Term) -> bool:
        before = self.passages.pos[max(0, term.start - 2) : term.start]
        return before[-1:] == ["ADP"] or before == ["ADP", "DET"]

    def is_fronted(self, term: Term) -> bool:
        """Whether a term ends a phrase that leads up to the subject: "In Spain, a siesta is"."""
        opening = self.sentence_starts[self.sentence_starts.searchsorted(term.start, "right") - 1]
        pos, forms = self.passages.pos, self.passages.forms
        is_leading = pos[opening] in ("ADP", "VERB", "SCONJ") and forms[term.stop] == ","
        has_verb = not {"VERB", "AUX"}.isdisjoint(pos[opening + 1 : term.start])
        return is_leading and not has_verb and "," not in forms[opening : term.start]

    def is_definite(self, term: Term) -> bool:
        """Whether it stands for one thing, as "the company" does, and not for its kind."""
        passages, before = self.passages, term.start - 1
        if passages.tokens.starts[term.start] or passages.pos[before] not in ("DET", "PRON", "ADJ"):
            return False
        return passages.forms[before].lower() not in passages.pack.statements.get("indefinite", ())

    def is_quoted(self, term: Term) -> bool:
        return term.start > 0 and self.passages.forms[term.start - 1] in QUOTES

    def is_foreign(self, term: Term) -> bool:
        """Whether its head is a word, and one that the language lacks."""
        form, vectors = self.passages.forms[term.head], self.passages.pack.vectors
        spellings = form, self.passages.lemmas[term.head]
        return form[0].isalpha() and not form.isupper() and max(map(vectors.row, spellings)) < 0

    def is_everyday(self, term: Term) -> bool:
        return 0 <= self.passages.pack.vectors.row(term.text) < EVERYDAY_WORDS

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

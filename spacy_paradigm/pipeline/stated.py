"""Turn a sentence's statements into candidates, one for each way to read them."""

from collections.abc import Iterator

import numpy as np

from ..evidence.statements import Statement, StatementFinder, mention_tags
from ..terms.mentions import NOUN
from ..util.arrays import Array
from .candidate import Candidate
from .doubts import RULED_OUT, Doubter
from .phrases import ends_attribute, follows_participle, likely_classes
from .sentence_terms import SentenceTerms, Term

MAX_ASIDE_TOKENS = 25
MAX_PHRASES_BACK = 4
_WITHIN_CLAUSE = frozenset(
    ["ADP", "DET", "ADJ", "NUM", "NOUN", "PROPN", "VERB", "ADV", "PRON", "AUX"]
)


class StatementReader:
    def __init__(self, terms: SentenceTerms) -> None:
        self.terms, self.passages, self.phrases = terms, terms.passages, terms.phrases
        self._classes = likely_classes(self.passages, self.phrases)

    def candidates(self) -> Iterator[Candidate]:
        doubter = Doubter(self.terms)
        for said in self._statements():
            x = self._term(said.x, said.x_last, is_item=said.reason == "example")
            y = self._term(said.y, said.y_last)
            stated = Candidate(x, y, said.label, said.reason, said.doubts, (said.y, said.reason))
            stated = doubter.doubted(stated)
            readings = self._readings(stated, said) if said.label == "hypernym" else [stated]
            yield from (reading for reading in readings if reading.doubts < RULED_OUT)

    def _statements(self) -> Iterator[Statement]:
        text, stops = self.terms.text, self.phrases.stop
        finder = StatementFinder(text.types, self.passages.pack, loose=True)
        is_plural, is_name = self.passages.plurals[stops - 1], self.terms.ends_name[stops - 1]
        tags = mention_tags(self._classes, is_plural, is_name)
        found = finder.find(text.tokens, self._breaks(), self.phrases, tags)
        # Anything at all can stand on both sides of "and".
        return (said for said in found if said.reason != "list")

    def _breaks(self) -> Array:
        """The sentence starts, less those that parsers put after a colon or within brackets."""
        passages, starts = self.passages, self.terms.sentence_starts

        def nearest_bracket(place: int, steps: range) -> str:
            forms = (passages.beside(place, step).form for step in steps)
            return next((form for form in forms if form in ("(", ")", "")), "")

        def is_false(start: int) -> bool:
            return passages.beside(start, -1).form == ":" or (
                nearest_bracket(start, range(-1, -MAX_ASIDE_TOKENS, -1)) == "("
                and nearest_bracket(start, range(MAX_ASIDE_TOKENS)) == ")"
            )

        return starts[np.array([not is_false(start) for start in starts.tolist()], bool)]

    def _term(self, row: int, last_row: int, is_item: bool = False) -> Term:
        """With its tail. An item keeps the participle of "dried fruit"."""
        start, stop = int(self.phrases.start[row]), int(self.phrases.stop[last_row])
        start -= is_item and follows_participle(self.passages, start)
        start += ends_attribute(self.passages, start, int(self.phrases.stop[row]))
        term = self.terms.between(start, stop)
        return self.terms.as_noun(term) if self._classes[row] == NOUN else term

    def _readings(self, stated: Candidate, said: Statement) -> Iterator[Candidate]:
        for general, doubts in self._general_terms(said, stated):
            # The model may know what a "robust wine" is only as a wine.
            stop = general.head + 1
            if (core := self.terms.core_start(general.start, stop)) != general.start:
                general = general._replace(text=self.terms.between(core, stop).text)
            general = self._with_complement(general, stated.x)
            yield stated._replace(y=general, doubts=doubts)

    def _general_terms(self, said: Statement, stated: Candidate) -> Iterator[tuple[Term, int]]:
        """Each noun that may be meant, with its doubts.

        In "buildings in this style, such as", the examples are buildings, by their number.
        """
        passages, is_name, x, y = self.passages, self.terms.is_name, stated.x, stated.y
        is_predicated = "AUX" in passages.pos[y.stop : x.start] and not passages.plurals[y.head]
        if x < y or is_predicated:
            yield y, stated.doubts + is_name(y)
            return
        wants_plural = said.reason == "example" or passages.plurals[x.head]
        disagrees = bool(wants_plural and not passages.plurals[y.head])
        yield y, stated.doubts + (disagrees or is_name(y) or passages.pos[y.head] == "ADJ")
        # Examples that follow a comma may belong to any plural of the clause.
        is_detached = disagrees and "," in passages.forms[y.stop : x.start]
        for owner in self._nouns_before(said.y):
            if passages.plurals[owner.head] != wants_plural or is_name(owner):
                continue
            if self._has_attribute(owner):
                yield owner, stated.doubts + (not disagrees)
            elif is_detached:
                yield owner, max(stated.doubts, 1)

    def _nouns_before(self, row: int) -> Iterator[Term]:
        """Those of a phrase's clause, the nearest first."""
        passages, start = self.passages, int(self.phrases.start[row])
        for earlier in reversed(range(max(0, row - MAX_PHRASES_BACK), row)):
            stop = int(self.phrases.stop[earlier])
            is_joined = _WITHIN_CLAUSE.issuperset(passages.pos[stop:start])
            if not is_joined or passages.tokens.starts[stop : start + 1].any():
                break
            if self._classes[earlier] == NOUN:
                yield self.terms.phrase(earlier)

    def _has_attribute(self, noun: Term) -> bool:
        """Whether a preposition, genitive, relative clause or participle follows it."""
        form, pos = self.passages.beside(noun.stop, 0)
        is_participle = form.endswith(tuple(self.passages.pack.phrases.participle_endings))
        return pos in ("ADP", "DET", "PRON", "PROPN") or pos == "VERB" and is_participle

    def _with_complement(self, general: Term, specific: Term) -> Term:
        """All of "heads of state", though the model is asked about heads."""
        passages, start = self.passages, general.stop + 1
        is_joined = passages.beside(general.stop - 1, 1).form in passages.pack.phrases.joining
        if not is_joined or start == specific.start or not passages.beside(general.stop, 1).form:
            return general
        row = int(self.phrases.start.searchsorted(start))
        if self.phrases.start[row : row + 1].tolist() != [start] or self._classes[row] != NOUN:
            return general
        complement = self.terms.phrase(row)
        is_whole = not self.terms.is_possessor(complement)
        return general._replace(stop=complement.stop) if is_whole else general

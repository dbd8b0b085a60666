"""The pairs of a sentence's terms that are worth classifying, and what it says about each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from ..evidence.statements import Statement, StatementFinder
from ..models.classifier import Classifier
from ..pairs.pair import Pair
from ..terms.abbreviations import AbbreviationFinder
from .decided import DecidedPairs
from .gate import find_pairs
from .passages import Passages
from .sentence_terms import SentenceTerms, Term

ABBREVIATION, SIBLINGS, ATTACHED = "abbreviation", "siblings", "attached"
MAX_DOUBTS = 2


class Candidate(NamedTuple):
    """`stated` is what the sentence says that y is to x, and `reason` the kind of its wording."""

    x: Term
    y: Term
    stated: str | None = None
    reason: str = ""
    doubts: int = 0

    @property
    def heads(self) -> tuple[int, int]:
        return min(self.x.head, self.y.head), max(self.x.head, self.y.head)

    @property
    def is_settled(self) -> bool:
        """Whether the wording leaves room for no other relation."""
        return self.reason in (ABBREVIATION, "example", "part") and not self.doubts

    def places(self) -> Iterator[tuple[int, int]]:
        """Each word of the one term with each of the other, in the order of the text."""
        first, second = sorted([self.x, self.y])
        return product(range(first.start, first.stop), range(second.start, second.stop))

    @property
    def pair(self) -> Pair:
        return Pair(self.x.text, self.y.text, pos=self.x.pos if self.x.pos == self.y.pos else None)


class CandidateFinder:
    def __init__(self, classifier: Classifier) -> None:
        self.pack, self.has_corpus = classifier.pack, bool(classifier.index.n_tokens)
        self.abbreviations = AbbreviationFinder(self.pack)
        self.decided = DecidedPairs(classifier.corrections)

    def find(self, passages: Passages) -> list[Candidate]:
        """Two heads may have several candidates, of which the weightiest comes first."""
        terms = SentenceTerms(passages)
        alike = find_pairs(terms.fixed(), passages, self.has_corpus)
        stated = [*self._abbreviated(terms), *self._stated(terms)]
        settled = {candidate.heads for candidate in stated if candidate.is_settled}
        unstated = (Candidate(x, y, reason=_link(x, y, passages)) for x, y in alike)
        return [*self._decided(terms), *stated, *(c for c in unstated if c.heads not in settled)]

    def _decided(self, terms: SentenceTerms) -> Iterator[Candidate]:
        for mentions in self.decided.find(terms.passages.tokens):
            x, y = (terms.between(m.start, m.stop)._replace(text=m.term) for m in mentions)
            yield Candidate(x, y)

    def _abbreviated(self, terms: SentenceTerms) -> Iterator[Candidate]:
        passages = terms.passages
        for start, stop in pairwise([*terms.sentence_starts.tolist(), len(passages.forms)]):
            words, spaces = passages.forms[start:stop], passages.spaces[start:stop]
            for defined in self.abbreviations.find(words, spaces):
                x, y = (terms.between(start + form.start, start + form.stop) for form in defined)
                yield Candidate(x, y, "synonym", ABBREVIATION)

    def _stated(self, terms: SentenceTerms) -> Iterator[Candidate]:
        finder = StatementFinder(terms.text.types, self.pack, loose=True)
        examples: dict[int, list[Term]] = defaultdict(list)
        for said in finder.find(terms.text.tokens, terms.sentence_starts, terms.phrases):
            # Anything at all can stand on both sides of "and".
            if said.reason == "list":
                continue
            x = terms.phrase(said.x, max(said.x, said.tail))
            if said.label == "hypernym":
                x = terms.as_noun(x)
            for y, doubts in _readings(said, x, terms):
                if doubts <= MAX_DOUBTS:
                    yield Candidate(x, y, said.label, said.reason, doubts)
            if said.reason == "example":
                examples[said.y].append(x)
        for items in examples.values():
            yield from (Candidate(x, y, "cohyponym", SIBLINGS) for x, y in pairwise(items))


def _link(x: Term, y: Term, passages: Passages) -> str:
    return ATTACHED if passages.pos[x.stop : y.start] in (["ADP"], ["ADP", "DET"]) else ""


def _readings(said: Statement, x: Term, terms: SentenceTerms) -> Iterator[tuple[Term, int]]:
    """What a statement's y may be, and how many doubts there are about each."""
    passages, y = terms.passages, terms.phrase(said.y)
    first, second = sorted([x, y])
    doubts = int(said.loose)
    if terms.is_possessor(second):
        return
    # In "a play for the radio is called", it is not the radio that is.
    if terms.follows_preposition(first) and passages.pos[first.stop] == "AUX":
        doubts += 2 * (said.reason in ("alias", "naming"))
    if said.label != "hypernym":
        yield y, doubts
        return
    wants_plural = (
        said.reason == "example" or said.reason == "naming" and passages.is_plural(x.head)
    )
    if wants_plural and said.y < said.x and not passages.is_plural(y.head):
        doubts += 1
        # In "buildings in this style, such as", the examples are buildings.
        if owner := terms.plural_before(said.y):
            yield owner, doubts
    # "The company is a contractor" defines nothing, but names and rare words are introduced so.
    if said.reason == "definition":
        doubts = 0 if terms.is_name(x) else doubts + terms.is_everyday(x)
    doubts += terms.is_name(y)
    yield y, doubts
    # The model may know what a "robust wine" is only as a wine.
    if (core := terms.fixed_in(y.start, y.stop)[-1]) != y:
        yield y._replace(text=core.text), doubts

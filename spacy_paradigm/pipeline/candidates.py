"""The pairs of a sentence's terms that are worth classifying, and what it says about each."""

from collections.abc import Iterator
from itertools import pairwise

from ..lang.pack import Pack
from ..models.classifier import Classifier
from ..terms.abbreviations import AbbreviationFinder
from .candidate import ATTACHED, Candidate
from .decided import DecidedPairs
from .gate import find_pairs
from .passages import Passages
from .reader import Reader
from .sentence_terms import SentenceTerms, Term
from .stated import find_stated

ABBREVIATION_ODDS = 10_000


class CandidateFinder:
    def __init__(self, classifier: Classifier) -> None:
        self.pack, self.has_corpus = classifier.pack, bool(classifier.index.n_tokens)
        self.abbreviations = AbbreviationFinder(self.pack)
        self.decided = DecidedPairs(classifier.corrections)
        self.reader = Reader(self.pack.reader) if self.pack.reader else None
        # The reader knows the shipped vectors, and not those that a user has put in their place.
        self.vectors = Pack(self.pack.lang, self.pack.files).vectors

    def find(self, passages: Passages) -> list[Candidate]:
        """Two heads may have several candidates, of which the weightiest comes first."""
        terms = SentenceTerms(passages)
        whole = [term for term in terms.fixed() if not terms.is_cut(term)]
        alike = (
            [terms.between(term.start, term.stop) for term in pair]
            for pair in find_pairs(whole, passages, self.has_corpus)
        )
        read = find_stated(terms, self.reader, self.vectors) if self.reader else ()
        stated = sorted([*self._abbreviated(terms), *read], key=lambda found: -found.odds)
        unstated = (Candidate(x, y, reason=_link(x, y, passages)) for x, y in alike)
        return [*self._decided(terms), *stated, *unstated]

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
                yield Candidate(x, y, "synonym", odds=ABBREVIATION_ODDS)


def _link(x: Term, y: Term, passages: Passages) -> str:
    return ATTACHED if passages.pos[x.stop : y.start] in (["ADP"], ["DET"], ["ADP", "DET"]) else ""

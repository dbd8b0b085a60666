"""What the component can be asked. None of it changes the component."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language

from ..errors import ParadigmError, warn
from ..evaluation.telling import MAX_P, MIN_PAIRS, Telling, telling_patterns
from ..evidence.batch import Evidence
from ..evidence.concordance import Line, concordance
from ..evidence.matches import Matches
from ..evidence.occurrences import Occurrence
from ..evidence.search import search
from ..models.classifier import Classifier
from ..pairs.columns import ColumnNames
from ..pairs.files import read_terms
from ..pairs.pair import Prediction, read_class
from ..terms.extraction import find_terms
from ..terms.term import Term
from ..thesaurus.discover import MIN_SCORE, discover
from ..thesaurus.explain import Explanation, explain
from ..thesaurus.related import related
from .given_pairs import PairSource, labelled_pairs, unlabelled_pairs
from .words import Word, read_word


class Queries:
    """A thin shell over the classifier, which takes words, Tokens and Spans."""

    nlp: Language
    classifier: Classifier

    def evidence(self, x: Word, y: Word, *, pos: str | None = None) -> Evidence:
        return self.evidence_pairs([(x, y)], pos=pos)[0]

    def evidence_pairs(
        self,
        pairs: PairSource,
        *,
        pos: str | None = None,
        encoding: str = "utf-8",
        columns: ColumnNames = None,
    ) -> list[Evidence]:
        return self.classifier.evidence(unlabelled_pairs(pairs, pos, encoding, columns))

    def concordance(
        self,
        x: Word,
        y: Word,
        *,
        pattern: str | None = None,
        marker: str | None = None,
        pos: str | None = None,
    ) -> list[Line]:
        """Every meeting of two words, or only those with a pattern or a marker."""
        batch = self.classifier.corpus_batch(unlabelled_pairs([(x, y)], pos))
        return list(concordance(batch, self.nlp.make_doc, pattern, marker))

    def search(self, pattern: str, *, terms: bool | None = None) -> Matches:
        """The pairs that fill a pattern such as "neither X nor Y", the commonest first.

        X and Y are whole terms or single words. By default they are words only for a pattern as
        common as "X and Y".
        """
        index, pack = self.classifier.corpus(), self.classifier.pack
        return search(index, pack, self.nlp.make_doc, pattern, terms)

    def patterns(
        self,
        pairs: PairSource,
        *,
        min_pairs: int = MIN_PAIRS,
        max_p: float = MAX_P,
        n: int | None = None,
        encoding: str = "utf-8",
        columns: ColumnNames = None,
    ) -> list[Telling]:
        """The patterns and markers that tell each label of a pair file or of (x, y, label) rows."""
        batch = self.classifier.corpus_batch(labelled_pairs(pairs, encoding, columns))
        found = telling_patterns(batch, min_pairs=min_pairs, max_p=max_p, n=n)
        if not found:
            warn(
                f"No pattern or marker stands in {min_pairs} pairs of one label with p up to "
                f"{max_p}. Give more pairs or text, lower min_pairs or raise max_p."
            )
        return found

    def classify(self, x: Word, y: Word, *, pos: str | None = None) -> Prediction:
        return self.classify_pairs([(x, y)], pos=pos)[0]

    def classify_pairs(
        self,
        pairs: PairSource,
        *,
        pos: str | None = None,
        encoding: str = "utf-8",
        columns: ColumnNames = None,
    ) -> list[Prediction]:
        return self.classifier.classify(unlabelled_pairs(pairs, pos, encoding, columns))

    def explain(self, x: Word, y: Word, *, pos: str | None = None) -> Explanation:
        return explain(self.classifier, unlabelled_pairs([(x, y)], pos)[0])

    def related(
        self, word: Word, relation: str = "synonym", n: int = 10, *, pos: str | None = None
    ) -> list[Prediction]:
        term, own_class = read_word(word)
        return related(self.classifier, term, relation, n, read_class(pos or own_class))

    def terms(self, n: int | None = None, *, min_count: int | None = None) -> list[Term]:
        """The corpus's terms, first those that set it apart from general language."""
        if n is not None and n < 0:
            raise ParadigmError(f"n is a number of terms, so it cannot be {n}.")
        return find_terms(
            self.classifier.corpus(), self.classifier.pack, min_count=min_count, limit=n
        )

    def discover(
        self,
        terms: str | Path | Iterable[Word] | None = None,
        *,
        min_score: float = MIN_SCORE,
        workers: int = 1,
        encoding: str = "utf-8",
    ) -> list[tuple[Prediction, Occurrence]]:
        if isinstance(terms, str | Path):
            terms = read_terms(Path(terms), encoding)
        listed = None if terms is None else [read_word(term)[0] for term in terms]
        rows = discover(self.classifier, listed, min_score, workers) if listed != [] else []
        related = (row for row in rows if row.prediction.label != "unrelated")
        return [(row.prediction, row.sentences[0]) for row in related if row.sentences]

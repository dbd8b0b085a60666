"""Draft a thesaurus of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ..models.adapted import AdaptedStarter
from ..models.classifier import Classifier
from ..pairs.pair import GENERAL_FIRST, LABELS, Prediction
from ..util.forks import map_forked
from .calibration import calibrated
from .candidates import DIRECTED, Candidate, find_candidates
from .decisions import keep_decisions
from .draft import DraftRow
from .harvest import Place
from .ranking import Judged, ranked
from .vocabulary import Vocabulary, corpus_vocabulary, listed_vocabulary

MIN_SCORE = 0.6
# About the share of defined abbreviations and of respellings that are right.
SETTLED_SCORE = 0.95


def discover(
    classifier: Classifier,
    terms: Sequence[str] | None = None,
    min_score: float = MIN_SCORE,
    workers: int = 1,
) -> list[DraftRow]:
    """Related pairs, the most useful first, each with its sentences. The general term is y."""
    vocabulary = vocabulary_of(classifier, terms)
    sift = terms is None and _uses_starter(classifier)
    candidates = find_candidates(classifier.index, vocabulary, sift=sift)
    # A user's own model may hold threads or a GPU, which a fork would not have.
    judged = judge(classifier, candidates, workers if _uses_starter(classifier) else 1)
    kept = [row for row in judged if _relatedness(row[1]) >= min_score]
    return keep_decisions(classifier, list(_rows(ranked(kept), vocabulary)))


def vocabulary_of(classifier: Classifier, terms: Sequence[str] | None = None) -> Vocabulary:
    index, pack = classifier.corpus(), classifier.pack
    if terms is not None:
        return listed_vocabulary(index, pack, terms)
    # The wordings state only our own relations, and only in a language that has them.
    has_own_labels = not set(classifier.model.labels) <= set(LABELS)
    return corpus_vocabulary(index, pack, meetings=has_own_labels or not pack.statements)


def judge(
    classifier: Classifier, candidates: Sequence[Candidate], workers: int = 1
) -> list[Judged]:
    """The candidates of which something is known, with the general term or the whole second."""
    rows = classified(classifier, candidates, workers)
    settled = [(candidate, _settled(p)) for candidate, p in rows if candidate.is_settled]
    rows = [(candidate, p) for candidate, p in rows if p.label and not candidate.is_settled]
    state = classifier.pack.calibration
    if rows and state and classifier.pack.encoder and _uses_starter(classifier):
        candidates, predictions = zip(*rows, strict=True)
        adjusted = calibrated(state, candidates, predictions, classifier.pack)
        rows = list(zip(candidates, adjusted, strict=True))
    return settled + [_swapped(row) if row[1].label in GENERAL_FIRST else row for row in rows]


def classified(
    classifier: Classifier, candidates: Sequence[Candidate], workers: int = 1
) -> list[Judged]:
    """The model's own answers. A pair that its reason gives no order gets the likelier one."""
    pairs = [candidate.pair for candidate in candidates]
    rows = list(zip(candidates, map_forked(classifier.classify, pairs, workers), strict=True))
    labels = set(classifier.model.labels)
    if "hyponym" in labels and labels <= set(LABELS):
        return [_swapped(row) if _is_backwards(*row) else row for row in rows]
    # Such a model finds a hypernym, or a relation of the user's own, in one order only.
    turned = [candidate.swapped() for candidate in candidates]
    reverses = zip(turned, classifier.classify([pair.swapped() for pair in pairs]), strict=True)
    both = zip(rows, reverses, strict=True)
    return [max(orders, key=lambda row: _relatedness(row[1])) for orders in both]


def _uses_starter(classifier: Classifier) -> bool:
    """A pipeline may carry an earlier starter, which has fewer labels."""
    is_starter = classifier.fitted is None or isinstance(classifier.fitted, AdaptedStarter)
    return is_starter and set(LABELS) <= set(classifier.model.labels)


def _is_backwards(candidate: Candidate, prediction: Prediction) -> bool:
    if candidate.is_settled or not candidate.grounds.keys().isdisjoint(DIRECTED):
        return False
    backwards, forwards = (
        sum(p.scores.get(label, 0) for label in GENERAL_FIRST)
        for p in (prediction, prediction.swapped())
    )
    return backwards > forwards


def _swapped(row: Judged) -> Judged:
    return row[0].swapped(), row[1].swapped()


def _settled(prediction: Prediction) -> Prediction:
    scores = dict.fromkeys(prediction.scores, 0.0)
    scores |= {"synonym": SETTLED_SCORE, "unrelated": 1 - SETTLED_SCORE}
    return replace(
        prediction, label="synonym", score=SETTLED_SCORE, scores=scores, sources=("form",)
    )


def _relatedness(prediction: Prediction) -> float:
    return -1 if prediction.label in (None, "unrelated") else prediction.score


def _rows(judged: Sequence[Judged], vocabulary: Vocabulary) -> Iterator[DraftRow]:
    # A term's example stands in many rows.
    sentence_at, examples = cache(Place.sentence), vocabulary.found.examples
    for candidate, prediction in judged:
        x, y = candidate.x, candidate.y
        places = [candidate.place] if candidate.place else [examples[t.key].place for t in (x, y)]
        sentences = [sentence_at(place) for place in dict.fromkeys(places)]
        yield DraftRow(prediction, candidate.reason, sentences, x.variants, y.variants)

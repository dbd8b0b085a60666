"""Find the confidently related terms within the sentences of Docs."""

from collections.abc import Sequence
from itertools import compress

from spacy.tokens import Doc

from ..models.classifier import Classifier
from ..pairs.pair import INVERSE, Pair, Prediction
from .candidate import Candidate
from .candidates import CandidateFinder
from .extensions import Relation
from .passages import Passages
from .verdicts import Verdict, judge, speaks_for_itself

MAX_CACHED = 50_000


class Annotator:
    """Remembers the answer for each pair, so it belongs to one state of the classifier."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._finder = CandidateFinder(classifier)
        self._answers: dict[Pair, Prediction] = {}

    def find(self, docs: Sequence[Doc], min_score: float) -> list[list[Relation]]:
        passages = Passages(docs, self.classifier.pack)
        candidates = self._finder.find(passages) if passages.forms else []
        chosen: dict[tuple[int, int], tuple[Candidate, Verdict]] = {}
        covered: set[tuple[int, int]] = set()
        for candidate, verdict in zip(candidates, self._judge(candidates), strict=True):
            is_sure = verdict.is_decided or verdict.label is not None and verdict.score >= min_score
            if is_sure and candidate.heads not in covered:
                chosen[candidate.heads] = candidate, verdict
                covered.update(candidate.places())
        found: list[list[Relation]] = [[] for _ in docs]
        for (place, _), (candidate, verdict) in sorted(chosen.items()):
            if verdict.label != "unrelated":
                found[passages.doc_of[place]].append(_relation(passages, candidate, verdict))
        return found

    def _judge(self, candidates: list[Candidate]) -> list[Verdict]:
        labels = self.classifier.labels
        sure = [candidate for candidate in candidates if speaks_for_itself(candidate, labels)]
        are_decided = self.classifier.are_decided([candidate.pair for candidate in sure])
        unasked = set(sure).difference(compress(sure, are_decided))
        asked = [candidate for candidate in candidates if candidate not in unasked]
        predictions = dict(zip(asked, self._classify(asked), strict=True))
        return [judge(candidate, predictions.get(candidate), labels) for candidate in candidates]

    def _classify(self, candidates: list[Candidate]) -> list[Prediction]:
        if len(self._answers) > MAX_CACHED:
            self._answers = {}
        answers, pairs = self._answers, [candidate.pair for candidate in candidates]
        new = [pair for pair in dict.fromkeys(pairs) if pair not in answers]
        answers.update(zip(new, self.classifier.classify(new), strict=True))
        return [answers[pair] for pair in pairs]


def _relation(passages: Passages, candidate: Candidate, verdict: Verdict) -> Relation:
    x, y, label = candidate.x, candidate.y, str(verdict.label)
    if x.head > y.head:
        x, y, label = y, x, INVERSE.get(label, label)
    gap = slice(x.stop, y.start)
    tokens = passages.tokens
    between = [(tokens.forms[row], tokens.lemmas[row], tokens.pos[row]) for row in tokens.ids[gap]]
    return {
        "x": int(passages.token_of[x.head]),
        "y": int(passages.token_of[y.head]),
        "x_chars": passages.chars(x.start, x.stop),
        "y_chars": passages.chars(y.start, y.stop),
        "label": label,
        "score": round(verdict.score, 4),
        "pattern": " ".join(["X", *passages.lemmas[gap], "Y"]),
        "markers": [f"X {marker} Y" for marker in passages.pack.markers.among(between)],
    }

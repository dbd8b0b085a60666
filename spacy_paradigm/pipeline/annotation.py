"""Find the confidently related terms within the sentences of Docs."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..models.classifier import Classifier
from ..models.corrections import CORRECTION
from ..pairs.pair import INVERSE, Pair, Prediction
from .candidates import ABBREVIATION, ATTACHED, SIBLINGS, Candidate, CandidateFinder
from .extensions import Relation
from .passages import Passages

MAX_CACHED = 50_000
# By how much each kind of wording multiplies the odds that the model gives its label.
LIFTS = {
    ABBREVIATION: 10_000,
    "alias": 300,
    "example": 300,
    "definition": 300,
    "naming": 100,
    "part": 50,
    "bracket": 10,
    "contrast": 3,
    SIBLINGS: 10,
}
# Each doubt about a statement divides its lift by this.
DOUBT = 10
# The model cannot rule out what a sentence states, since it does not see the words' senses.
MIN_BELIEF = 0.01
# What is believed of a pair of which the model knows nothing.
OPEN_BELIEF = 0.2
# Such terms stand in for each other, so no preposition joins them: "season with salt".
_SUBSTITUTES = ("synonym", "hypernym", "hyponym")


class Verdict(NamedTuple):
    label: str | None
    score: float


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
        for candidate, prediction in zip(candidates, self._classify(candidates), strict=True):
            verdict = self._judge(candidate, prediction)
            is_related = verdict.label not in (None, "unrelated")
            is_sure = CORRECTION in prediction.sources or (
                is_related and verdict.score >= min_score
            )
            if is_sure and candidate.heads not in covered:
                chosen[candidate.heads] = candidate, verdict
                covered.update(candidate.places())
        found: list[list[Relation]] = [[] for _ in docs]
        for (place, _), (candidate, verdict) in sorted(chosen.items()):
            if verdict.label != "unrelated":
                found[passages.doc_of[place]].append(_relation(passages, candidate, verdict))
        return found

    def _classify(self, candidates: list[Candidate]) -> list[Prediction]:
        if len(self._answers) > MAX_CACHED:
            self._answers = {}
        answers, pairs = self._answers, [candidate.pair for candidate in candidates]
        new = [pair for pair in dict.fromkeys(pairs) if pair not in answers]
        answers.update(zip(new, self.classifier.classify(new), strict=True))
        return [answers[pair] for pair in pairs]

    def _judge(self, candidate: Candidate, prediction: Prediction) -> Verdict:
        """Weigh the sentence's wording with the model's answer. A person's decision stands."""
        alone, stated = Verdict(prediction.label, prediction.score), candidate.stated
        if CORRECTION in prediction.sources:
            return alone
        if candidate.reason == ATTACHED and alone.label in _SUBSTITUTES:
            return Verdict(None, 0)
        if stated is None or stated not in self.classifier.labels:
            return alone
        belief = max(MIN_BELIEF, prediction.scores.get(stated, OPEN_BELIEF))
        lifted = LIFTS[candidate.reason] / DOUBT**candidate.doubts * belief
        said = Verdict(stated, lifted / (lifted + 1 - belief))
        may_differ = not candidate.is_settled and alone.label != "unrelated"
        return alone if may_differ and alone.score > said.score else said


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

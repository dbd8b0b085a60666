"""Weigh what a sentence says of a pair with what the model knows of it."""

from collections import defaultdict
from collections.abc import Container, Sequence
from statistics import fmean
from typing import NamedTuple

from ..models.corrections import CORRECTION
from ..pairs.pair import Prediction
from .candidate import ABBREVIATION, ATTACHED, TRANSLATION, Candidate

# By how much each kind of wording multiplies the odds that the model gives its label.
LIFTS = {
    ABBREVIATION: 10_000,
    **dict.fromkeys(["alias", "definition", "part"], 300),
    **dict.fromkeys(["example", "naming"], 100),
    TRANSLATION: 30,
    "bracket": 10,
    "contrast": 3,
}
# Each doubt about a statement divides its lift by this.
DOUBT = 10
# Among the nouns that may be meant, a doubt counts for less.
RIVAL_DOUBT = 4
# The model answers for the senses that fit each other best, which two words that merely share a
# sentence often do not have. Opposites do.
UNSTATED_LIFTS = {
    "synonym": 0.05,
    **dict.fromkeys(["hypernym", "hyponym"], 0.1),
    **dict.fromkeys(["cohyponym", "holonym", "meronym"], 0.5),
}
# The model cannot rule out what a sentence states.
MIN_BELIEF = 0.01
# What is believed of a pair of which the model knows nothing.
OPEN_BELIEF = 0.25
# How much of the belief in an item comes from the whole of its list.
LIST_SHARE = 0.5
_KINDS = ("hypernym", "hyponym")
# The model knows better that two terms are related than how, so a sure wording settles that.
NEAR_LABELS = {
    "synonym": (*_KINDS, "cohyponym"),
    "hypernym": ("synonym", "hyponym"),
    "holonym": (*_KINDS, "cohyponym", "meronym"),
}
NEAR_SHARE = 0.05


class Verdict(NamedTuple):
    label: str | None
    score: float


def judge(
    candidates: Sequence[Candidate], predictions: Sequence[Prediction], labels: Container[str]
) -> list[Verdict]:
    """`labels` are the model's."""
    pooled = _pooled(candidates, list(map(_belief, candidates, predictions)))
    return [
        _verdict(candidate, prediction, belief if candidate.stated in labels else None)
        for candidate, prediction, belief in zip(candidates, predictions, pooled, strict=True)
    ]


def _belief(candidate: Candidate, prediction: Prediction) -> float:
    """How far the model agrees with what is stated."""
    stated, scores = candidate.stated or "", prediction.scores
    belief = scores.get(stated, OPEN_BELIEF)
    if not candidate.doubts:
        belief += NEAR_SHARE * sum(scores.get(label, 0) for label in NEAR_LABELS.get(stated, ()))
    return max(MIN_BELIEF, belief)


def _pooled(candidates: Sequence[Candidate], beliefs: list[float]) -> list[float | None]:
    """The items of a list vouch for each other, and agree on one of the nouns that may be y."""
    statements: dict[object, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, candidate in enumerate(candidates):
        if candidate.statement:
            statements[candidate.statement][candidate.y].append(row)
    pooled: list[float | None] = list(beliefs)
    for readings in statements.values():
        best = max(
            readings.values(),
            key=lambda rows: fmean(beliefs[r] / RIVAL_DOUBT ** candidates[r].doubts for r in rows),
        )
        for rows in readings.values():
            is_chosen = candidates[rows[0]].y.head == candidates[best[0]].y.head
            shared = fmean(beliefs[row] for row in rows)
            for row in rows:
                raised = beliefs[row] + LIST_SHARE * max(0, shared - beliefs[row])
                pooled[row] = raised if is_chosen else None
    return pooled


def _verdict(candidate: Candidate, prediction: Prediction, belief: float | None) -> Verdict:
    """`belief` is that in the stated label, if there is one. A person's decision stands."""
    if CORRECTION in prediction.sources:
        return Verdict(prediction.label, prediction.score)
    alone = _unstated(candidate, prediction)
    if belief is None:
        return alone
    lift = LIFTS[candidate.reason] / DOUBT**candidate.doubts
    said = Verdict(candidate.stated, _lifted(belief, lift))
    return alone if alone.score > said.score and not candidate.is_settled else said


def _unstated(candidate: Candidate, prediction: Prediction) -> Verdict:
    label = prediction.label
    # No preposition joins terms that stand in for each other: "season with salt", "days a week".
    is_misread = candidate.reason == ATTACHED and label in (*_KINDS, "synonym", "cohyponym")
    # Nearly any verb is a kind of "get" or "go" in some sense.
    is_misread |= candidate.x.pos != "NOUN" and label in _KINDS
    if label is None or label == "unrelated" or is_misread:
        return Verdict(None, 0)
    return Verdict(label, _lifted(prediction.score, UNSTATED_LIFTS.get(label, 1)))


def _lifted(belief: float, lift: float) -> float:
    return lift * belief / (lift * belief + 1 - belief)

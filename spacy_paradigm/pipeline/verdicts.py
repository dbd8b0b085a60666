"""Weigh what a sentence says of a pair with what the model knows of it."""

from collections.abc import Container
from typing import NamedTuple

from ..models.corrections import CORRECTION
from ..pairs.pair import Prediction
from .candidates import ABBREVIATION, ATTACHED, SIBLINGS, Candidate

# By how much each kind of wording multiplies the odds that the model gives its label.
LIFTS = {
    ABBREVIATION: 10_000,
    **dict.fromkeys(["alias", "example", "definition", "part"], 300),
    "naming": 100,
    "bracket": 10,
    "contrast": 3,
    SIBLINGS: 3,
}
# Each doubt about a statement divides its lift by this.
DOUBT = 10
# The model answers for the senses that fit each other best, which two words that merely share a
# sentence often do not have. Opposites do.
UNSTATED_LIFTS = {
    "synonym": 0.1,
    **dict.fromkeys(["hypernym", "hyponym"], 0.2),
    **dict.fromkeys(["cohyponym", "holonym", "meronym"], 0.5),
}
# The model cannot rule out what a sentence states.
MIN_BELIEF = 0.01
# What is believed of a pair of which the model knows nothing.
OPEN_BELIEF = 0.25
_KINDS = ("hypernym", "hyponym")


class Verdict(NamedTuple):
    label: str | None
    score: float


def judge(candidate: Candidate, prediction: Prediction, labels: Container[str]) -> Verdict:
    """`labels` are the model's. A person's decision stands."""
    if CORRECTION in prediction.sources:
        return Verdict(prediction.label, prediction.score)
    alone, stated = _unstated(candidate, prediction), candidate.stated
    if stated is None or stated not in labels:
        return alone
    belief = max(MIN_BELIEF, prediction.scores.get(stated, OPEN_BELIEF))
    said = Verdict(stated, _lifted(belief, LIFTS[candidate.reason] / DOUBT**candidate.doubts))
    return alone if alone.score > said.score and not candidate.is_settled else said


def _unstated(candidate: Candidate, prediction: Prediction) -> Verdict:
    label = prediction.label
    # No preposition joins terms that stand in for each other: "season with salt".
    is_misread = candidate.reason == ATTACHED and label in (*_KINDS, "synonym")
    # Nearly any verb is a kind of "get" or "go" in some sense.
    is_misread |= candidate.x.pos != "NOUN" and label in _KINDS
    if label is None or label == "unrelated" or is_misread:
        return Verdict(None, 0)
    return Verdict(label, _lifted(prediction.score, UNSTATED_LIFTS.get(label, 1)))


def _lifted(belief: float, lift: float) -> float:
    return lift * belief / (lift * belief + 1 - belief)

"""Weigh what a sentence says of a pair with what the model knows of it."""

from collections.abc import Container
from typing import NamedTuple

from ..models.corrections import CORRECTION
from ..pairs.pair import Prediction
from .candidate import ATTACHED, CONTRAST, Candidate

# Above these odds the model would hardly ever undo a statement, and asking it is the main cost.
SURE_ODDS = 20
# The powers of the model's odds for the stated label, and against any relation.
LABEL_WEIGHT, UNRELATED_WEIGHT = 0.15, 0.3
CONTRAST_LIFT = 3
# The model answers for the senses that fit each other best, which two words that merely share a
# sentence often do not have. Opposites do.
UNSTATED_LIFTS = {
    "synonym": 0.05,
    **dict.fromkeys(["hypernym", "hyponym"], 0.1),
    **dict.fromkeys(["cohyponym", "holonym", "meronym"], 0.5),
}
# The model can neither rule out nor prove what a sentence states.
MIN_BELIEF = 0.001
# What is believed of a pair of which the model knows nothing.
OPEN_BELIEF = 0.25
_KINDS = ("hypernym", "hyponym")


class Verdict(NamedTuple):
    label: str | None
    score: float
    is_decided: bool = False


def speaks_for_itself(candidate: Candidate, labels: Container[str]) -> bool:
    """Whether only a person's decision counts against a statement. `labels` are the model's."""
    return candidate.odds >= SURE_ODDS and candidate.stated in labels


def judge(candidate: Candidate, prediction: Prediction | None, labels: Container[str]) -> Verdict:
    """A candidate that speaks for itself needs no prediction. A person's decision stands."""
    if prediction is None:
        return Verdict(candidate.stated, candidate.odds / (candidate.odds + 1))
    if CORRECTION in prediction.sources:
        return Verdict(prediction.label, prediction.score, is_decided=True)
    if candidate.stated is None or candidate.stated not in labels:
        return _unstated(candidate, prediction)
    agreeing, unrelated = (_odds(prediction, label) for label in (candidate.stated, "unrelated"))
    if candidate.reason == CONTRAST:
        odds = CONTRAST_LIFT * agreeing
    else:
        odds = candidate.odds * agreeing**LABEL_WEIGHT / unrelated**UNRELATED_WEIGHT
    return Verdict(candidate.stated, odds / (odds + 1))


def _odds(prediction: Prediction, label: str) -> float:
    belief = prediction.scores.get(label, OPEN_BELIEF)
    return max(belief, MIN_BELIEF) / max(1 - belief, MIN_BELIEF)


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

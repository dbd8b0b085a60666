"""The order of a draft: the domain's own pairs first, and no term or kind of row in floods."""

import math
from collections import Counter
from collections.abc import Sequence

from ..pairs.pair import Prediction
from .candidates import MAX_KEYNESS, Candidate

# What a reader cannot see in the two terms themselves is worth most.
WORTH_OF_REASON = {"head": 0.7, "variant": 0.7}
WORTH_OF_LABEL = {"cohyponym": 0.4, "antonym": 0.7}
# Each better row with the same term takes this much off a row's worth.
REPEAT_DISCOUNT = 0.1
MAX_SIBLINGS_OF_TERM, MAX_SIBLING_SHARE, MIN_SIBLINGS = 1, 0.05, 20

Judged = tuple[Candidate, Prediction]


def ranked(rows: Sequence[Judged]) -> list[Judged]:
    repeats, siblings = Counter[str](), Counter[str]()
    others = sum(prediction.label != "cohyponym" for _, prediction in rows)
    room = max(MIN_SIBLINGS, round(MAX_SIBLING_SHARE * others))
    kept = []
    for row in sorted(rows, key=_worth, reverse=True):
        terms = row[1].x, row[1].y
        if row[1].label == "cohyponym":
            if not room or max(siblings[term] for term in terms) >= MAX_SIBLINGS_OF_TERM:
                continue
            room -= 1
            siblings.update(terms)
        kept.append((_worth(row) / (1 + REPEAT_DISCOUNT * max(repeats[t] for t in terms)), row))
        repeats.update(terms)
    return [row for _, row in sorted(kept, key=lambda item: -item[0])]


def _worth(row: Judged) -> float:
    candidate, prediction = row
    x, y = (math.log1p(min(t.keyness, MAX_KEYNESS)) for t in (candidate.x, candidate.y))
    particular = max(x, y) if candidate.reason == "abbreviation" else (x + y + min(x, y)) / 3
    kind = WORTH_OF_REASON.get(candidate.reason, 1) * WORTH_OF_LABEL.get(str(prediction.label), 1)
    return prediction.score**2 * particular * kind

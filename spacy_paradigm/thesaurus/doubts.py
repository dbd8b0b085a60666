"""A pair that no sentence states may hold in general, and yet not in a corpus's own field."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..lang.pack import Pack
from .ranking import Judged

_UNSTATED = ("neighbour", "lexicon")
# Such a pair's score is raised to this power, which leaves a sure one nearly as it is.
SYNONYM_POWER, OTHER_POWER = 1.3, 2
# What is left of the score if a word has more senses than this. `take` means `capture` now and
# then, but a search for one should not find the other. Verbs and adjectives shift most.
MAX_SENSES = 3
NOUN_SHARE, OTHER_SHARE = 0.82, 0.66


def doubt_unstated(rows: Sequence[Judged], pack: Pack) -> list[Judged]:
    """What a score loses goes to `unrelated`."""
    texts = [text for _, prediction in rows for text in (prediction.x, prediction.y)]
    senses = pack.lexicon.step(pack.lexicon.start(texts), "concepts")
    has_many = np.bincount(senses.start, minlength=len(texts)).reshape(-1, 2) > MAX_SENSES
    found = []
    for (candidate, prediction), (of_x, of_y) in zip(rows, has_many.tolist(), strict=True):
        label, score = str(prediction.label), prediction.score
        if candidate.reason in _UNSTATED and label != "unrelated":
            # A parent's sense is clear from its kind.
            if {"hypernym": of_x, "hyponym": of_y}.get(label, of_x or of_y):
                score *= NOUN_SHARE if candidate.x.pos == "NOUN" else OTHER_SHARE
            score **= SYNONYM_POWER if label == "synonym" else OTHER_POWER
            scores = prediction.scores | {label: score}
            scores["unrelated"] += prediction.score - score
            prediction = replace(prediction, score=score, scores=scores)
        found.append((candidate, prediction))
    return found

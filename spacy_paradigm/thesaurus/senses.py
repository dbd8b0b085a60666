"""A word of many senses is related to another in one of them, which a corpus may never use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..lang.pack import Pack
from .ranking import Judged

MAX_SENSES = 3
# What is left of such a pair's score. `export` then takes none unchecked: `take` means `capture`
# now and then, but a search for one should not find the other. Verbs and adjectives shift most.
NOUN_SHARE, OTHER_SHARE = 0.82, 0.66
_UNSTATED = ("neighbour", "lexicon")


def doubt_many_senses(rows: Sequence[Judged], pack: Pack) -> list[Judged]:
    """Lower their scores where no sentence states them. A parent's sense is clear from its kind."""
    texts = [text for _, prediction in rows for text in (prediction.x, prediction.y)]
    senses = pack.lexicon.step(pack.lexicon.start(texts), "concepts")
    has_many = np.bincount(senses.start, minlength=len(texts)).reshape(-1, 2) > MAX_SENSES
    found = []
    for (candidate, prediction), (of_x, of_y) in zip(rows, has_many.tolist(), strict=True):
        label = str(prediction.label)
        is_doubtful = {"hypernym": of_x, "hyponym": of_y}.get(label, of_x or of_y)
        if is_doubtful and candidate.reason in _UNSTATED and label != "unrelated":
            score = prediction.score * (NOUN_SHARE if candidate.x.pos == "NOUN" else OTHER_SHARE)
            scores = prediction.scores | {label: score}
            scores["unrelated"] += prediction.score - score
            prediction = replace(prediction, score=score, scores=scores)
        found.append((candidate, prediction))
    return found

"""Words of many senses are synonyms in one of them at best, which a person should check."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..lang.pack import Pack
from .ranking import Judged

# `take` means `capture` now and then, but a search for one should not find the other.
MAX_SENSES = 3
# Below the score from which `export` takes a row that nobody has checked.
DOUBTED_SCORE = 0.85


def doubt_many_senses(rows: Sequence[Judged], pack: Pack) -> list[Judged]:
    """Cap the score of synonyms of such words, unless the corpus says that they are."""
    texts = [text for _, prediction in rows for text in (prediction.x, prediction.y)]
    senses = pack.lexicon.step(pack.lexicon.start(texts), "concepts")
    counts = np.bincount(senses.start, minlength=len(texts)).reshape(-1, 2).max(axis=1)
    found = []
    for (candidate, prediction), count in zip(rows, counts.tolist(), strict=True):
        excess = prediction.score - DOUBTED_SCORE
        is_unstated = candidate.reason not in ("alias", "variant")
        if prediction.label == "synonym" and count > MAX_SENSES and is_unstated and excess > 0:
            scores = prediction.scores | {"synonym": DOUBTED_SCORE}
            scores["unrelated"] += excess
            prediction = replace(prediction, score=DOUBTED_SCORE, scores=scores)
        found.append((candidate, prediction))
    return found

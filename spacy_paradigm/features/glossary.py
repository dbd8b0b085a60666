"""What the pack's glossary states about the two terms."""

from itertools import product

import numpy as np

from ..evidence.batch import Batch
from ..lang.glossary import Glossary
from ..lang.pack import Pack
from ..pairs.pair import LABELS
from .group import WORD_VECTORS, Columns, MirroredGroup, sided, where_known

_CLOSE = ("term", "synonyms")
_AROUND = ("antonyms", "parents", "grandparents", "ancestors", "wholes")
# The sets around x and around y that tell something where they touch.
_PATHS = [
    *product(_CLOSE, _AROUND),
    *product(_AROUND, _CLOSE),
    *product(_CLOSE, _CLOSE),
    *product(("parents", "grandparents"), repeat=2),
    ("wholes", "wholes"),
]
_PATH_NAMES = [" & ".join(sorted([f"{a} of X", f"{b} of Y"])) for a, b in _PATHS]


def stated_labels(batch: Batch) -> list[list[str]]:
    """For each pair, the label of each statement that has both terms."""
    # A user's own lexicon replaces all that is listed, and not only the dictionary.
    if "lexicon" in batch.pack.own:
        return [[] for _ in batch.pairs]
    glossary = batch.pack.glossary
    return [
        glossary.labels(*terms) or glossary.labels(pair.x, pair.y)
        for terms, pair in zip(batch.terms.tolist(), batch.pairs, strict=True)
    ]


class GlossaryStatements(MirroredGroup):
    reads, parts = "lexicon", (*WORD_VECTORS, "glossary")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset() if "lexicon" in pack.own else pack.glossary.origins

    def extract(self, batch: Batch) -> Columns:
        counts = np.zeros((len(LABELS), len(batch)))
        for row, labels in enumerate(stated_labels(batch)):
            for label in labels:
                counts[LABELS.index(label), row] += 1
        columns = dict(zip(map(sided, LABELS), np.log1p(counts), strict=True))
        glossary = Glossary.of([]) if "lexicon" in batch.pack.own else batch.pack.glossary
        around = {term: glossary.surroundings(term) for term in set(batch.terms.ravel())}
        sides = [(around[x], around[y]) for x, y in batch.terms.tolist()]
        touch = np.array([[not x[a].isdisjoint(y[b]) for a, b in _PATHS] for x, y in sides])
        columns |= dict(zip(_PATH_NAMES, touch.T, strict=True))
        for place, side in enumerate("XY"):
            for name in "term", "kinds", "parents":
                columns[f"{name} of {side}"] = np.log1p([len(pair[place][name]) for pair in sides])
        listed = np.array([bool(x["term"] and y["term"]) for x, y in sides])
        return where_known(listed | (counts.sum(axis=0) > 0), columns)

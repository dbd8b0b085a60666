"""What the pack's glossary states about the two terms."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..pairs.pair import LABELS
from .group import WORD_VECTORS, Columns, MirroredGroup, sided, where_known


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
        return where_known(counts.sum(axis=0) > 0, columns)

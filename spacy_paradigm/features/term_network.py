"""A shipped network over the two terms' vectors, trained on the same pairs as the encoder."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..pairs.pair import INVERSE
from ..util.arrays import softmax
from .group import WORD_VECTORS, Columns, MirroredGroup, sided, where_known
from .vectors import network_input

FLOOR = 2e-3


class TermNetwork(MirroredGroup):
    reads, parts = "vectors", (*WORD_VECTORS, "term_network")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset(pack.term_network.get("origins", ()))

    def extract(self, batch: Batch) -> Columns:
        if not batch.pack.term_network:
            return {}
        labels, network = batch.pack.term_network["labels"], batch.pack.vector_network
        inverse = [labels.index(INVERSE.get(label, label)) for label in labels]
        logits = network.logits(network_input(batch.vectors))
        logits += network.logits(network_input(batch.vectors[:, ::-1]))[:, inverse]
        columns = dict(zip(map(sided, labels), np.log(softmax(logits / 2) + FLOOR).T, strict=True))
        columns["cosine"] = batch.vectors.prod(axis=1).sum(axis=1)
        return where_known(batch.has_vectors, columns)

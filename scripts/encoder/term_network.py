"""Train a network over the word vectors on the encoder's examples.

Word vectors cost nothing to compute, so it gets through many times more pairs than the encoder.
"""

import numpy as np

from spacy_paradigm.features.vectors import network_input
from spacy_paradigm.lang.pack import Pack
from spacy_paradigm.util.arrays import Array
from spacy_paradigm.util.network import Network
from spacy_paradigm.util.storage import State

from .examples import INVERSE, LABELS, Examples

BATCH_SIZE = 256
# A phrase's vector is only the mean of its words', so single words teach more.
PHRASE_WEIGHT = 0.4


def train_term_network(pack: Pack, examples: Examples, size: int) -> State:
    """`size` is the number of pairs to draw."""
    used, pairs = np.unique(examples.labelled, return_inverse=True)
    terms, pairs = np.array(examples.texts, object)[used], pairs.reshape(-1, 2)
    blocks = np.array_split(terms, 1 + len(terms) // 20_000)
    table = np.vstack([pack.vectors.lookup(b.tolist()).astype(np.float16) for b in blocks])
    worth = np.where([" " in term for term in terms], PHRASE_WEIGHT, 1) * table.any(axis=1)
    bounds = (examples.weights * worth[pairs].min(axis=1)).cumsum()

    def draw(random: np.random.Generator) -> tuple[Array, Array]:
        rows = bounds.searchsorted(random.random(BATCH_SIZE) * bounds[-1])
        turned, allowed = random.random((BATCH_SIZE, 1)) < 0.5, examples.allowed[rows]
        vectors = table[np.where(turned, pairs[rows, ::-1], pairs[rows])].astype(np.float32)
        targets = np.where(turned, allowed[:, INVERSE], allowed)
        return network_input(vectors), targets / targets.sum(axis=1, keepdims=True)

    steps = 1 + size // BATCH_SIZE
    network = Network.train(
        draw, hidden=[512, 128], steps=steps, rate=1e-3, dropout=0.05, decay=0.02
    )
    return {"labels": LABELS, "layers": network.halved()}

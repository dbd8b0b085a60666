"""Train the vector network and the pattern weights on pairs drawn from the lexicon."""

from pathlib import Path

import numpy as np
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.lexicon import neighbourhoods
from spacy_paradigm.features.pieces import fit_weights
from spacy_paradigm.features.vectors import NETWORK_LABELS, network_input
from spacy_paradigm.lang.lexicon import Reach
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.pairs.pair import INVERSE, Pair
from spacy_paradigm.util.arrays import Array, find
from spacy_paradigm.util.network import Network
from spacy_paradigm.util.storage import State, write_state

# How much of the training each label gets. Hyponyms are hypernyms turned round.
SHARES = {"synonym": 0.24, "antonym": 0.2, "hypernym": 0.3, "cohyponym": 0.1, "unrelated": 0.16}
STEPS = 7000
PATTERN_PAIRS = 150_000


class LexiconPairs:
    """Pairs of vector rows for each label, with the chance of drawing each."""

    def __init__(self, pack: Pack) -> None:
        lexicon, vectors = pack.lexicon, pack.vectors
        words = lexicon.words.tolist()
        rows = np.array([vectors.row(word) for word in words])
        near, concepts = neighbourhoods(lexicon, words)

        def members(reach: Reach, factor: float = 1) -> Reach:
            found = lexicon.step(reach, "members", 12)
            return found._replace(weight=found.weight * factor)

        random = np.random.default_rng(0)
        # Two words under one parent.
        parents = concepts["parents"].strongest(2)
        order = np.lexsort((random.random(len(parents.node)), parents.node))
        start, node, weight = (column[order] for column in parents)
        siblings = [
            Reach(
                start,
                np.roll(start, n),
                weight * np.roll(weight, n) * 0.7 * (node == np.roll(node, n)),
            )
            for n in (1, 2, 3)
        ]
        indirect = near["antonyms of synonyms"]
        paths = {
            "synonym": [near["synonyms"], members(concepts["similar"], 0.6)],
            "antonym": [near["antonyms"], indirect._replace(weight=indirect.weight * 0.55)]
            + [members(concepts["opposites"], 0.55)],
            "hypernym": [near["hypernyms"], members(concepts["grandparents"], 0.75)],
            "cohyponym": siblings,
            "unrelated": [near["associates"]._replace(weight=near["associates"].weight ** 3)],
        }
        found = [
            (rows[reach.start], rows[reach.node], reach.weight, np.full(len(reach.node), number))
            for number, label in enumerate(SHARES)
            for reach in paths[label]
        ]
        x, y, weight, label = map(np.concatenate, zip(*found, strict=True))
        # Where paths disagree about a pair, the strongest decides.
        order = np.flatnonzero((x >= 0) & (y >= 0) & (x != y) & (weight > 0.1))
        order = order[np.argsort(-weight[order], kind="stable")]
        self.known, first = np.unique(_keys(x, y)[order], return_index=True)
        x, y, weight, label = (column[order[first]] for column in (x, y, weight, label))
        chance = weight**2 * (np.maximum(x, y) + 3000.0) ** -0.6
        self.pools = {
            name: (np.stack([x, y], axis=1)[label == number], chance[label == number].cumsum())
            for number, name in enumerate(SHARES)
        }
        self.classes = vectors.state["classes"]
        self.words = np.unique(rows[rows >= 0])
        self.word_chances = ((self.words + 1000.0) ** -0.9).cumsum()

    def draw(self, random: np.random.Generator, size: int) -> tuple[Array, Array]:
        """(pairs, 2) vector rows in random order, and their places in NETWORK_LABELS."""
        pairs, labels = [], []
        for name, share in SHARES.items():
            pool, chances = self.pools[name]
            count = round(share * size)
            drawn = pool[chances.searchsorted(random.random(count) * chances[-1])]
            if name == "unrelated":
                drawn = np.vstack(
                    [drawn[: count // 5], self._strangers(random, count - count // 5)]
                )
            turned = random.random(len(drawn)) < 0.5
            pairs.append(np.where(turned[:, None], drawn[:, ::-1], drawn))
            labels.append(
                np.where(
                    turned,
                    NETWORK_LABELS.index(INVERSE.get(name, name)),
                    NETWORK_LABELS.index(name),
                )
            )
        return np.vstack(pairs), np.concatenate(labels)

    def _strangers(self, random: np.random.Generator, count: int) -> Array:
        points = random.random((4 * count, 2)) * self.word_chances[-1]
        pairs = self.words[self.word_chances.searchsorted(points)]
        alike = np.bitwise_and(*self.classes[pairs.T]) > 0
        return pairs[alike & (find(self.known, _keys(*pairs.T)) < 0) & (np.ptp(pairs, axis=1) > 0)][
            :count
        ]


def _keys(x: Array, y: Array) -> Array:
    return np.minimum(x, y) << 24 | np.maximum(x, y)


def train_weights(pack: Pack, index: Index) -> State:
    pairs, vectors = LexiconPairs(pack), pack.vectors
    table = vectors.decode(np.arange(len(vectors.words)))
    targets = np.eye(len(NETWORK_LABELS), dtype=np.float32) * 0.97 + 0.005

    def draw(random: np.random.Generator) -> tuple[Array, Array]:
        rows, labels = pairs.draw(random, 256)
        return network_input(table[rows]), targets[labels]

    network = Network.train(
        draw, hidden=[512, 128], steps=STEPS, rate=1e-3, dropout=0.15, decay=0.02
    )
    layers = network.halved()
    rows, labels = pairs.draw(np.random.default_rng(1), PATTERN_PAIRS)
    words = np.array(vectors.words, object)[rows]
    drawn = {
        Pair(x, y, NETWORK_LABELS[label]): None for (x, y), label in zip(words, labels, strict=True)
    }
    batch = Batch(list(drawn), index, pack)
    batch = Batch(
        [pair for pair, met in zip(drawn, batch.meetings, strict=True) if met], index, pack
    )
    print(f"{pack.lang}: {len(pairs.known):,} lexicon pairs; {len(batch):,} drawn pairs meet")
    return {
        "origins": sorted(pack.lexicon.origins),
        "network": {"labels": NETWORK_LABELS, "layers": layers},
        "patterns": fit_weights(batch, list(NETWORK_LABELS), min_pairs=20, strength=0.2),
    }


def main(lang: str, index: Path, folder: Path | None = None) -> None:
    folder = folder or DATA / lang
    write_state(
        folder / "weights.bin", train_weights(Pack.in_folder(lang, folder), Index.open(index))
    )


if __name__ == "__main__":
    typer.run(main)

"""How often and how closely two words meet, and in which word class."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.normalize import CLASSES
from ..util.arrays import Array
from .group import Columns, MirroredGroup, where_known

# Two words that never meet say something only if each had its chances.
MIN_FREQUENCY = 10


class Association(MirroredGroup):
    reads, parts = "corpus", ()

    def extract(self, batch: Batch) -> Columns:
        gaps = batch.gaps
        found, length = gaps.occurrences, gaps.length

        def total(values: Array) -> Array:
            return np.bincount(found.pair, values, len(batch)) * found.weights

        x, y = np.array([(e.x.frequency, e.y.frequency) for e in batch.entries], float).T
        together = found.counts()
        sentences = max(1, batch.index.n_sentences)
        expected, rarer = x * y / sentences, np.minimum(x, y)
        columns = {
            "ratio X": np.log((x + 1) / (y + 1)),
            "ratio Y": np.log((y + 1) / (x + 1)),
            "rarer": np.log1p(rarer),
            "expected": np.log1p(expected),
            "together": np.log1p(together),
            "pmi": np.log((together + 0.3) / (expected + 0.3)),
            "share": np.log((together + 0.3) / (rarer + 30)),
            "distance": (total(np.log1p(length)) + 2) / (together + 1),
            "first X": (total(found.forward) + 1) / (together + 2),
            "first Y": (total(~found.forward) + 1) / (together + 2),
        }
        classes = np.array([entry.pos for entry in batch.entries], object)
        columns |= {name.lower(): classes == name for name in CLASSES}
        cues = {"adjacent": length == 0, "close": length <= 3}
        cues["parallel"] = (gaps.before == gaps.last) & (length > 1)
        for name, fires in cues.items():
            count = total(fires)
            columns[name], columns[f"{name} share"] = np.log1p(count), count / (together + 2)
        return where_known((together > 0) | (rarer >= MIN_FREQUENCY), columns)

"""Each word's own contexts in the corpus: how similar, general and inclusive they are."""

import numpy as np
from scipy.sparse import csr_array

from ..corpus.index import Index
from ..evidence.batch import Batch
from ..lang.normalize import OFFSET_BITS
from ..terms.entries import Entry, addresses
from ..util.arrays import Array, mix, offsets_of, owners
from .association import MIN_FREQUENCY
from .group import Columns, MirroredGroup, where_known
from .weighting import with_values

SAMPLES = 150
WINDOW = np.array([-2, -1, 1, 2])
_CONTEXT_BITS = 30


def context_vectors(index: Index, entries: list[Entry], samples: int) -> tuple[csr_array, Array]:
    """(entries, contexts): positive PMI with the lemmas nearby. Also each entry's sample size."""
    strides = [-(-entry.frequency // samples) or 1 for entry in entries]
    extra = np.array([entry.size - 1 for entry in entries])
    cells, shares, sizes = [], [], np.zeros(len(entries))
    for segment in index.segments:
        picked = [found[::n] for found, n in zip(addresses(segment, entries), strides, strict=True)]
        word, found = owners(np.array([len(p) for p in picked])), np.concatenate(picked)
        sizes += np.bincount(word, minlength=len(entries))
        sentence = (found >> OFFSET_BITS)[:, None]
        places = segment.positions(found)[:, None] + WINDOW + extra[word, None] * (WINDOW > 0)
        inside = (places >= segment.sentences[sentence]) & (
            places < segment.sentences[sentence + 1]
        )
        rows, side = np.nonzero(inside)
        types = segment.tokens[places[inside]] >> 1
        context = mix(segment.types.entry_keys[types], side * 0) >> np.uint64(64 - _CONTEXT_BITS)
        cells.append(word[rows] << _CONTEXT_BITS | context.astype(np.int64))
        shares.append(segment.type_counts[types] / len(segment.tokens))
    unique, first, counts = np.unique(np.concatenate(cells), return_index=True, return_counts=True)
    word = unique >> _CONTEXT_BITS
    expected = np.concatenate(shares)[first] * sizes[word] * len(WINDOW)
    values = np.log((counts + 0.2) / (expected + 0.2))
    kept = values > 0
    offsets = offsets_of(np.bincount(word[kept], minlength=len(entries)))
    columns = unique[kept] & ((1 << _CONTEXT_BITS) - 1)
    return csr_array((values[kept], columns, offsets), (len(entries), 1 << _CONTEXT_BITS)), sizes


class Distribution(MirroredGroup):
    """Context vectors are counted from a sample at each call, so they follow the corpus."""

    reads, parts = "corpus", ()

    def __init__(self, samples: int = SAMPLES) -> None:
        self.samples = samples

    def extract(self, batch: Batch) -> Columns:
        entries = {word.shapes: word for pair in batch.entries for word in (pair.x, pair.y)}
        numbers = {keys: number for number, keys in enumerate(entries)}
        x, y = np.array([(numbers[p.x.shapes], numbers[p.y.shapes]) for p in batch.entries]).T
        vectors, sizes = csr_array((len(entries), 1)), np.zeros(len(entries))
        if batch.index.segments:
            vectors, sizes = context_vectors(batch.index, list(entries.values()), self.samples)
        mass, lengths = vectors.sum(axis=1) + 1, np.sqrt(vectors.power(2).sum(axis=1)) + 1e-9
        rows = {"X": vectors[x], "Y": vectors[y]}
        both = rows["X"].multiply(rows["Y"])
        cosine = both.sum(axis=1) / (lengths[x] * lengths[y])
        columns = {"cosine": cosine, "sample": np.log1p(np.minimum(sizes[x], sizes[y]))}
        shared = with_values(both, np.ones(both.nnz))
        for side, word in ("X", x), ("Y", y):
            # Weeds precision: the share of a word's contexts that the other word has too.
            columns[f"inclusion {side}"] = rows[side].multiply(shared).sum(axis=1) / mass[word]
            columns[f"variety {side}"] = np.diff(vectors.indptr)[word] / (sizes[word] + 1)
            columns[f"specificity {side}"] = lengths[word] ** 2 / mass[word]
            columns[f"sample {side}"] = np.log1p(sizes[word])
        return where_known(np.minimum(sizes[x], sizes[y]) >= MIN_FREQUENCY, columns)

"""Patterns made dense: their pieces, their wildcard forms and the words just outside the pair."""

import numpy as np
from scipy.sparse import csr_array

from ..evidence.batch import Batch
from ..evidence.gaps import NEAR
from ..evidence.markers import find_markers
from ..lang.normalize import CLASS_BITS, OTHER
from ..lang.pack import Pack
from ..util.arrays import Array, find, mix, offsets_of, owners
from ..util.storage import State
from .group import Columns, FeatureGroup, label_columns, label_numbers

# Pieces are hashed into buckets, so that a model holds no word of the corpus.
BUCKETS = 1 << 22
SHORT = 5


def _wildcard(keys: Array) -> Array:
    """Nouns, verbs and adjectives become their word class."""
    return np.where(keys & CLASS_BITS == OTHER, keys, (keys & CLASS_BITS) + np.uint64(keys > 0))


def pattern_pieces(batch: Batch) -> csr_array:
    """(pairs, BUCKETS): dampened counts of each pair's pieces."""
    gaps = batch.gaps
    found, length = gaps.occurrences, gaps.length
    exact, shape = gaps.sequence(gaps.keys), gaps.sequence(_wildcard(gaps.keys))
    before, after = _wildcard(gaps.before), _wildcard(gaps.after)
    short, near = np.flatnonzero(length <= SHORT), np.flatnonzero(length <= NEAR)
    longer = near[length[near] > 1]
    inner = np.flatnonzero(gaps.owner[1:] == gaps.owner[:-1])
    # The shipped weights, and those of saved models, were learned with the homographs.
    marked, markers = find_markers(batch.markers, found, homographs=True)
    kinds = [
        (np.arange(len(found)), np.log2(length + 1).astype(np.uint64)),
        (short, exact[short]),
        (short, shape[short]),
        (short, mix(before, shape)[short]),
        (short, mix(after, shape)[short]),
        (short, gaps.before[short]),
        (short, gaps.after[short]),
        (longer, gaps.first[longer]),
        (longer, gaps.last[longer]),
        (longer, mix(_wildcard(gaps.first), _wildcard(gaps.last))[longer]),
        (gaps.owner, gaps.keys),
        (gaps.owner[inner], mix(gaps.keys[inner], gaps.keys[inner + 1])),
        (marked, batch.markers.keys[markers // 2]),
    ]
    rows = np.concatenate([rows for rows, _ in kinds])
    pieces = np.concatenate([mix(keys, kind) for kind, (_, keys) in enumerate(kinds)])
    # Of four neighbouring buckets, two count a direction each and the third counts both.
    buckets = (pieces % BUCKETS).astype(np.int64) & ~3
    cells = found.pair[rows] * BUCKETS + buckets
    cells, counts = np.unique(np.append(cells + found.forward[rows], cells + 2), return_counts=True)
    pairs, values = cells // BUCKETS, np.log1p(counts)
    values /= np.bincount(pairs, values**2)[pairs] ** 0.35
    offsets = offsets_of(np.bincount(pairs, minlength=len(batch)))
    return csr_array((values, cells % BUCKETS, offsets), shape=(len(batch), BUCKETS))


def fit_weights(batch: Batch, labels: list[str], min_pairs: int, strength: float) -> State:
    """A logistic regression over the pieces that at least `min_pairs` pairs have."""
    from sklearn.linear_model import LogisticRegression

    pieces = batch.memo("pieces", pattern_pieces)
    met = np.diff(pieces.indptr) > 0
    buckets, counts = np.unique(pieces.indices, return_counts=True)
    buckets, targets = buckets[counts >= min_pairs], label_numbers(batch, labels)[met]
    weights = np.zeros((len(buckets), len(labels)), np.float16)
    if len(buckets) and len(set(targets)) > 1:
        model = LogisticRegression(C=strength, class_weight="balanced", max_iter=300, tol=1e-3)
        learned = model.fit(pieces[met][:, buckets], targets).coef_.T
        weights[:, model.classes_] = learned if learned.shape[1] > 1 else learned * [-0.5, 0.5]
    return {"labels": labels, "buckets": buckets.astype(np.uint32), "weights": weights}


def apply_weights(batch: Batch, state: State) -> Columns:
    pieces = batch.memo("pieces", pattern_pieces)
    sizes = np.diff(pieces.indptr)
    rows = find(state["buckets"], pieces.indices.astype(np.uint32))
    known = rows >= 0
    votes = state["weights"][rows[known]].T * pieces.data[known]
    pairs = owners(sizes)[known]
    logits = np.stack([np.bincount(pairs, vote, len(batch)) for vote in votes], axis=1)
    return label_columns(sizes > 0, state["labels"], logits)


class PatternPieces(FeatureGroup):
    """Pattern and marker weights learned from the training pairs."""

    reads, learns, parts = "corpus", True, ("markers",)

    def fit(self, batch: Batch, labels: list[str]) -> None:
        self.state = fit_weights(batch, labels, min_pairs=3, strength=0.3)

    def extract(self, batch: Batch) -> Columns:
        return apply_weights(batch, self.state)


class LexiconPatterns(FeatureGroup):
    """Pattern and marker weights that ship, learned from lexicon pairs."""

    reads, parts = "corpus", ("markers", "weights")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset(pack.weights.get("origins", ()))

    def extract(self, batch: Batch) -> Columns:
        state = batch.pack.weights.get("patterns")
        return apply_weights(batch, state) if state else {}

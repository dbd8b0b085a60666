"""Prepare labelled pairs and divide them, so that nothing is scored on what it has seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..errors import ParadigmError
from ..pairs.pair import Pair
from ..util.arrays import Array

Split = tuple[Array, Array]


def prepare(pairs: Sequence[Pair], min_strength: float = 1) -> list[Pair]:
    """Add up repeated rows, then keep the pairs that are strong enough and have one relation."""
    strengths: dict[Pair, float] = defaultdict(float)
    for pair in pairs:
        strengths[pair._replace(strength=0)] += pair.strength
    relations = Counter((x, y, pos) for x, y, _, pos in {pair[:4] for pair in strengths})
    return [
        pair._replace(strength=strength)
        for pair, strength in strengths.items()
        if strength >= min_strength and relations[pair.x, pair.y, pair.pos] == 1
    ]


def assign_folds(pairs: Sequence[Pair], folds: int, seed: int = 0) -> Array:
    """Folds stratified by word class and relation. A pair and its reverse share one."""
    if not 2 <= folds <= len(pairs):
        raise ParadigmError(f"The number of folds must be from 2 to {len(pairs)}, not {folds}.")
    groups: dict[frozenset[str], list[int]] = defaultdict(list)
    for row in np.random.default_rng(seed).permutation(len(pairs)).tolist():
        groups[frozenset(pairs[row].key)].append(row)
    by_cell = sorted(groups.values(), key=lambda r: (pairs[r[0]].pos or "", pairs[r[0]].label))
    assigned = np.zeros(len(pairs), np.int64)
    for number, rows in enumerate(by_cell):
        assigned[rows] = number % folds
    return assigned


def random_splits(pairs: Sequence[Pair], folds: int, seed: int = 0) -> list[Split]:
    """(training rows, test rows) for each fold. The first of five is an 80/20 split."""
    assigned = assign_folds(pairs, folds, seed)
    return [(np.flatnonzero(assigned != f), np.flatnonzero(assigned == f)) for f in range(folds)]


def lexical_splits(pairs: Sequence[Pair], folds: int, seed: int = 0) -> list[Split]:
    """Test every pair once, trained only on pairs that share no word with its fold."""
    assign_folds(pairs, folds)
    words, numbers = np.unique([pair.key for pair in pairs], return_inverse=True)
    numbers = numbers.reshape(-1, 2)
    # A pair goes where its more frequent word goes, which leaves the most for training.
    rank = np.bincount(numbers.ravel()) + np.random.default_rng(seed).random(len(words))
    anchors = np.where(rank[numbers[:, 0]] > rank[numbers[:, 1]], *numbers.T)
    assigned = (np.unique(rank[anchors], return_inverse=True)[1]) % folds
    splits = []
    for fold in range(folds):
        test = np.flatnonzero(assigned == fold)
        splits.append((np.flatnonzero(~np.isin(numbers, numbers[test]).any(axis=1)), test))
    return splits

from functools import cache
from typing import Any

import numpy as np

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..util.arrays import Array
from ..util.storage import State

Columns = dict[str, Any]
# The parts behind `batch.names`, `batch.vectors` and `batch.has_vectors`.
WORD_VECTORS = ("vectors", "lexicon")
_SIDED = {"hypernym": "general Y", "hyponym": "general X"}
_SIDED |= {"holonym": "whole Y", "meronym": "whole X"}
_MIRROR = str.maketrans("XY", "YX")


class FeatureGroup:
    """Some related columns of the default model's input.

    reads: "corpus", "vectors", "lexicon", "encoder" or "". Training also hides each at times.
    learns: whether `fit` uses the labels. The model then trains on out-of-fold values.
    votes: whether it is too costly to fit in each fold. It is then fitted on all folds but one, and
        its columns, one log probability for each label, are added to the model's own.
    parts: the parts of the pack that it reads, which a saved model carries. None means all.
    """

    reads = ""
    learns = False
    votes = False
    parts: tuple[str, ...] | None = None
    state: State = {}

    def origins(self, pack: Pack) -> frozenset[str]:
        """The lexicons behind these features, whose pairs must not be used to score them."""
        return frozenset()

    def fit(self, batch: Batch, labels: list[str]) -> None:
        """Learn from labelled pairs, and put the result in `state`: JSON values and arrays."""

    def extract(self, batch: Batch) -> Columns:
        """A number for each pair under each name. NaN in all says that nothing is known."""
        raise NotImplementedError

    def extract_swapped(self, batch: Batch, columns: Columns) -> Columns:
        """The columns of the pairs with x and y exchanged, given those of the pairs themselves."""
        return self.extract(batch.swapped)


class MirroredGroup(FeatureGroup):
    """A group that saves the second extraction, since exchanging the words only exchanges columns.

    A column's name has X and Y for the words, and no other capitals. " & " joins sorted halves.
    """

    def extract_swapped(self, batch: Batch, columns: Columns) -> Columns:
        return {_mirror(name): values for name, values in columns.items()}


def sided(label: str) -> str:
    """A label as the name of a mirrored column: y is the general term of a hypernym pair."""
    return _SIDED.get(label, label)


@cache
def _mirror(name: str) -> str:
    return " & ".join(sorted(name.translate(_MIRROR).split(" & ")))


def distinct(terms: Array) -> tuple[list[str], Array]:
    """Each of the (pairs, 2) terms once, and the number of each x and y in turn: (2 * pairs,)."""
    numbers: dict[str, int] = {}
    sides = [numbers.setdefault(term, len(numbers)) for term in terms.ravel().tolist()]
    return list(numbers), np.array(sides, np.int64)


def where_known(known: Array, columns: Columns) -> Columns:
    table = np.array(list(columns.values()), np.float32).reshape(len(columns), len(known))
    table[:, ~known] = np.nan
    return dict(zip(columns, table, strict=True))


def label_columns(known: Array, labels: list[str], values: Array) -> Columns:
    """values: (pairs, labels)."""
    return where_known(known, dict(zip(labels, values.T, strict=True)))


def label_numbers(batch: Batch, labels: list[str]) -> Array:
    return np.array([labels.index(label) for label in batch.labels], np.int64)


def maxima(groups: Array, values: Array, size: int) -> Array:
    """The largest value in each group, and at least 0."""
    result = np.zeros(size, values.dtype)
    np.maximum.at(result, groups, values)
    return result

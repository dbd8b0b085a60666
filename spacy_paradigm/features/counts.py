"""The papers' features: counts of patterns and of markers, as sparse vectors."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ..corpus.index.segment import Segment
from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..evidence.occurrences import Occurrences
from ..lang.normalize import hashes
from ..lang.tags import UPOS
from ..util.arrays import Array, find, offsets_of, owners, renumber

_REPLACED = ("NOUN", "PROPN", "ADJ", "DET")


@dataclass(frozen=True)
class Counts:
    """matrix: (pairs, features). keys, names, lengths: (features,), sorted by key."""

    matrix: csr_array
    keys: Array
    names: Array
    lengths: Array

    @classmethod
    def of(cls, rows: list[dict[str, int]]) -> "Counts":
        names = [name for row in rows for name in row]
        keys, first, columns = np.unique(hashes(names), return_index=True, return_inverse=True)
        values = np.array([count for row in rows for count in row.values()], float)
        pairs = owners(np.array([len(row) for row in rows], np.int64))
        matrix = csr_array((values, (pairs, columns)), shape=(len(rows), len(keys)))
        distinct = np.array(names, object)[first]
        return cls(matrix, keys, distinct, np.array([name.count(" ") - 1 for name in distinct]))

    def over(self, keys: Array) -> csr_array:
        """(pairs, keys): the counts of the features with these sorted keys."""
        found = self.matrix.tocoo()
        columns = find(keys, self.keys[found.col])
        known = columns >= 0
        cells = found.row[known].astype(np.int32), columns[known].astype(np.int32)
        return csr_array((found.data[known], cells), shape=(found.shape[0], len(keys)))

    def __getitem__(self, rows: Array) -> "Counts":
        return Counts(self.matrix[rows], self.keys, self.names, self.lengths)


class CountFeatures(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def parts(self) -> tuple[str, ...]: ...

    def __call__(self, batch: Batch) -> Counts: ...


@dataclass(frozen=True)
class PatternCounts:
    """Schulte im Walde and Köper 2013, section 4.1, with its two generalisations."""

    generalisation: str = "none"
    name, parts = "patterns", ()

    def __post_init__(self) -> None:
        if self.generalisation not in ("none", "pos", "alpha"):
            raise ParadigmError(
                f"generalisation must be none, pos or alpha, not '{self.generalisation}'."
            )

    def __call__(self, batch: Batch) -> Counts:
        return batch.memo(self, lambda b: Counts.of(*b.count_names(self._names)))

    def _names(self, block: Occurrences) -> tuple[Array, list[str]]:
        if self.generalisation == "none":
            return block.pair, block.patterns()
        words = block.gather(block.gap, block.second, self._generalise).tolist()
        bounds = offsets_of(block.second - block.gap).tolist()
        return block.pair, [
            " ".join(["YX"[forward], *filter(None, words[start:stop]), "XY"[forward]])
            for forward, start, stop in zip(
                block.forward.tolist(), bounds, bounds[1:], strict=False
            )
        ]

    def _generalise(self, segment: Segment, rows: Array) -> Array:
        distinct, inverse = renumber(rows)
        words = segment.types.lemmas.tolist(distinct)
        if self.generalisation == "alpha":
            words = ["".join(filter(str.isalpha, word)) for word in words]
        else:
            tags = [UPOS[code] for code in segment.types.pos[distinct]]
            words = [t if t in _REPLACED else word for word, t in zip(words, tags, strict=True)]
        return np.array(words, object)[inverse]


@dataclass(frozen=True)
class MarkerCounts:
    """`homographs` is that of `find_markers`, for the saved pipelines that name version 1."""

    homographs: bool = False
    name, parts = "markers", ("markers",)

    def __call__(self, batch: Batch) -> Counts:
        if not batch.markers.names:
            raise ParadigmError(
                f"There is no built-in marker list for '{batch.lang}'. Give your own as `markers`."
            )
        return batch.memo(self, self._count)

    def _count(self, batch: Batch) -> Counts:
        namer = partial(batch.marker_names, homographs=self.homographs)
        return Counts.of(*batch.count_names(namer))

"""What the spelling says: negating affixes, opposed prefixes and compound heads."""

from os.path import commonprefix

import numpy as np

from ..evidence.batch import Batch
from ..util.storage import State
from .group import WORD_VECTORS, Columns, MirroredGroup, where_known

MIN_STEM = 3
_NAMES = [
    *(f"{name} {side}" for name in ("negates", "head", "start", "extends") for side in "XY"),
    *("opposed", "same end", "same start", "same word"),
]


class _Affixes:
    def __init__(self, lists: State) -> None:
        self.negating = tuple(lists.get("negating_prefixes", ()))
        self.privative = tuple(lists.get("negating_suffixes", ()))
        self.opposed = [order for a, b in lists.get("opposed", ()) for order in ((a, b), (b, a))]

    def compare(self, x: str, y: str) -> list[float]:
        start, end = len(commonprefix([x, y])), len(commonprefix([x[::-1], y[::-1]]))
        if max(start, end) < MIN_STEM:
            return [0.0] * len(_NAMES)
        shorter = min(len(x), len(y))
        opposed = any(
            (x.startswith(a) and y.startswith(b) and x[len(a) :] == y[len(b) :])
            or (x.endswith(a) and y.endswith(b) and x[: -len(a)] == y[: -len(b)])
            for a, b in self.opposed
        )
        directed = zip(self._built_on(x, y, start), self._built_on(y, x, start), strict=True)
        return [
            *(value for both in directed for value in both),
            *(
                opposed,
                end / shorter * (end > MIN_STEM),
                start / shorter * (start > MIN_STEM),
                x == y,
            ),
        ]

    def _built_on(self, word: str, base: str, start: int) -> list[float]:
        prefix = word[: -len(base)].rstrip(" -") if word.endswith(base) else ""
        negates = prefix in self.negating or (
            start >= MIN_STEM
            and word.endswith(self.privative)
            and not base.endswith(self.privative)
        )
        added = len(word) - len(base) if word.startswith(base) else 0
        return [negates, bool(prefix) and not negates, added > 3 and not negates, 0 < added <= 3]


class WordForm(MirroredGroup):
    parts = (*WORD_VECTORS, "affixes")

    def extract(self, batch: Batch) -> Columns:
        affixes, vectors = _Affixes(batch.pack.affixes), batch.pack.vectors
        table = np.array([affixes.compare(x.lower(), y.lower()) for x, y in batch.names], float)
        # Spelling alone says nothing about two strings of which neither is known to be a word.
        real = [
            any(word.frequency or vectors.row(word.lemma) >= 0 for word in (pair.x, pair.y))
            for pair in batch.entries
        ]
        known = table.any(axis=1) & np.array(real)
        return where_known(known, dict(zip(_NAMES, table.T, strict=True)))

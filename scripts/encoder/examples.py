"""All that the encoder learns from, as one table of texts and arrays of rows in it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LABELS = (
    *("synonym", "antonym", "hypernym", "hyponym"),
    *("cohyponym", "unrelated", "holonym", "meronym"),
)
# The place of each label when x and y are exchanged.
INVERSE = np.array([0, 1, 3, 2, 4, 5, 7, 6])


@dataclass
class Examples:
    """texts, variants, prominence: (texts,). All pairs: (pairs, 2) rows of `texts`.

    A variant is another spelling or inflection of its text. `prominence` is how often a text is
    drawn as a term whose neighbours the teachers label; it is 0 for definitions. `allowed`:
    (labelled, labels) marks each label that a pair's source leaves possible, and `weights` says
    how often it is drawn. `matches` mean the same, and `mined` pairs met in a corpus.
    """

    texts: list[str]
    variants: list[str]
    prominence: Array
    labelled: Array
    allowed: Array
    weights: Array
    matches: Array
    mined: Array

    def write(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self) | {
            name: np.frombuffer("\n".join(getattr(self, name)).encode(), np.uint8)
            for name in ("texts", "variants")
        }
        np.savez(path, **arrays)

    @classmethod
    def read(cls, path: Path) -> "Examples":
        arrays = dict(np.load(path))
        for name in "texts", "variants":
            arrays[name] = arrays[name].tobytes().decode().split("\n")
        return cls(**arrays)

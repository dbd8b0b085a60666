"""Pretrained word vectors, at four bits a dimension."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..util.arrays import Array, Strings, decode_lines, owners
from ..util.storage import State
from .rules.german import split_compound

# The 16 levels with the least squared error for a standard normal variable (Max 1960).
_HALF = np.array([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733], np.float32)
LEVELS = np.concatenate([-_HALF[::-1], _HALF])
_BYTES = np.stack([LEVELS[np.arange(256) >> 4], LEVELS[np.arange(256) & 15]], axis=1)
MIN_STEM = 4
# Nearest neighbours are sought among this many of the most frequent words.
COMMON_WORDS = 40_000


def unit(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-9))


class Vectors:
    """Rows are in order of frequency.

    codes: (words, width / 2). scale: (width,). classes: (words,), one bit a word class. The
    dimensions before `split` come from co-occurrence, and those after it from a sentence encoder.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.words = decode_lines(state["words"])
        self.rows = dict(zip(self.words, range(len(self.words)), strict=True))
        self.width = len(state["scale"])

    @classmethod
    def compress(cls, words: Sequence[str], table: Array, classes: Array) -> "Vectors":
        table = unit(np.pad(table.astype(np.float32), ((0, 0), (0, table.shape[1] % 2))))
        scale = np.sqrt((table**2).sum(axis=0) / max(1, len(table))) + np.float32(1e-9)
        codes = ((LEVELS[1:] + LEVELS[:-1]) / 2).searchsorted(table / scale).astype(np.uint8)
        state = {"words": Strings.of(words).data, "scale": scale, "classes": classes}
        return cls(state | {"codes": codes[:, ::2] << 4 | codes[:, 1::2]})

    @classmethod
    def empty(cls) -> "Vectors":
        return cls.compress([], np.zeros((0, 2)), np.zeros(0, np.uint8))

    def extended(self, words: Sequence[str], table: Array) -> "Vectors":
        """Add another table's words, mapped here by least squares over the shared ones."""
        table = unit(table)
        table -= table.mean(axis=0)
        rows = np.array([self.rows.get(word, -1) for word in words])
        if (rows >= 0).sum() < table.shape[1]:
            return Vectors.compress(words, table, np.zeros(len(words), np.uint8))
        mapping = np.linalg.lstsq(table[rows >= 0], self.decode(rows[rows >= 0]))[0]
        joined = np.vstack([self.decode(np.arange(len(self.words))), table[rows < 0] @ mapping])
        names = self.words + [word for word in words if word not in self.rows]
        classes = np.pad(self.state["classes"], (0, len(names) - len(self.words)))
        return Vectors(self.state | Vectors.compress(names, joined, classes).state)

    def decode(self, rows: Array) -> Array:
        return unit(self._unpacked(rows))

    def cosines(self, rows: Array, others: Array) -> Array:
        """Of each row with one of the other unit vectors."""
        own = self._unpacked(rows)
        return np.einsum("ij,ij->i", own, others) / np.sqrt(np.einsum("ij,ij->i", own, own))

    def _unpacked(self, rows: Array) -> Array:
        levels = _BYTES.view(np.uint64).take(self.state["codes"][rows]).view(np.float32)
        levels *= self.state["scale"]
        return levels

    def row(self, word: str) -> int:
        """The row of a word in any letter case, or -1."""
        rows = self.rows
        return (
            rows[word] if word in rows else rows.get(word.lower(), rows.get(word.capitalize(), -1))
        )

    def lookup(self, words: Sequence[str]) -> Array:
        """(words, width). A phrase or compound gets the mean of its parts, anything else zeros."""
        parts = [self._parts(word) for word in words]
        vectors = self.decode(np.array([row for rows in parts for row in rows], np.int64))
        sizes = np.array([len(rows) for rows in parts], np.int64)
        if (sizes == 1).all():
            return vectors
        result = np.zeros((len(words), self.width), np.float32)
        result[sizes == 1] = vectors[(sizes == 1).repeat(sizes)]
        several = (sizes > 1).repeat(sizes)
        np.add.at(result, owners(sizes)[several], vectors[several])
        return unit(result)

    def nearest(self, vector: Array, word_class: int | None, n: int) -> list[str]:
        similarity = self._common @ vector
        wanted = 7 if word_class is None else 1 << word_class
        similarity[self.state["classes"][: len(similarity)] & wanted == 0] = -2
        best = np.argsort(-similarity)[:n]
        return [self.words[row] for row in best if similarity[row] > 0]

    @cached_property
    def _common(self) -> Array:
        return self.decode(np.arange(min(COMMON_WORDS, len(self.words))))

    def _parts(self, word: str) -> list[int]:
        if (row := self.row(word)) >= 0:
            return [row]
        if len(parts := word.replace("-", " ").split()) > 1:
            rows = list(map(self.row, parts))
            return rows if min(rows) >= 0 else []
        return self._derived(word.lower()) or self._compound(word)

    def _derived(self, word: str) -> list[int]:
        """The word that this one is made from by one affix."""
        affixes = self.state.get("affixes", {})
        stems = [word[len(p) :] for p in affixes.get("prefixes", ()) if word.startswith(p)]
        for suffix in affixes.get("suffixes", ()):
            if word.endswith(suffix):
                stems += [word[: -len(suffix)] + ending for ending in affixes["endings"]]
        rows = [self.row(stem) for stem in stems if len(stem) >= MIN_STEM]
        return sorted(row for row in rows if row >= 0)[:1]

    def _compound(self, word: str) -> list[int]:
        if self.state.get("compounds") and (found := split_compound(word, self.row)):
            modifier, head = found
            # The head carries more of a compound's meaning.
            return [modifier, head, head]
        return []

"""Gather pairs from many sources, settle their conflicts, and weigh them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from .examples import INVERSE, LABELS, Array, Examples

# The share of training that each kind of label is moved towards.
LABEL_SHARES = {
    ("synonym",): 0.21,
    ("antonym",): 0.08,
    ("hypernym", "hyponym"): 0.24,
    ("holonym", "meronym"): 0.055,
    ("cohyponym",): 0.155,
    ("unrelated",): 0.26,
}
# These labels are often only what a source's silence suggests, so any other overrules them.
DISTANT = {"cohyponym", "unrelated"}
MAX_TERM_CHARS = 80


class Collector:
    """A label may name several, joined by `|`, where a source does not tell them apart."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}
        self.prominence: dict[int, float] = defaultdict(float)
        self.sources: dict[str, list[tuple[int, int, str, float]]] = defaultdict(list)
        self.matches: list[tuple[int, int]] = []
        self.mined: list[tuple[int, int]] = []

    def term(self, text: str, prominence: float) -> int:
        number = self._text(text)
        self.prominence[number] = max(self.prominence[number], prominence)
        return number

    def add(self, source: str, x: str, y: str, label: str, weight: float = 1) -> None:
        if max(len(x), len(y)) <= MAX_TERM_CHARS and x and y:
            numbers = self.term(x, 1), self.term(y, 1)
            if label == "synonym" and weight >= 0.25:
                self.matches.append(numbers)
            if label == "synonym" or x.lower() != y.lower():
                self.sources[source].append((*numbers, label, weight))

    def add_rows(
        self, source: str, rows: Iterable[tuple[str, str, str]], weight: float = 1
    ) -> None:
        """The more pairs of a label that one statement implies, the less each weighs."""
        by_label = defaultdict(list)
        for x, y, label in rows:
            by_label[label].append((x, y))
        for label, pairs in by_label.items():
            for x, y in pairs:
                self.add(source, x, y, label, weight * len(pairs) ** -0.4)

    def define(self, term: str, definition: str) -> None:
        self.matches.append((self.term(term, 1), self._text(definition)))

    def examples(self, shares: Mapping[str, float], vary: Callable[[str], str]) -> Examples:
        """`shares` gives each source's share of training, and `vary` a text's variant."""
        rows = [row for rows in self.sources.values() for row in rows]
        pairs = np.array([row[:2] for row in rows], np.int32)
        names, numbers = np.unique([row[2] for row in rows], return_inverse=True)
        allowed = np.array([[label in n.split("|") for label in LABELS] for n in names])[numbers]
        weights = np.concatenate(
            [_scaled([row[3] for row in rows], shares[name]) for name, rows in self.sources.items()]
        )
        turned = pairs[:, :1] > pairs[:, 1:]
        pairs, allowed = np.sort(pairs), np.where(turned, allowed[:, INVERSE], allowed)
        kept = ~self._overruled(pairs, allowed)
        codes = np.packbits(allowed[kept], axis=1)
        _, first, same = np.unique(
            _keys(pairs[kept]) << 8 | codes[:, 0], return_index=True, return_inverse=True
        )
        # A pair that many sources repeat is surer, but must not crowd out the others.
        weights = np.bincount(same, weights[kept] ** 2) ** 0.5
        pairs, allowed = pairs[kept][first], allowed[kept][first]
        prominence = np.zeros(len(self.texts), np.float16)
        prominence[list(self.prominence)] = list(self.prominence.values())
        return Examples(
            list(self.texts),
            [vary(text) if n else "" for text, n in zip(self.texts, prominence, strict=True)],
            prominence,
            pairs,
            allowed,
            _balanced(weights, allowed),
            np.unique(np.array(self.matches, np.int32), axis=0),
            np.array(self.mined, np.int32).reshape(-1, 2),
        )

    def _text(self, text: str) -> int:
        return self.texts.setdefault(text, len(self.texts))

    def _overruled(self, pairs: Array, allowed: Array) -> Array:
        caseless = np.unique([text.lower() for text in self.texts], return_inverse=True)[1]
        keys = _keys(np.sort(caseless[pairs]))
        distant = allowed[:, [label in DISTANT for label in LABELS]].any(axis=1)
        siblings = allowed[:, LABELS.index("cohyponym")] & (allowed.sum(axis=1) == 1)
        unrelated = allowed[:, LABELS.index("unrelated")]
        return distant & np.isin(keys, keys[~distant]) | unrelated & np.isin(keys, keys[siblings])


def _keys(pairs: Array) -> Array:
    return pairs[:, 0].astype(np.int64) << 24 | pairs[:, 1]


def _scaled(weights: list[float], total: float) -> Array:
    return np.array(weights) * (total / sum(weights))


def _balanced(weights: Array, allowed: Array) -> Array:
    shares = allowed / allowed.sum(axis=1, keepdims=True)
    factors = np.ones(len(LABELS))
    for labels, wanted in LABEL_SHARES.items():
        columns = [LABELS.index(label) for label in labels]
        found = (weights @ shares[:, columns]).sum() / weights.sum()
        factors[columns] = (wanted / max(found, 1e-3)) ** 0.8
    weights = weights * (shares @ factors)
    return (weights / weights.mean()).astype(np.float16)

"""Which patterns and markers tell each label, in a user's corpus and pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..evidence.concordance import Line, lines_of
from ..evidence.markers import find_markers
from ..evidence.occurrences import Occurrences
from ..evidence.sentences import reading_cost
from ..features.counts import Counts, MarkerCounts, PatternCounts
from ..pairs.pair import UNKNOWN
from ..util.arrays import Array

MIN_PAIRS = 5
MAX_P = 0.05
# Pairs are compared within bands of 1 to 3 meetings, 4 to 15, 16 to 63, and so on.
BAND_BITS = 2
# An example is chosen among the sentences of this many of a feature's pairs.
EXAMPLE_PAIRS = 20

# Gives for a block of occurrences some names, and the occurrence that has each.
Namer = Callable[[Occurrences], tuple[Array, list[str]]]


@dataclass(frozen=True)
class Telling:
    """A pattern or a marker, as `kind` says, that more pairs of a label have than by chance.

    Of the `total` pairs that have it, `pairs` have the label, and chance would give `expected`.
    `q` is `p` adjusted for the number of tests. `example` is a meeting of the pair `x`, `y`.
    """

    label: str
    kind: str
    pattern: str
    pairs: int
    total: int
    expected: float
    p: float
    q: float
    x: str
    y: str
    example: Line


class _Test(NamedTuple):
    """`rows` are the label's pairs that have the feature."""

    label: str
    name: str
    rows: Array
    total: int
    expected: float
    p: float


def telling_patterns(
    batch: Batch, *, min_pairs: int = MIN_PAIRS, max_p: float = MAX_P, n: int | None = None
) -> list[Telling]:
    """By label, patterns before markers, the most significant first: at most `n` of each."""
    # Importing scipy.stats takes longer than loading the component.
    from scipy.stats import false_discovery_control

    if min_pairs < 1 or (n is not None and n < 1) or not 0 < max_p <= 1:
        raise ParadigmError("min_pairs and n must be at least 1, and max_p above 0 and at most 1.")
    batch = _distinct_pairs(batch)
    if len(labels := sorted(set(batch.labels))) < 2:
        raise ParadigmError(f"Telling labels apart needs at least two, but got {labels}.")
    patterns = PatternCounts()(batch)
    meetings = patterns.matrix.sum(axis=1)
    kinds: list[tuple[str, Counts, Namer]] = [("pattern", patterns, _pattern_names)]
    if batch.markers.names:
        kinds.append(("marker", MarkerCounts()(batch), partial(_marker_names, batch)))
    found = []
    for kind, counts, namer in kinds:
        tests = list(_tests(counts, np.array(batch.labels), meetings, min_pairs))
        adjusted = false_discovery_control([test.p for test in tests]).tolist() if tests else []
        ranked = sorted(zip(tests, adjusted, strict=True), key=lambda t: (t[0].p, t[0].name))
        best = [(t, q) for t, q in ranked if t.p <= max_p and len(t.rows) > t.expected]
        best = [(t, q) for t, q in best if len(t.rows) >= min_pairs]
        best = [row for label in labels for row in [r for r in best if r[0].label == label][:n]]
        examples = _examples(batch, namer, [test for test, _ in best])
        for test, q in best:
            figures = len(test.rows), test.total, test.expected, test.p, q
            example = examples[test.label, test.name]
            found.append(Telling(test.label, kind, test.name, *figures, *example))
    return sorted(found, key=lambda row: row.label)


def _distinct_pairs(batch: Batch) -> Batch:
    """A pair that is listed again, in any order or inflection, is no further support."""
    rows: dict[tuple, int] = {}
    for row, (pair, (x, y, pos)) in enumerate(zip(batch.pairs, batch.entries, strict=True)):
        if pair.label != UNKNOWN:
            rows.setdefault((frozenset([x.lemma.lower(), y.lemma.lower()]), pos, pair.label), row)
    return batch.take(list(rows.values()))


def _tests(counts: Counts, labels: Array, meetings: Array, min_pairs: int) -> Iterator[_Test]:
    """Fisher's exact test, one-sided and stratified by how often the pairs meet.

    Antonyms meet far more often than other pairs, so without strata any pattern would tell them.
    """
    bands = np.log2(np.maximum(meetings, 1)).astype(int) // BAND_BITS
    sizes = np.bincount(bands[meetings > 0])
    having = csr_array(counts.matrix.T)
    of_label = {
        label: np.bincount(bands[(meetings > 0) & (labels == label)], minlength=len(sizes))
        for label in np.unique(labels[meetings > 0]).tolist()
    }
    for feature in np.flatnonzero(np.diff(having.indptr) >= min_pairs).tolist():
        rows = having.indices[having.indptr[feature] : having.indptr[feature + 1]]
        drawn = np.bincount(bands[rows], minlength=len(sizes))
        for label, labelled in of_label.items():
            own = rows[labels[rows] == label]
            expected = float((drawn * labelled / np.maximum(sizes, 1)).sum())
            p = _upper_tail(len(own), sizes, labelled, drawn)
            yield _Test(label, counts.names[feature], own, len(rows), expected, p)


def _upper_tail(observed: int, sizes: Array, labelled: Array, drawn: Array) -> float:
    """The chance of drawing at least so many labelled pairs. Each array: (bands,)."""
    from scipy.stats import hypergeom

    bands = np.flatnonzero(drawn)[:, None]
    logs = hypergeom.logpmf(np.arange(drawn.max() + 1), sizes[bands], labelled[bands], drawn[bands])
    return min(1.0, float(reduce(np.convolve, np.exp(logs))[observed:].sum()))


def _pattern_names(found: Occurrences) -> tuple[Array, list[str]]:
    return np.arange(len(found)), found.patterns()


def _marker_names(batch: Batch, found: Occurrences) -> tuple[Array, list[str]]:
    rows, numbers = find_markers(batch.markers, found)
    return rows, [batch.markers.names[number] for number in numbers.tolist()]


def _examples(
    batch: Batch, namer: Namer, tests: Sequence[_Test]
) -> dict[tuple[str, str], tuple[str, str, Line]]:
    """For each test's label and name, a pair and the most readable of its sentences."""
    wanted = {(test.label, test.name) for test in tests}
    part = batch.take(sorted({row for test in tests for row in test.rows[:EXAMPLE_PAIRS].tolist()}))
    labels, examples = part.labels, {}
    lowest: dict[tuple[str, str], float] = defaultdict(lambda: np.inf)
    for found in part.all_occurrences():
        costs = reading_cost(found.second - found.gap, found.sentence_end - found.sentence_start)
        rows, names = namer(found)
        better = {}
        for row, pair, name in zip(rows.tolist(), found.pair[rows].tolist(), names, strict=True):
            if (key := (labels[pair], name)) in wanted and costs[row] < lowest[key]:
                lowest[key], better[key] = costs[row], row
        for key, row in better.items():
            pair = part.pairs[found.pair[row]]
            examples[key] = pair.x, pair.y, next(lines_of(found.take(slice(row, row + 1))))
    return examples

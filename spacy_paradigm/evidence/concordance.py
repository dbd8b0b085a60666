"""Every sentence in which a pair meets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ..errors import ParadigmError
from ..lang.markers import Markers
from ..lang.normalize import clean_word
from ..util.arrays import Array, slices_of
from .batch import Batch
from .markers import find_markers
from .matching import LEFT, RIGHT, follow
from .occurrences import BLOCK_TOKENS, Occurrences
from .query import SLOT_CLASSES, Part, Slot, Tokenizer, Word, of_classes, read_pattern
from .sentences import written

# Says which occurrences of a block, all in one segment, are wanted.
Filter = Callable[[Occurrences], Array]


@dataclass(frozen=True)
class Line:
    """One meeting of a pair. `x_chars` and `y_chars` are starts and ends in `sentence`."""

    pattern: str
    sentence: str
    source: str
    line: int
    x_chars: tuple[int, int]
    y_chars: tuple[int, int]

    def runs(self) -> list[tuple[str, bool]]:
        """The sentence in five stretches, each with whether it is one of the two words."""
        cuts = pairwise([0, *sorted([*self.x_chars, *self.y_chars]), len(self.sentence)])
        return [(self.sentence[start:stop], n % 2 == 1) for n, (start, stop) in enumerate(cuts)]


def concordance(
    batch: Batch, tokenizer: Tokenizer, pattern: str | None = None, marker: str | None = None
) -> Iterator[Line]:
    """The meetings of a batch's one pair, segment by segment. The filters are checked at once."""
    filters: list[Filter] = []
    if marker is not None:
        filters.append(partial(_has_marker, batch.markers, _read_marker(batch.markers, marker)))
    if pattern is not None:
        filters.append(_pattern_filter(batch, tokenizer, pattern))
    return _filtered_lines(batch, filters)


def lines_of(found: Occurrences) -> Iterator[Line]:
    """The lines of occurrences that lie in one segment."""
    for rows in slices_of(found.sentence_end - found.sentence_start, BLOCK_TOKENS):
        part = found.take(rows)
        segment = part.index.segments[part.segment[0]]
        cuts = part.sentence_start, part.first, part.gap, part.second, part.end, part.sentence_end
        columns = part.patterns(), part.sentence.tolist(), part.forward.tolist()
        for pattern, sentence, forward, *runs in zip(
            *columns, *written(segment, cuts), strict=True
        ):
            before, first, gap, second, _ = runs
            start = len(before) + len(first) + len(gap)
            spans = [
                (len(before), len(before) + len(first.rstrip())),
                (start, start + len(second.rstrip())),
            ]
            x, y = spans if forward else spans[::-1]
            source, line = segment.origin(sentence)
            yield Line(pattern, "".join(runs).rstrip(), source, line, x, y)


def _filtered_lines(batch: Batch, filters: Sequence[Filter]) -> Iterator[Line]:
    for found in batch.all_occurrences():
        for wanted in filters:
            found = found.take(wanted(found)) if len(found) else found
        yield from lines_of(found)


def _read_marker(markers: Markers, marker: str) -> list[int]:
    """The places in `markers.names` of "X but Y", or for "but" of both directions."""
    typed = clean_word(str(marker)).lower()
    names = [name.lower() for name in markers.names]
    places = [n for n, name in enumerate(names) if typed in (name, name[2:-2])]
    if not places:
        raise ParadigmError(
            f"'{marker}' is not in the marker list. To filter by any word, give the pattern "
            '"X ... WORD ... Y".'
        )
    return places


def _has_marker(markers: Markers, wanted: list[int], found: Occurrences) -> Array:
    rows, names = find_markers(markers, found)
    return np.bincount(rows[np.isin(names, wanted)], minlength=len(found)) > 0


def _pattern_filter(batch: Batch, tokenizer: Tokenizer, pattern: str) -> Filter:
    """A pattern as `evidence` lists it always finds its sentences, whatever signs are in it."""

    def is_listed(found: Occurrences) -> Array:
        return np.array(found.patterns(), object) == pattern

    try:
        parts = read_pattern(pattern, tokenizer, batch.index)
    except ParadigmError:
        if isinstance(pattern, str) and any(is_listed(b).any() for b in batch.all_occurrences()):
            return is_listed
        raise
    return lambda found: is_listed(found) | _fits(parts, found)


def _fits(parts: Sequence[Part], found: Occurrences) -> Array:
    segment = found.index.segments[found.segment[0]]
    (one, first), (two, second) = ((n, p) for n, p in enumerate(parts) if isinstance(p, Slot))
    before, between, after = (
        [part for part in stretch if isinstance(part, Word)]
        for stretch in (parts[:one], parts[one:two], parts[two:])
    )
    rows, edges = follow(segment, between, found.gap, found.second, RIGHT)
    fits = found.forward == (first.name == "X")
    for reached in (
        rows[edges == found.second[rows]],
        follow(segment, before[::-1], found.first, found.sentence_start, LEFT)[0],
        follow(segment, after, found.end, found.sentence_end, RIGHT)[0],
    ):
        fits &= np.bincount(reached, minlength=len(found)) > 0
    for slot, stops in (first, found.gap), (second, found.end):
        if slot.classes != SLOT_CLASSES:
            fits &= of_classes(slot.classes)[segment.types.pos[segment.tokens[stops - 1] >> 1]]
    return fits

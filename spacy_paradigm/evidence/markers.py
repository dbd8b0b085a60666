"""Find the discourse markers between the two words of occurrences."""

from functools import partial

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.markers import Markers
from ..lang.normalize import CLASS_BITS
from ..util.arrays import Array, find, owners
from .occurrences import Occurrences


def find_markers(markers: Markers, occurrences: Occurrences) -> tuple[Array, Array]:
    """(occurrence, place in `markers.names`), once for each marker that an occurrence has."""
    found = occurrences.gather(occurrences.gap, occurrences.second, partial(_numbers, markers))
    places = np.flatnonzero(found >= 0)
    rows = owners(occurrences.second - occurrences.gap)[places]
    names = 2 * found[places].astype(np.int64) + occurrences.forward[rows]
    cells = np.sort(rows * len(markers.names) + names)
    return np.divmod(cells[np.diff(cells, prepend=-1) > 0], max(1, len(markers.names)))


def _numbers(markers: Markers, segment: Segment, rows: Array) -> Array:
    types = segment.types
    # With many tokens, it is quicker to look each type up once.
    wanted = slice(None) if len(rows) > len(types.pos) else rows
    by_form = find(markers.keys, types.form_keys[wanted])
    by_lemma = find(markers.keys, types.entry_keys[wanted] & ~CLASS_BITS)
    numbers = np.where(by_form >= 0, by_form, by_lemma)
    return numbers[rows] if isinstance(wanted, slice) else numbers

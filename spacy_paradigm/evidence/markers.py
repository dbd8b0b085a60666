"""Find the discourse markers between the two words of occurrences."""

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.markers import Markers
from ..lang.normalize import CLASS_BITS
from ..lang.rules import rules_for
from ..lang.tags import CODES, UPOS
from ..util.arrays import Array, join, ranges
from .occurrences import Occurrences

# A preposition before one of these governs it, and so is no verb's particle.
_OPENS_OBJECT = np.isin(UPOS, ["DET", "ADJ", "NUM", "NOUN", "PROPN", "PRON"])


def find_markers(
    markers: Markers, occurrences: Occurrences, *, homographs: bool = False
) -> tuple[Array, Array]:
    """(occurrence, place in `markers.names`), once for each marker that an occurrence has.

    With `homographs`, any word that is spelled like a marker counts. Models that were trained on
    such counts must keep getting them.
    """
    cells = [np.zeros(0, np.int64)]
    for segment, own, types in occurrences.between:
        numbers, is_real = segment.derived(_marker_types, markers)
        places = (numbers.take(types) >= 0 if homographs else is_real.take(types)).nonzero()[0]
        if not len(places):
            continue
        ends = (occurrences.second[own] - occurrences.gap[own]).cumsum()
        within = ends.searchsorted(places, "right")
        rows, found = own.start + within, numbers[types[places]].astype(np.int64)
        if not homographs and rules_for(occurrences.index.lang).joins_particles:
            positions = occurrences.second[rows] - ends[within] + places
            real = ~_are_particles(segment, positions, occurrences.sentence_start[rows])
            rows, found = rows[real], found[real]
        cells.append(rows * len(markers.names) + 2 * found + occurrences.forward[rows])
    ordered = np.sort(np.concatenate(cells))
    is_new = np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]
    return np.divmod(ordered[is_new], len(markers.names))


def _marker_types(segment: Segment, markers: Markers) -> tuple[Array, Array]:
    """Each: (types,). The marker that a type is spelled like, or -1, and whether it is that one."""
    types = segment.types
    numbers = markers.numbers(types.entry_keys & ~CLASS_BITS).astype(np.int32)
    by_form, rows = join(types.form_keys, markers.keys)
    numbers[rows] = by_form
    rows, is_real = np.flatnonzero(numbers >= 0), np.zeros(len(numbers), bool)
    words = types.forms.tolist(rows), types.lemmas.tolist(rows), types.pos[rows].tolist()
    is_real[rows] = list(map(bool, map(markers.marker_of, *words)))
    return numbers, is_real


def _are_particles(segment: Segment, positions: Array, sentence_starts: Array) -> Array:
    """The index stores a particle as a preposition, but its verb shows it: fand/stattfinden."""
    types, tokens = segment.types, segment.tokens
    own, following = (types.pos[tokens[at] >> 1] for at in (positions, positions + 1))
    suspects = np.flatnonzero((own == CODES["ADP"]) & ~_OPENS_OBJECT[following])
    particles = np.zeros(len(positions), bool)
    if len(suspects):
        sizes = (positions - sentence_starts)[suspects]
        earlier = tokens[ranges(sentence_starts[suspects], sizes)] >> 1
        is_verb = types.pos[earlier] == CODES["VERB"]
        verbs, suspects = earlier[is_verb], suspects.repeat(sizes)[is_verb]
        words = map(str.lower, types.forms.tolist(tokens[positions[suspects]] >> 1))
        forms, lemmas = types.forms.tolist(verbs), types.lemmas.tolist(verbs)
        joined = [
            lemma.startswith(word) and not form.lower().startswith(word)
            for word, form, lemma in zip(words, forms, lemmas, strict=True)
        ]
        particles[suspects[np.array(joined, bool)]] = True
    return particles

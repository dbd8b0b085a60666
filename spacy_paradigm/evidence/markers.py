"""Find the discourse markers between the two words of occurrences."""

from functools import partial

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.markers import Markers
from ..lang.normalize import CLASS_BITS
from ..lang.rules import rules_for
from ..lang.tags import CODES, UPOS
from ..util.arrays import Array, owners, ranges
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
    found = occurrences.gather(occurrences.gap, occurrences.second, partial(_numbers, markers))
    places = np.flatnonzero(found >= 0)
    if not len(places):
        return places, places
    sizes = occurrences.second - occurrences.gap
    rows = owners(sizes)[places]
    if not homographs:
        positions = places + (occurrences.second - sizes.cumsum())[rows]
        real = _are_markers(markers, occurrences, rows, positions)
        places, rows = places[real], rows[real]
    names = 2 * found[places].astype(np.int64) + occurrences.forward[rows]
    cells = np.sort(rows * len(markers.names) + names)
    return np.divmod(cells[np.diff(cells, prepend=-1) > 0], len(markers.names))


def _numbers(markers: Markers, segment: Segment, rows: Array) -> Array:
    types = segment.types
    by_form = markers.numbers(types.form_keys.take(rows))
    by_lemma = markers.numbers(types.entry_keys.take(rows) & ~CLASS_BITS)
    return np.where(by_form >= 0, by_form, by_lemma)


def _are_markers(markers: Markers, found: Occurrences, rows: Array, positions: Array) -> Array:
    """Which of the tokens that are spelled like markers are ones. `rows` are their occurrences."""
    real, numbers = np.ones(len(rows), bool), found.segment[rows]
    for number in np.unique(numbers).tolist():
        segment, own = found.index.segments[number], np.flatnonzero(numbers == number)
        types = segment.types
        distinct, inverse = np.unique(segment.tokens[positions[own]] >> 1, return_inverse=True)
        words = types.forms.tolist(distinct), types.lemmas.tolist(distinct)
        read = map(markers.marker_of, *words, types.pos[distinct].tolist())
        real[own] = np.array(list(map(bool, read)))[inverse]
        if rules_for(found.index.lang).joins_particles:
            real[own] &= ~_are_particles(segment, positions[own], found.sentence_start[rows[own]])
    return real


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

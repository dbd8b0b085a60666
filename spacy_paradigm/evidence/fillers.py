"""What may stand for X or Y in a pattern: a single word, or a whole term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple, Protocol

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import CLASS_BITS, TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import UPOS
from ..terms.citation import cite
from ..terms.mentions import MentionFinder
from ..terms.spelling import Spelling
from ..util.arrays import Array, find, offsets_of, owners, ranges, renumber
from .matching import LEFT, RIGHT, next_types, sentence_limits
from .query import SLOT_CLASSES, Slot, of_classes

# A term is looked for within so many tokens of the word beside it.
MAX_TERM_TOKENS = 12
_FUNCTION_WORD = np.isin(UPOS, ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"])
# By a token's first byte.
_CAPITAL = np.isin(np.arange(256), list(ascii_uppercase.encode()))
_SEPARATOR = np.isin(np.arange(256), list(b'()[],;:!?"'))


class Found(NamedTuple):
    """Each: (fillers,). `row` is that of the edge at which one begins, and `edge` its other end.

    `key` is the same for all its inflections, and has the word class in its last two bits.
    """

    row: Array
    edge: Array
    key: Array


class Examples(NamedTuple):
    """Each: (examples,). Where a filler stands, and for how many matches."""

    key: Array
    segment: Array
    start: Array
    stop: Array
    weight: Array


Beside = Callable[[Segment, Slot, Array, Array, int], Found]


class Fillers(Protocol):
    def beside(
        self, segment: Segment, slot: Slot, edges: Array, sentences: Array, direction: int
    ) -> Found:
        """What begins at each edge and runs in the direction, within the edge's sentence."""

    def names(self, index: Index, examples: Examples) -> dict[int, str]:
        """What to call each of the examples' keys."""


class Words:
    """A single noun, verb, adjective or adverb, named by its lemma."""

    def beside(
        self, segment: Segment, slot: Slot, edges: Array, sentences: Array, direction: int
    ) -> Found:
        limits = sentence_limits(segment, sentences, direction)
        rows, types = next_types(segment, edges, limits, direction)
        fitting = of_classes(slot.classes)[segment.types.pos[types]]
        rows = rows[fitting]
        return Found(rows, edges[rows] + direction, segment.types.entry_keys[types[fitting]])

    def names(self, index: Index, examples: Examples) -> dict[int, str]:
        keys = np.unique(examples.key)
        return dict(zip(keys.tolist(), index.lemmas(keys), strict=True))


@dataclass(frozen=True)
class Terms:
    """A term of any length, named by its citation form."""

    pack: Pack

    def beside(
        self, segment: Segment, slot: Slot, edges: Array, sentences: Array, direction: int
    ) -> Found:
        """Only a window around each edge is read, as if it were a sentence."""
        if not len(edges):
            return Found(edges, edges, np.zeros(0, np.uint64))
        starts, sizes = _windows(segment, edges, sentences)
        positions = ranges(starts, sizes)
        tokens = segment.tokens[positions]
        used, renumbered = renumber(tokens >> 1)
        finder = MentionFinder(segment.types.take(used), self.pack, fillers=True)
        found = finder.find(renumbered << 1 | tokens & 1, offsets_of(sizes)[:-1])
        rows = owners(sizes)[found.start]
        start, stop = positions[found.start], positions[found.stop - 1] + 1
        near, far = (stop, start) if direction == LEFT else (start, stop)
        fitting = near == edges[rows]
        if slot.classes == ("PROPN",):
            fitting &= of_classes(slot.classes)[segment.types.pos[segment.tokens[stop - 1] >> 1]]
        elif slot.classes != SLOT_CLASSES:
            fitting &= np.isin(TERM_CLASSES, slot.classes)[found.key & CLASS_BITS]
        return Found(rows[fitting], far[fitting], found.key[fitting])

    def names(self, index: Index, examples: Examples) -> dict[int, str]:
        spellings: dict[int, list[Spelling]] = {}
        for number, segment in enumerate(index.segments):
            own = Examples(*(column[examples.segment == number] for column in examples))
            for key, spelling in zip(own.key.tolist(), _spellings(segment, own), strict=True):
                spellings.setdefault(key, []).append(spelling)
        return {key: cite(s, TERM_CLASSES[key & 3], self.pack) for key, s in spellings.items()}


def phrases_beside(
    segment: Segment, slot: Slot, edges: Array, sentences: Array, direction: int, *, most: int
) -> Found:
    """A quick guess that includes every term: any run of tokens that no function word breaks."""
    sizes = _phrase_sizes(segment, edges, sentences, direction, most)
    rows = owners(sizes)
    far = edges[rows] + direction * ranges(np.ones_like(sizes), sizes)
    return Found(rows, far, np.zeros(len(rows), np.uint64))


def _phrase_sizes(
    segment: Segment, edges: Array, sentences: Array, direction: int, most: int = MAX_TERM_TOKENS
) -> Array:
    room = np.abs(sentence_limits(segment, sentences, direction) - edges)
    sizes, rows = np.zeros_like(edges), np.arange(len(edges))
    for size in range(most):
        rows = rows[room.take(rows) > size]
        positions = edges.take(rows) + (size * direction - (direction == LEFT))
        rows = rows[~_breaks_phrase(segment, positions)]
        sizes[rows] = size + 1
    return sizes


def _breaks_phrase(segment: Segment, positions: Array) -> Array:
    """Tokens that no term has. It may have the "to" of "up-to-date" and the "A" of "vitamin A"."""
    tokens = segment.tokens.take(positions)
    spaced = tokens & segment.tokens.take(positions - 1) & 1
    return segment.derived(_breaking_types).take(tokens >> 1 << 1 | spaced)


def _breaking_types(segment: Segment) -> Array:
    """(types, 2): whether each breaks a phrase if it clings to a word, and if it stands apart."""
    types = segment.types
    initials = types.forms.data.take(types.forms.offsets[:-1])
    clinging = _SEPARATOR.take(initials)
    breaks = np.column_stack([clinging, clinging | ~_CAPITAL.take(initials)])
    return breaks & _FUNCTION_WORD.take(types.pos)[:, None]


def _windows(segment: Segment, edges: Array, sentences: Array) -> tuple[Array, Array]:
    """The start and size of the phrase around each edge, with one more token on each side.

    An article before it, for one, makes a participle part of a term.
    """
    left, right = (_phrase_sizes(segment, edges, sentences, side) + 1 for side in (LEFT, RIGHT))
    starts = np.maximum(edges - left, sentence_limits(segment, sentences, LEFT))
    return starts, np.minimum(edges + right, sentence_limits(segment, sentences, RIGHT)) - starts


def _spellings(segment: Segment, examples: Examples) -> Iterator[Spelling]:
    sizes = examples.stop - examples.start
    tokens = segment.tokens[ranges(examples.start, sizes)]
    forms, lemmas = (c.tolist(tokens >> 1) for c in (segment.types.forms, segment.types.lemmas))
    spaced = [form + " " * space for form, space in zip(forms, (tokens & 1).tolist(), strict=True)]
    opens = find(segment.sentences, examples.start.astype(segment.sentences.dtype)) >= 0
    bounds = offsets_of(sizes).tolist()
    for a, b, weight, opening in zip(
        bounds, bounds[1:], examples.weight.tolist(), opens.tolist(), strict=False
    ):
        yield Spelling((*spaced[a : b - 1], forms[b - 1]), tuple(lemmas[a:b]), weight, opening)

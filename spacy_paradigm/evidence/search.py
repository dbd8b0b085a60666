"""The pairs that fill a pattern, the commonest first."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..errors import warn
from ..lang.normalize import CLASS_BITS, OFFSET_BITS, word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, join
from .fillers import MAX_TERM_TOKENS, Beside, Terms, Words, phrases_beside
from .matches import Matches, Table
from .matching import LEFT, RIGHT, follow, sentence_limits
from .query import SLOTS, Part, Slot, Tokenizer, Word, read_pattern
from .sentences import reading_cost

# Matches are grown from this many places at a time, and fewer if optional words multiply them.
BLOCK_PLACES = 400_000
# Blocks are summed once they have this many rows, and more than the sum so far.
MAX_WAITING = 2_000_000
# Terms take ten times as long as words. By default they are left out for a pattern that may
# fit at more than so many places, and at more than this share of all tokens, as "X and Y" does.
MAX_TERM_PLACES, MAX_TERM_SHARE = 60_000, 1 / 800

# What is known of some matches, a row for each: "sentence"; the edges reached, under LEFT and
# RIGHT; and for each slot its key under its name, and its edges under (name, direction).
Growing = dict[object, Array]
Step = tuple[int, Slot | list[Word]]


def search(
    index: Index, pack: Pack, tokenizer: Tokenizer, pattern: str, terms: bool | None = None
) -> Matches:
    parts = read_pattern(pattern, tokenizer, index)
    if terms is None and _is_very_common(index, parts):
        terms = False
        warn(
            f"'{pattern}' is so common that X and Y are single words. For whole terms, which takes "
            "longer, give --terms or terms=True."
        )
    fillers = Words() if terms is False else Terms(pack)
    first, second = (part.name for part in parts if isinstance(part, Slot))
    tables = [Table.empty()]
    for number, found, steps in _seeds(index, parts, sifted=terms is not False):
        segment = index.segments[number]
        for step in steps:
            found = _grown(segment, found, step, fillers.beside)
        tables.append(_table(segment, number, _one_for_each_gap(found, first, second)))
        if sum(len(table.places) for table in tables[1:]) > max(MAX_WAITING, len(tables[0].places)):
            tables = [Table.summed(tables)]
    return Matches(index, fillers, Table.summed(tables))


def _is_very_common(index: Index, parts: Sequence[Part]) -> bool:
    limit = max(MAX_TERM_PLACES, MAX_TERM_SHARE * index.n_tokens)
    sizes = (len(found["sentence"]) for _, found, _ in _seeds(index, parts, sifted=True))
    return any(places > limit for places in accumulate(sizes))


def _seeds(
    index: Index, parts: Sequence[Part], *, sifted: bool
) -> Iterator[tuple[int, Growing, list[Step]]]:
    """Blocks of places to grow matches from: (segment's number, places, steps to take).

    If `sifted`, they are only those at which a guess at the terms gives a match.
    """
    for number, segment in enumerate(index.segments):
        anchor, addresses = _anchor(segment, parts)
        steps = _steps(parts, anchor)
        for block in _blocks(addresses, max(1, BLOCK_PLACES // _ways(parts))):
            edges, sentences = segment.positions(block), (block >> OFFSET_BITS).astype(np.int32)
            found: Growing = {"sentence": sentences, LEFT: edges, RIGHT: edges}
            if sifted:
                guessed = found | {"seed": np.arange(len(edges))}
                for done, step in enumerate(steps, 1):
                    # Where a side ends in a slot, only the term's first token decides.
                    is_last = all(direction != step[0] for direction, _ in steps[done:])
                    beside = partial(phrases_beside, most=1 if is_last else MAX_TERM_TOKENS)
                    guessed = _grown(segment, guessed, step, beside)
                found = _taken(found, np.flatnonzero(np.bincount(guessed["seed"])))
            yield number, found, steps


def _taken(found: Growing, rows: Array) -> Growing:
    return {name: column.take(rows) for name, column in found.items()}


def _anchor(segment: Segment, parts: Sequence[Part]) -> tuple[int, Array]:
    """The part from which to start, and the sorted addresses at which it may begin.

    That is the rarest ordinary word. A pattern without one is tried at every token.
    """
    spans = {
        place: segment.spans(_entry_keys(segment, part))
        for place, part in enumerate(parts)
        if isinstance(part, Word) and part.least and part.is_plain
    }
    if not spans:
        return 0, np.sort(segment.postings)
    place = min(spans, key=lambda place: spans[place][1].sum())
    postings = [segment.postings[at : at + size] for at, size in zip(*spans[place], strict=True)]
    return place, np.sort(np.concatenate(postings))


def _entry_keys(segment: Segment, word: Word) -> Array:
    """The entries of a word as a lemma, and those that it is a form of."""
    keys = word_keys(word.spellings)
    as_lemma = keys[:, None] | np.arange(int(CLASS_BITS) + 1, dtype=np.uint64)
    return np.union1d(as_lemma, segment.types.entry_keys[join(segment.types.form_keys, keys)[1]])


def _ways(parts: Sequence[Part]) -> int:
    """At most so many matches grow from one place."""
    stretches = groupby(parts, lambda part: isinstance(part, Word))
    optional = [sum(w.most - w.least for w in s if isinstance(w, Word)) for _, s in stretches]
    return int(np.prod(np.array(optional) + 1))


def _blocks(addresses: Array, size: int) -> list[Array]:
    """Cut between sentences, since two places in one may give the same match."""
    sentence_starts = addresses[size::size] >> OFFSET_BITS << OFFSET_BITS
    return np.split(addresses, addresses.searchsorted(sentence_starts))


def _steps(parts: Sequence[Part], anchor: int) -> list[Step]:
    """Each slot and each run of words, with its direction, from the anchor outwards."""
    steps: list[tuple[int, int, Slot | list[Word]]] = []
    for direction, side in (RIGHT, parts[anchor:]), (LEFT, parts[:anchor][::-1]):
        words: list[Word] = []
        steps.append((depth := 0, direction, words))
        for part in side:
            if isinstance(part, Word):
                words.append(part)
            else:
                depth, words = depth + 2, []
                steps += [(depth - 1, direction, part), (depth, direction, words)]
    # Words are cheaper to test than slots, so those around the anchor go first on both sides.
    return [step[1:] for step in sorted(steps, key=lambda step: step[0]) if step[2]]


def _grown(segment: Segment, found: Growing, step: Step, beside: Beside) -> Growing:
    direction, stretch = step
    edges, sentences = found[direction], found["sentence"]
    if isinstance(stretch, Slot):
        rows, reached, keys = beside(segment, stretch, edges, sentences, direction)
        name = stretch.name
        new: Growing = {name: keys, (name, direction): reached, (name, -direction): edges[rows]}
    else:
        limits = sentence_limits(segment, sentences, direction)
        (rows, reached), new = follow(segment, stretch, edges, limits, direction), {}
    return _taken(found, rows) | new | {direction: reached}


def _one_for_each_gap(found: Growing, first: str, second: str) -> Growing:
    """Of matches with one gap, keep the longest, but first those whose terms share a word class.

    So "hot and cold water" gives hot and cold, and "tea and cold water" tea and cold water.
    """
    start, stop = found[first, RIGHT], found[second, LEFT]
    gaps, size = start << OFFSET_BITS | stop - start, found[second, RIGHT] - found[first, LEFT]
    unlike = (found[first] ^ found[second]) & CLASS_BITS > 0
    rows = np.lexsort((-size, gaps << 1 | unlike))
    return _taken(found, rows[np.diff(gaps[rows], prepend=-1) > 0])


def _table(segment: Segment, number: int, found: Growing) -> Table:
    sentences = found["sentence"]
    starts, stops = ([found[name, side] for name in SLOTS] for side in (LEFT, RIGHT))
    gaps = np.maximum(*starts) - np.minimum(*stops)
    sizes = segment.sentences[sentences + 1].astype(np.int64) - segment.sentences[sentences]
    return Table(
        keys=np.column_stack([found[name] for name in SLOTS]),
        places=np.ones(len(sentences), np.int64),
        cost=reading_cost(gaps, sizes).astype(np.float32),
        segment=np.full(len(sentences), number, np.int32),
        sentence=sentences,
        starts=np.column_stack(starts).astype(np.uint32),
        stops=np.column_stack(stops).astype(np.uint32),
    )

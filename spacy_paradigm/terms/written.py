"""The ways in which a corpus writes its terms."""

from collections import defaultdict

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.pack import Pack
from ..util.arrays import Array, find, mix, offsets_of, ranges
from .scanning import Block, blocks_of
from .spelling import Spelling

MAX_SPELLINGS = 16


def spellings_of(index: Index, pack: Pack, keys: Array) -> dict[int, list[Spelling]]:
    """The commonest ways in which each of the sorted keys is written."""
    counted: dict[int, dict[tuple, int]] = defaultdict(lambda: defaultdict(int))
    for segment in index.segments:
        tables = [_distinct_spellings(segment, block, keys) for block in blocks_of(segment, pack)]
        identities, counts, *columns = map(np.concatenate, zip(*tables, strict=True))
        _, first, same = np.unique(identities, return_index=True, return_inverse=True)
        key, start, sizes, opens, in_heading = (column[first] for column in columns)
        tokens = segment.tokens[ranges(start, sizes)]
        spaced = tokens & 1
        spaced[sizes.cumsum() - 1] = 0
        forms = segment.types.forms.tolist(tokens >> 1)
        words = [form + " " * space for form, space in zip(forms, spaced.tolist(), strict=True)]
        lemmas, bounds = segment.types.lemmas.tolist(tokens >> 1), offsets_of(sizes).tolist()
        places = zip(opens.tolist(), in_heading.tolist(), strict=True)
        rows = key.tolist(), places, np.bincount(same, counts).tolist(), bounds, bounds[1:]
        for term, place, count, a, b in zip(*rows, strict=False):
            counted[term][tuple(words[a:b]), tuple(lemmas[a:b]), place] += int(count)
    return {
        key: [
            Spelling(words, lemmas, count, *place)
            for (words, lemmas, place), count in sorted(found.items(), key=lambda item: -item[1])
        ][:MAX_SPELLINGS]
        for key, found in counted.items()
    }


def _distinct_spellings(segment: Segment, block: Block, keys: Array) -> tuple[Array, ...]:
    """(identity, count, key, start, size, opens a sentence, is in a heading) of each spelling."""
    found = block.mentions.take(np.flatnonzero(find(keys, block.mentions.key) >= 0))
    sizes = found.stop - found.start
    places = ranges(found.start, sizes)
    hashes = mix(
        segment.types.identities[block.tokens[places] >> 1], places - found.start.repeat(sizes)
    )
    sums = np.diff(np.append(np.uint64(0), hashes.cumsum())[offsets_of(sizes)])
    fragments = block.fragments
    opens = fragments.openings(block.tokens, block.sentence_starts)[found.start]
    in_heading = fragments.headings(block.tokens, block.sentence_starts)[found.start]
    spelled = mix(mix(mix(sums, opens), in_heading), found.key)
    identities, first, counts = np.unique(spelled, return_index=True, return_counts=True)
    columns = found.key, found.start + block.offset, sizes, opens, in_heading
    return identities, counts, *(column[first] for column in columns)

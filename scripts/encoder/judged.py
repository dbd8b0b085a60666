"""Model-labelled pairs of a corpus's terms and their nearest neighbours."""

from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from spacy_paradigm.pairs.files import read_pairs

from ..term_lists import LISTS, Row

# The encoder never reads the pairs of so many terms in a hundred, for the starter to learn from.
HELD_TERMS = 25


def judged_neighbours(lang: str, *, held: bool, lists: Path = LISTS) -> Iterator[Row]:
    for path in sorted(lists.glob(f"{lang}-neighbours*.tsv")):
        for pair in read_pairs(path):
            if (crc32(pair.x.encode()) % 100 < HELD_TERMS) == held:
                yield pair.x, pair.y, str(pair.label)

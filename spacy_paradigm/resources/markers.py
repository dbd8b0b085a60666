"""Discourse markers between the two words (Roth and Schulte im Walde 2014, section 4.1)."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Array, find, owners
from ..corpus.normalize import CLASS_BITS, clean_word, word_keys
from ..corpus.occurrences import Occurrences
from ..corpus.segment import Segment
from ..errors import ParadigmError
from ..files import read_text
from ..shipped import DATA


class Markers:
    """One-word markers, each with the discourse relation that it signals."""

    def __init__(self, relations: Mapping[str, str]) -> None:
        cleaned = {clean_word(word).lower(): relation for word, relation in relations.items()}
        if phrases := [word for word in cleaned if " " in word or not word]:
            raise ParadigmError(f"A marker is one word, but the list has '{phrases[0]}'.")
        keys = word_keys(cleaned)
        self.relations = cleaned
        self.keys = np.sort(keys)
        self._words = np.array(list(cleaned), object)[keys.argsort()]
        self.names = [name for w in self._words for name in (f"Y {w} X", f"X {w} Y")]

    @classmethod
    def read(cls, path: str | Path, encoding: str = "utf-8") -> "Markers":
        """A marker on each line, optionally followed by a tab and its relation."""
        rows = [
            line.strip().partition("\t") for line in read_text(Path(path), encoding).split("\n")
        ]
        return cls({word: relation.strip() for word, _, relation in rows if word[:1] not in "#"})

    def find(self, occurrences: Occurrences) -> tuple[Array, Array]:
        """(occurrence, place in `names`), once for each marker that an occurrence has."""
        found = occurrences.gather(occurrences.gap, occurrences.second, self._numbers)
        places = np.flatnonzero(found >= 0)
        rows = owners(occurrences.second - occurrences.gap)[places]
        names = 2 * found[places].astype(np.int64) + occurrences.forward[rows]
        cells = np.sort(rows * len(self.names) + names)
        return np.divmod(cells[np.diff(cells, prepend=-1) > 0], max(1, len(self.names)))

    def among(self, tokens: list[tuple[str, str]]) -> list[str]:
        """The markers among (form, lemma) tokens, by the same rule as in the index."""
        words = (f.lower() if f.lower() in self.relations else lemma.lower() for f, lemma in tokens)
        return [word for word in dict.fromkeys(words) if word in self.relations]

    def _numbers(self, segment: Segment, rows: Array) -> Array:
        types = segment.types
        # With many tokens, it is quicker to look each type up once.
        wanted = slice(None) if len(rows) > len(types.pos) else rows
        by_form = find(self.keys, types.form_keys[wanted])
        by_lemma = find(self.keys, types.entry_keys[wanted] & ~CLASS_BITS)
        numbers = np.where(by_form >= 0, by_form, by_lemma)
        return numbers[rows] if isinstance(wanted, slice) else numbers


@cache
def default_markers(lang: str) -> Markers:
    path = DATA / lang / "markers.tsv"
    return Markers.read(path) if path.exists() else Markers({})

"""Tagged text in flat arrays: what every tagger and reader hands to the index."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array


class Paragraph(NamedTuple):
    line: int
    text: str


@dataclass
class Tokens:
    """A run of sentences.

    forms, lemmas, pos: (types,). All other arrays: (tokens,). `ids` points into the types, `starts`
    marks each sentence's first token, and `lines` is where its paragraph begins in the source.
    `heads` is the distance from a verb particle to its verb where a parser gave one, else 0.
    """

    forms: list[str]
    lemmas: list[str]
    pos: list[int]
    ids: Array
    spaces: Array
    starts: Array
    lines: Array
    heads: Array | None = None
    cuts: Counter[str] = field(default_factory=Counter)

    def add_type(self, form: str, lemma: str, pos: int) -> int:
        self.forms.append(form)
        self.lemmas.append(lemma)
        self.pos.append(pos)
        return len(self.forms) - 1

    def keep(self, wanted: Array) -> None:
        """Drop tokens. A dropped token's sentence start passes to the next one."""
        sentence = self.starts.cumsum()[wanted]
        self.starts = np.diff(sentence, prepend=-1) > 0
        self.ids, self.spaces, self.lines = (a[wanted] for a in (self.ids, self.spaces, self.lines))

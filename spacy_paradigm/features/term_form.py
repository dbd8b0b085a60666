"""What the make-up of two terms says: variants, abbreviations, heads and modifiers."""

from typing import NamedTuple

import numpy as np

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..terms.heads import heads_of, parts_of
from ..terms.initials import abbreviates
from .group import WORD_VECTORS, Columns, MirroredGroup, where_known

_SIDED = ("abbreviates", "heads", "modifies", "within")
_NAMES = [
    *(f"{name} {side}" for side in "XY" for name in _SIDED),
    *("same term", "same parts", "same head", "same modifier", "shared parts"),
]


class _Form(NamedTuple):
    text: str
    key: str
    parts: list[str]
    heads: list[str]

    @classmethod
    def of(cls, term: str, pack: Pack) -> "_Form":
        fold = pack.forms.fold
        return cls(term, fold(term), parts_of(term, pack), list(map(fold, heads_of(term, pack))))


def _shortens(short: _Form, long: _Form) -> list[bool]:
    """The columns of _SIDED: how one term is made from the other."""
    is_head = short.key in long.heads
    is_start = len(long.parts) > 1 and long.key.startswith(short.key) and len(short.key) > 2
    is_within = set(short.parts) < set(long.parts)
    is_short = len(short.text) < len(long.text) and abbreviates(short.text, long.text)
    return [is_short, is_head, is_start and not is_head, is_within]


def compare(x: str, y: str, pack: Pack) -> dict[str, float]:
    return dict(zip(_NAMES, _compare(_Form.of(x, pack), _Form.of(y, pack)), strict=True))


def _compare(x: _Form, y: _Form) -> list[float]:
    ours, theirs = set(x.parts), set(y.parts)
    complex_ = len(x.parts) > 1 and len(y.parts) > 1
    return [
        *_shortens(x, y),
        *_shortens(y, x),
        x.key == y.key,
        complex_ and ours == theirs,
        bool(x.heads and y.heads) and x.heads[-1] == y.heads[-1],
        complex_ and x.parts[0] == y.parts[0],
        len(ours & theirs) / max(1, len(ours | theirs)),
    ]


class TermForm(MirroredGroup):
    parts = WORD_VECTORS

    def extract(self, batch: Batch) -> Columns:
        forms = {term: _Form.of(term, batch.pack) for term in set(batch.terms.ravel())}
        table = np.array([_compare(forms[x], forms[y]) for x, y in batch.terms], float)
        # Spelling alone says nothing about two strings of which neither is known to be a word.
        used = np.array([x.frequency + y.frequency > 0 for x, y, _ in batch.entries])
        real = used | batch.vectors.any(axis=(1, 2))
        return where_known(table.any(axis=1) & real, dict(zip(_NAMES, table.T, strict=True)))

"""The pairs that a caller gives: a file, a frame, or rows of words, Tokens and Spans."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import ParadigmError
from ..pairs.columns import ColumnNames
from ..pairs.files import Table, read_pairs
from ..pairs.pair import Pair, as_pairs
from .words import read_words

PairSource = Table | Iterable[Sequence[Any]]


def labelled_pairs(
    pairs: PairSource, encoding: str = "utf-8", columns: ColumnNames = None
) -> list[Pair]:
    if isinstance(pairs, Table):
        return read_pairs(pairs, encoding=encoding, columns=columns)
    _refuse_columns(columns)
    return as_pairs(read_words(pairs, labelled=True), labelled=True)


def unlabelled_pairs(
    pairs: PairSource, pos: str | None, encoding: str = "utf-8", columns: ColumnNames = None
) -> list[Pair]:
    if isinstance(pairs, Table):
        pairs = read_pairs(pairs, labelled=False, encoding=encoding, columns=columns)
    else:
        _refuse_columns(columns)
    return as_pairs(read_words(pairs, labelled=False, pos=pos), labelled=False, pos=pos)


def _refuse_columns(columns: ColumnNames) -> None:
    if columns:
        raise ParadigmError("`columns` is for a file or a frame. Other rows are read in order.")

"""Read pandas frames, without importing pandas."""

from typing import Any, Protocol, runtime_checkable

from ..errors import ParadigmError
from ..lang.normalize import clean_word
from .columns import ColumnNames, Row, columns_of, given_columns, read_names, tell_columns
from .header import Layout, is_pair
from .rows import cell_text

NAME = "The frame"


@runtime_checkable
class Frame(Protocol):
    columns: Any

    def itertuples(self, *args: Any, **kwargs: Any) -> Any: ...

    def isna(self) -> Any: ...


def read_frame(frame: Frame, names: ColumnNames) -> tuple[list[Row], Layout]:
    """All rows, counted from 1, so that results line up with the frame."""
    values, gaps = (table.itertuples(index=False, name=None) for table in (frame, frame.isna()))
    rows = [
        (number, ["" if gap else clean_word(cell_text(v)) for v, gap in zip(*cells, strict=True)])
        for number, cells in enumerate(zip(values, gaps, strict=True), 1)
    ]
    headings = [clean_word(str(column)) for column in frame.columns]
    if given := read_names(names):
        return rows, Layout(0, headings, given_columns(given, headings, NAME))
    if not rows:
        return rows, Layout(0, headings, {})
    # A frame without names has its columns numbered.
    header = headings if any(isinstance(column, str) for column in frame.columns) else []
    table = columns_of(rows)
    if is_pair(header, table):
        raise ParadigmError(
            f"{NAME} has a pair for its column names ({', '.join(header)[:80]}). "
            "Read its file with header=None."
        )
    return rows, Layout(0, header, tell_columns(header, table, NAME))

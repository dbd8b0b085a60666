"""Tell a header from a title and from the first pair."""

from typing import Literal, NamedTuple

from ..errors import ParadigmError, warn
from .columns import (
    ASK,
    Column,
    ColumnNames,
    Row,
    are_classes,
    are_numbers,
    columns_of,
    given_columns,
    is_our_header,
    read_names,
    repeats,
    share,
    tell_columns,
)
from .headings import MAIN_WORDS, heading, heading_kind, heading_parts
from .pair import is_label

Verdict = Literal["header", "pair", "unclear"]

# A title and notes may fill this many rows above a header.
_TITLE_ROWS = 20
_SAMPLE_ROWS = 1000
# Above this many rows in lower case, capitals alone make a row doubtful.
_ROWS_THAT_SHOW_CASE = 5


class Layout(NamedTuple):
    """`start` is the number of rows above the data."""

    start: int
    header: list[str]
    columns: dict[str, int]


def find_layout(rows: list[Row], name: str, names: ColumnNames = None) -> Layout:
    given = read_names(names)
    if headings := {cell.lower() for cell in given.values() if not cell.isdecimal()}:
        return _layout_by_name(rows, name, given, headings)
    start = _count_titles(rows, name)
    line, top = rows[start]
    where = f"{name}, line {line}"
    verdict = _judge(rows, start)
    if verdict == "unclear" and not given:
        shown = ", ".join(filter(None, top))[:80]
        raise ParadigmError(f"{where}: '{shown}' may be a header or a pair. {ASK}")
    header = top if verdict == "header" else []
    start += bool(header)
    if not header:
        _refuse_late_header(rows[start:], name)
    if given:
        return Layout(start, header, given_columns(given, header, where))
    if start == len(rows):
        return Layout(start, header, {})
    columns = tell_columns(header, columns_of(rows[start:]), where)
    if header and not is_our_header(header):
        taken = [
            f"{c} is '{top[columns[c]]}'"
            for c in ("x", "y", "label")
            if columns.get(c, len(top)) < len(top)
        ]
        warn(f"{where}: took this row for a header, in which {', '.join(taken)}.")
    return Layout(start, header, columns)


def _layout_by_name(
    rows: list[Row], name: str, given: dict[str, str], headings: set[str]
) -> Layout:
    found = [len(headings & set(map(str.lower, cells))) for _, cells in rows[:_TITLE_ROWS]]
    place = found.index(max(found))
    line, header = rows[place]
    return Layout(place + 1, header, given_columns(given, header, f"{name}, line {line}"))


def _count_titles(rows: list[Row], name: str) -> int:
    """The number of rows above the table."""
    filled = [list(filter(None, cells)) for _, cells in rows[:_TITLE_ROWS]]
    # Above a header, any row is a title that has one cell or is a note such as "Date: ...".
    for place, cells in enumerate(filled):
        if len(cells) > 1 and not cells[0].endswith(":"):
            if _judge(rows, place) == "header":
                return place
            break
    # So is a narrower row above a header that no pair could be taken for.
    for place, cells in enumerate(filled):
        if _is_plain_header(cells) and all(len(row) < len(cells) for row in filled[:place]):
            if any(is_label(cell) for row in filled[:place] for cell in row[2:]):
                break
            for (line, _), note in zip(rows, filled[:place], strict=False):
                if len(note) > 1:
                    warn(f"{name}, line {line}: took '{note[0][:40]}' for a title.")
            return place
    # Elsewhere, one word is a pair that lacks the other, which must not be dropped.
    start = 0
    while start + 1 < len(filled) and len(filled[start]) == 1:
        if " " not in (title := filled[start][0]) and ":" not in title:
            break
        warn(f"{name}, line {rows[start][0]}: took '{title[:40]}' for a title.")
        start += 1
    return start


def _is_plain_header(cells: list[str]) -> bool:
    """Whether a row has our headings for x, y and one more column, and no label."""
    return (
        len(cells) > 2
        and not any(map(is_label, cells))
        and is_our_header(cells)
        and len(set(map(heading, cells)) - {None}) > 2
    )


def _refuse_late_header(rows: list[Row], name: str) -> None:
    for line, cells in rows[1:]:
        if _is_plain_header(cells):
            raise ParadigmError(
                f"{name}, line {line}: a header below rows that may be pairs. Move it to the top."
            )


def is_pair(header: list[str], table: list[Column]) -> bool:
    """Whether a supposed header has a label above labels."""
    columns = list(zip(header, table, strict=False))[2:]
    return any(is_label(cell) and share(is_label, below) >= 0.5 for cell, below in columns)


def _judge(rows: list[Row], place: int) -> Verdict:
    """What the first row of a table is, by its own words and by the columns below it."""
    top, table = rows[place][1], columns_of(rows[place + 1 : place + 1 + _SAMPLE_ROWS])
    cells = list(filter(None, top))
    # pandas numbers the columns of a frame without names.
    if _is_plain_header(top) or (len(cells) > 2 and cells == list(map(str, range(len(cells))))):
        return "header"
    has_value = any(is_label(cell) or are_numbers([cell]) for cell in cells[2:])
    if len(cells) < 2 or (has_value and not table):
        return "pair"
    columns = [(cell, list(filter(None, below))) for cell, below in zip(top, table, strict=False)]
    columns = [(cell, below) for cell, below in columns if cell and below]
    # Of two columns, both hold words, whatever these look like.
    fits = {
        cell: _fits(cell, below, may_be_own_labels=at >= 2)
        for at, (cell, below) in enumerate(columns if len(cells) > 2 else [])
    }
    values = [cell for cell, fit in fits.items() if fit]
    misfits = [cell for cell, fit in fits.items() if fit is False]
    if is_our_header(top) and not {"first", "second"} & set(map(str.lower, cells)):
        return "header" if all(map(heading, values)) else "pair"
    capitals = [cell[0].isupper() for cell, below in columns if share(str.islower, below) == 1]
    has_capitals = len(capitals) > 1 and all(capitals)
    n_headings = sum(heading_kind(cell) is not None for cell in cells)
    # A label of the user's own, such as "kind of", may read like a heading, but not its words too.
    is_named = any(heading(cell) or (heading_kind(cell) and n_headings > 1) for cell in misfits)
    if any(map(is_label, values)) or (values and not is_named):
        return "pair"
    if misfits:
        return "header" if is_named or has_capitals or _has_phrase(cells) else "unclear"
    return _judge_words(cells, has_capitals, len(rows) - place - 1)


def _judge_words(cells: list[str], has_capitals: bool, n_below: int) -> Verdict:
    """For a row above words alone. With `has_capitals`, these are in lower case and it is not."""
    kinds = [heading_kind(cell) for cell in cells]
    if None not in kinds and "word" in kinds:
        return "header" if _has_phrase(cells) or len(cells) > 2 or has_capitals else "unclear"
    first, is_capitalised = cells[0].lower(), all(cell[0].isupper() for cell in cells)
    is_doubtful = (
        first in MAIN_WORDS
        or (len(cells) > 2 and first in ("x", "id"))
        or _has_phrase(cells)
        or (is_capitalised and ("word" in kinds or None not in kinds))
        or (has_capitals and n_below >= _ROWS_THAT_SHOW_CASE)
    )
    return "unclear" if is_doubtful else "pair"


def _has_phrase(cells: list[str]) -> bool:
    """Unlike the synonyms "word" and "term", "Word 1" and "Related term" are surely headings."""
    return any(heading_kind(cell) == "word" and len(heading_parts(cell)) > 1 for cell in cells)


def _fits(cell: str, below: Column, may_be_own_labels: bool) -> bool | None:
    """Whether a cell is like the labels, word classes or numbers below it. None above words."""
    if are_numbers(below):
        return are_numbers([cell])
    if are_classes(below):
        return are_classes([cell])
    if share(is_label, below) >= 0.5 or (may_be_own_labels and repeats(below)):
        return is_label(cell) or cell.lower() in map(str.lower, below)
    return None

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
    verdict = _judge(top, columns_of(rows[start + 1 :]))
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
            if _judge(rows[place][1], columns_of(rows[place + 1 :])) == "header":
                return place
            break
    # So is a narrower row above a header that no pair could be taken for.
    for place, cells in enumerate(filled):
        if _is_plain_header(cells) and all(len(row) < len(cells) for row in filled[:place]):
            if any(is_label(cell) for row in filled[:place] for cell in row[2:]):
                break
            for (line, _), title in zip(rows, filled[:place], strict=False):
                if len(title) > 1:
                    warn(f"{name}, line {line}: took '{title[0][:40]}' for a title.")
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
        is_our_header(cells)
        and len(set(map(heading, cells)) - {None}) > 2
        and not any(map(is_label, cells))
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


def _judge(top: list[str], table: list[Column]) -> Verdict:
    """What a table's first row is, by its own words and by the columns below it."""
    cells = list(filter(None, top))
    if len(cells) < 2:
        return "pair"
    # pandas writes this for a frame without names.
    if len(top) > 2 and cells == list(map(str, range(len(cells)))):
        return "header"
    columns = [(cell, list(filter(None, below))) for cell, below in zip(top, table, strict=False)]
    columns = [(cell, below) for cell, below in columns if cell and below]
    # Of two columns, both hold words, whatever these look like.
    fits = {
        cell: _fits(cell, below, may_be_own_labels=place >= 2)
        for place, (cell, below) in enumerate(columns if len(cells) > 2 else [])
    }
    has_value = len(cells) > 2 and any(is_label(c) or are_numbers([c]) for c in cells[2:])
    if is_our_header(top) and not {"first", "second"} & {cell.lower() for cell in cells}:
        is_value_of_its_column = any(fit and not heading(cell) for cell, fit in fits.items())
        return "pair" if is_value_of_its_column or (has_value and not table) else "header"
    if _is_plain_header(top):
        return "header"
    if True in fits.values() or (has_value and not table):
        return "pair"
    kinds = [heading_kind(cell) for cell in cells]
    # "Word 1" and "Related term" are surely headings, but "word" and "term" are synonyms.
    has_phrase = any(heading_kind(c) == "word" and len(heading_parts(c)) > 1 for c in cells)
    in_lower_case = [cell[0].isupper() for cell, below in columns if share(str.islower, below) == 1]
    has_capitals = len(in_lower_case) > 1 and all(in_lower_case)
    if misfits := [cell for cell, fit in fits.items() if fit is False]:
        is_named = any(heading_kind(cell) for cell in misfits)
        return "header" if is_named or has_phrase or has_capitals else "unclear"
    if None not in kinds and "word" in kinds:
        is_numbered = has_phrase or len(cells) > 2
        return "header" if is_numbered or has_capitals else "unclear"
    if cells[0].lower() in MAIN_WORDS or (len(cells) > 2 and cells[0].lower() in ("x", "id")):
        return "unclear"
    is_capitalised = all(cell[0].isupper() for cell in cells)
    if has_phrase or (is_capitalised and ("word" in kinds or None not in kinds)):
        return "unclear"
    has_enough_rows = len(table[0]) >= _ROWS_THAT_SHOW_CASE if table else False
    return "unclear" if has_capitals and has_enough_rows else "pair"


def _fits(cell: str, below: Column, may_be_own_labels: bool) -> bool | None:
    """Whether a cell is like the labels, word classes or numbers below it. None above words."""
    if are_numbers(below):
        return are_numbers([cell])
    if are_classes(below):
        return are_classes([cell])
    if share(is_label, below) >= 0.5 or (may_be_own_labels and repeats(below)):
        return is_label(cell) or cell.lower() in map(str.lower, below)
    return None

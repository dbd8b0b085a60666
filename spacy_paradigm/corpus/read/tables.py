"""The text column of a CSV file or a workbook, read as a stream."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from ...errors import ParadigmError
from ...lang.normalize import clean_word
from ...lang.tokens import Paragraph
from ...util.files import open_text, plain_name
from .formats import MAX_RECORD_CHARS

TABLE_FORMATS = ("csv", "xlsx")
_DELIMITERS = ",;\t|"
# A title and notes may stand above the header.
_HEADER_ROWS = 20
_SAMPLE_LINES = 1000

Row = tuple[int, list[str]]


def table_format(path: Path, name: str, field: str, encoding: str) -> str | None:
    suffix = Path(plain_name(path)).suffix.lower()
    if suffix == ".tsv":
        # Leipzig's and vertical files are named so too, and have no header.
        with open_text(path, name, encoding) as (_, file):
            return "csv" if _find_delimiter(list(islice(file, _HEADER_ROWS)), field) else None
    return {".csv": "csv", ".xlsx": "xlsx", ".xlsm": "xlsx"}.get(suffix)


def read_column(
    path: Path, name: str, format: str, field: str, encoding: str
) -> Iterator[Paragraph]:
    """The cells under the heading `field`, with their lines or rows."""
    if format == "xlsx":
        yield from _workbook_cells(path, name, field)
    else:
        with open_text(path, name, encoding) as (_, file):
            yield from _csv_cells(file, name, field)


def _column(cells: list[str], field: str) -> int | None:
    headings = [clean_word(cell).lower() for cell in cells]
    wanted = clean_word(field).lower()
    return headings.index(wanted) if wanted in headings else None


def _no_column(name: str, field: str, first_row: str) -> ParadigmError:
    return ParadigmError(
        f"{name} has no column '{field}'; it begins with '{clean_word(first_row)[:80]}'. "
        "Name the heading of its text with --text-field."
    )


def _find_delimiter(lines: list[str], field: str) -> tuple[str, int] | None:
    """The delimiter that makes `field` a heading, and the number of lines above the header."""
    for above, line in enumerate(lines[:_HEADER_ROWS]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            if _column(cells, field) is not None:
                return delimiter, above
    return None


def _has_plain_quotes(lines: list[str], delimiter: str) -> bool:
    """Many programs write tabs without quoting, so that a cell may open with a quotation."""
    try:
        list(csv.reader(lines, delimiter=delimiter, strict=True))
    except csv.Error as error:
        # The sample may end within a quoted cell.
        return delimiter == "\t" and "end of data" not in str(error)
    return False


def _csv_cells(file: IO[str], name: str, field: str) -> Iterator[Paragraph]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    sample = list(islice(file, _SAMPLE_LINES))
    if not (found := _find_delimiter(sample, field)):
        raise _no_column(name, field, "".join(sample[:1]))
    delimiter, above = found
    quoting: Any = csv.QUOTE_NONE if _has_plain_quotes(sample, delimiter) else csv.QUOTE_MINIMAL
    lines = chain(sample[above:], file)
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = above + 1
    try:
        header = next(reader)
        column = _column(header, field) or 0
        line += 1
        for cells in reader:
            if len(header) == 1:
                cells = [f"{delimiter} ".join(cells)]
            elif any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"more cells than headings. Put quotes around a '{delimiter}'")
            # Joined exports repeat their header.
            if len(cells) > column and cells != header:
                yield Paragraph(line, cells[column])
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise ParadigmError(f"{name}, line {line}: not valid CSV: {error}.") from None


def _workbook_cells(path: Path, name: str, field: str) -> Iterator[Paragraph]:
    """The column in every sheet that has it."""
    first_row, found = "", False
    column = None
    for number, cells in _workbook_rows(path, name):
        first_row = first_row or ", ".join(filter(None, cells))
        if number == 1:
            column = None
        if column is None and number <= _HEADER_ROWS:
            column = _column(cells, field)
            found |= column is not None
        elif column is not None and len(cells) > column:
            yield Paragraph(number, cells[column])
    if not found:
        raise _no_column(name, field, first_row)


def _workbook_rows(path: Path, name: str) -> Iterator[Row]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with path.open("rb") as file:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                for number, values in enumerate(sheet.values, 1):
                    yield number, [unescape(v) if isinstance(v, str) else "" for v in values]
    except Exception as error:  # A damaged file fails in the ZIP, XML or Excel layer, in any way.
        raise ParadigmError(f"{name} cannot be read as a workbook: {error}") from None

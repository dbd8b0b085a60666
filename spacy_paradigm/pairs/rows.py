"""Split CSV, TSV, workbooks and JSON Lines into rows of cells."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from ..errors import ParadigmError
from ..util.files import read_text
from .columns import ASK, Row
from .headings import COLUMNS, heading
from .review import DRAFT_COLUMNS

WORKBOOKS = (".xlsx", ".xlsm")


def read_rows(path: Path, name: str, encoding: str, own_keys: Iterable[str] = ()) -> list[Row]:
    """`own_keys` are the keys of JSON records to read besides ours."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ParadigmError(f"{name}: save this spreadsheet as .xlsx or CSV.")
    if path.suffix.lower() in WORKBOOKS:
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions, which we do not read.
            warnings.simplefilter("ignore", UserWarning)
            return _excel_rows(path)
    text = read_text(path, encoding)
    if re.match(r'\s*(\{\s*"|\[\s*["{\[])', text):
        return _json_rows(text, name, set(own_keys))
    # Excel's own first line names the separator.
    declared = re.match(r'"?sep=(.)"?\s*\n', text)
    text = "\n" + text[declared.end() :] if declared else text
    sample = [line for line in text.split("\n")[:200] if line.strip() and line[0] != "#"]
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in sample))
    reader = csv.reader(
        io.StringIO(text + "\n\n"),
        delimiter=declared[1] if declared else delimiter,
        skipinitialspace=True,
    )
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            # An open quote would swallow the rows below it.
            swallowed = [cell for cell in cells if "\n" in cell and delimiter in cell]
            if any(
                cell.count(delimiter) >= cell.count("\n") + (delimiter != "\t")
                for cell in swallowed
            ):
                raise csv.Error("a quotation mark is not closed")
            rows.append((line, cells))
            line = reader.line_num + 1
        if rows[-1][1]:
            line = rows[-1][0]
            raise csv.Error("a quotation mark is not closed")
    except csv.Error as error:
        raise ParadigmError(f"{name}, line {line}: {error}.") from None
    return rows


def _excel_rows(path: Path) -> list[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = [(n, list(map(cell_text, cells))) for n, cells in enumerate(sheet.values, 1)]
            if any(any(cells) for _, cells in rows):
                sheets[sheet.title] = rows
    except Exception as error:  # A damaged file fails in the ZIP, XML or Excel layer, in any way.
        raise ParadigmError(
            f"{path} cannot be read as a workbook: {' '.join(str(error).split())}"
        ) from None
    # A sheet of notes has one column.
    wide = {t: rows for t, rows in sheets.items() if any(sum(map(bool, c)) > 1 for _, c in rows)}
    sheets = wide or sheets
    if len(sheets) > 1:
        raise ParadigmError(f"{path} has tables on several sheets ({', '.join(sheets)}). Keep one.")
    return next(iter(sheets.values()), [])


def cell_text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _json_rows(text: str, name: str, own_keys: set[str]) -> list[Row]:
    records = []
    for line, content in enumerate(text.split("\n"), 1):
        try:
            if content.strip():
                records.append((line, json.loads(content.lstrip("\ufeff"))))
        except (json.JSONDecodeError, RecursionError) as error:
            raise ParadigmError(f"{name}, line {line}: not JSON Lines ({error}).") from None
    keys = {key for _, record in records if isinstance(record, dict) for key in record}
    columns = [*COLUMNS, *(column for column in DRAFT_COLUMNS if column in keys)]
    columns += sorted(keys.intersection(own_keys).difference(columns))
    rows: list[Row] = [(0, columns)]
    for line, record in records:
        if isinstance(record, dict):
            named = {heading(key): value for key, value in record.items()} | record
            record = [named.get(column) for column in columns]
        if not isinstance(record, list) or any(isinstance(v, list | dict) for v in record):
            raise ParadigmError(f"{name}, line {line}: expected one pair on each line.")
        if all(value is None for value in record):
            raise ParadigmError(f"{name}, line {line}: expected the keys x and y. {ASK}")
        rows.append((line, list(map(cell_text, record))))
    return rows

"""Read pair files as people save them, and write tables that are safe in a spreadsheet."""

import csv
import difflib
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .corpus.normalize import clean_word
from .errors import ParadigmError
from .files import read_text
from .pairs import LABELS, Pair, is_label, is_word_class, read_class, read_label, read_term

_COLUMNS = {
    "x": "x word1 worda term1 w1 wort1 target first",
    "y": "y word2 wordb term2 w2 wort2 response relatum second",
    "label": "label relation rel gold beziehung",
    "pos": "pos wordclass partofspeech wortart",
    "strength": "strength",
    "origin": "origin",
    "score": "score",
}
_HEADINGS = {alias: column for column, aliases in _COLUMNS.items() for alias in aliases.split()}
_FORMULA = re.compile(r"'*[=+\-@]")
# A title and notes may fill this many rows above a header.
_TITLE_ROWS = 20

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Record:
    where: str
    cells: dict[str, str]

    def number(self, column: str, default: float) -> float:
        text = self.cells.get(column) or str(default)
        if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text):
            raise ParadigmError(
                f"{self.where}: the {column} '{text}' is not a number of 0 or more."
            )
        return float(text.replace(",", "."))

    def pair(self, labelled: bool) -> Pair:
        for column in ("x", "y", "label")[: 2 + labelled]:
            if not self.cells.get(column):
                what = "label" if column == "label" else f"word {column}"
                raise ParadigmError(f"{self.where}: the {what} is missing.")
        strength = self.number("strength", 1) if labelled else 1.0
        try:
            words = read_term(self.cells["x"]), read_term(self.cells["y"])
            pos = read_class(self.cells.get("pos"))
        except ParadigmError as error:
            raise ParadigmError(f"{self.where}: {error}") from None
        label = read_label(self.cells["label"]) if labelled else None
        return Pair(*words, label, pos, strength, self.cells.get("origin", "").lower())


def read_pairs(path: str | Path, *, labelled: bool = True, encoding: str = "utf-8") -> list[Pair]:
    """One pair for each row that is not empty. "-" is standard input."""
    records = read_records(path, encoding)
    pairs = [record.pair(labelled) for record in records]
    if labelled and not pairs:
        raise ParadigmError(f"{path} holds no pairs.")
    return _check_labels(pairs, records) if labelled else pairs


def read_records(path: str | Path, encoding: str = "utf-8") -> list[Record]:
    """The rows of a table, with their cells under our column names."""
    name = "standard input" if str(path) == "-" else str(path)
    rows = _read_rows(Path(path), name, encoding)
    rows = [(line, [_unescape(clean_word(cell)) for cell in cells]) for line, cells in rows]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    origins = [found[1] for _, c in rows if (found := re.match(r"# ?origin: (.+)", c[0], re.I))]
    rows = [(line, cells) for line, cells in rows if not _is_comment(cells)]
    if not rows:
        return []
    start, columns = _find_columns(rows, name)
    heading = rows[start - 1][1] if start else None
    return [
        Record(
            f"{name}, line {line}",
            {"origin": ",".join(origins)}
            | {column: cells[at] for column, at in columns.items() if "".join(cells[at : at + 1])},
        )
        for line, cells in rows[start:]
        if cells != heading
    ]


def read_terms(path: Path, encoding: str = "utf-8") -> list[str]:
    """The first cell of each row that is neither empty nor a comment."""
    rows = (
        [_unescape(clean_word(c)) for c in cells]
        for _, cells in _read_rows(path, str(path), encoding)
    )
    return [next(filter(None, cells)) for cells in rows if any(cells) and not _is_comment(cells)]


def write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write TSV. An apostrophe keeps a spreadsheet from running a cell as a formula."""
    writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not any(cells[1:])


def _read_rows(path: Path, name: str, encoding: str) -> list[Row]:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ParadigmError(f"{name}: save this spreadsheet as .xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _excel_rows(path)
    text = read_text(path, encoding)
    if re.match(r'\s*(\{\s*"|\[\s*["{\[])', text):
        return _json_rows(text, name)
    # Excel's own first line names the separator.
    declared = re.match(r'"?sep=(.)"?\s*\n', text)
    text = "\n" + text[declared.end() :] if declared else text
    sample = [line for line in text.split("\n")[:200] if line.strip() and line[0] != "#"]
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in sample))
    reader = csv.reader(
        io.StringIO(text), delimiter=declared[1] if declared else delimiter, skipinitialspace=True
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
    except csv.Error as error:
        raise ParadigmError(f"{name}, line {line}: {error}.") from None
    return rows


def _excel_rows(path: Path) -> list[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise ParadigmError(f"{path} cannot be read as a workbook: {error}") from None
    sheets = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        rows = [(n, list(map(_cell_text, cells))) for n, cells in enumerate(sheet.values, 1)]
        if any(sum(map(bool, cells)) > 1 for _, cells in rows):
            sheets[sheet.title] = rows
    if len(sheets) > 1:
        raise ParadigmError(f"{path} has tables on several sheets ({', '.join(sheets)}). Keep one.")
    return next(iter(sheets.values()), [])


def _cell_text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _json_rows(text: str, name: str) -> list[Row]:
    records = []
    for line, content in enumerate(text.split("\n"), 1):
        try:
            if content.strip():
                records.append((line, json.loads(content.lstrip("\ufeff"))))
        except json.JSONDecodeError as error:
            raise ParadigmError(f"{name}, line {line}: not JSON Lines ({error.msg}).") from None
    rows: list[Row] = [(0, list(_COLUMNS))]
    for line, record in records:
        if isinstance(record, dict):
            named = {_heading(key): value for key, value in record.items()}
            record = [named.get(column) for column in _COLUMNS]
        if not isinstance(record, list) or any(isinstance(v, list | dict) for v in record):
            raise ParadigmError(f"{name}, line {line}: expected one pair on each line.")
        if all(value is None for value in record):
            raise ParadigmError(f"{name}, line {line}: expected the keys x and y.")
        rows.append((line, list(map(_cell_text, record))))
    return rows


def _heading(cell: str) -> str | None:
    return _HEADINGS.get(re.sub(r"[\s_#-]", "", cell.lower()))


def _find_columns(rows: list[Row], name: str) -> tuple[int, dict[str, int]]:
    """Where the data starts, and the place of each column."""
    for number, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        headings = list(map(_heading, cells))
        # "x, y, antonym" and "first, second" are pairs, not headers.
        is_data = any(map(is_label, cells)) or cells == ["first", "second"]
        if "x" in headings and "y" in headings and not is_data:
            if twice := [h for h, n in Counter(headings).items() if h and n > 1]:
                raise ParadigmError(f"{name}, line {line}: two columns are named '{twice[0]}'.")
            return number + 1, {h: place for place, h in enumerate(headings) if h}
        if any(map(is_label, cells)):
            break
    return _guess_columns(rows, name)


def _guess_columns(rows: list[Row], name: str) -> tuple[int, dict[str, int]]:
    """Without our header, tell the columns by what they hold."""
    # A title has one cell. So has a pair that lacks a word, which must not be dropped.
    titles = 0
    while titles + 1 < len(rows) and len(filled := list(filter(None, rows[titles][1]))) == 1:
        if filled[0].count(" ") < 1 and ":" not in filled[0]:
            break
        titles += 1
    body = [cells for _, cells in rows[titles:]]
    width = max(map(len, body))
    values = [[cells[at] for cells in body if "".join(cells[at : at + 1])] for at in range(width)]
    free = [at for at in range(width) if values[at]]
    columns = {}
    for column, fits in ("label", is_label), ("pos", is_word_class):
        shares = {at: sum(map(fits, values[at])) / len(values[at]) for at in reversed(free)}
        if len(free) > 2 and shares[best := max(shares, key=shares.__getitem__)] >= 0.5:
            columns[column] = best
            free.remove(best)
    if len(free) > 2 and len(body) > 1 and all(value.isdigit() for value in values[free[0]][1:]):
        free = free[1:]
    if len(free) < 2:
        raise ParadigmError(
            f"{name}, line {rows[titles][0]}: expected two words, separated by a tab, comma or "
            "semicolon."
        )
    columns["x"], columns["y"] = free[:2]
    if "label" not in columns and len(free) > 2:
        columns["label"] = free[2]
    # A header in other words gives itself away above the labels or the word classes.
    first = body[0] + [""] * width
    has_header = any(_heading(first[columns[c]]) == c for c in ("label", "pos") if c in columns)
    return titles + has_header, columns


def _check_labels(pairs: list[Pair], records: list[Record]) -> list[Pair]:
    """Give a label one spelling whatever its case, and refuse what looks like a typing error."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(str(pair.label) for pair in pairs).most_common():
        spelling.setdefault(label.lower(), label)
    counts = Counter(str(pair.label).lower() for pair in pairs)
    usual = {*LABELS, "syn", "ant", "hyp", "random", *(k for k, n in counts.items() if n > 2)}
    for pair, record in zip(pairs, records, strict=True):
        label = str(pair.label).lower()
        suspect = counts[label] == 1 and not is_label(label)
        if suspect and (close := difflib.get_close_matches(label, usual, 1, 0.8)):
            raise ParadigmError(
                f"{record.where}: the label '{pair.label}' occurs once. Is '{close[0]}' meant?"
            )
    return [pair._replace(label=spelling[str(pair.label).lower()]) for pair in pairs]

"""Read pair files as people save them, and write tables that are safe in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import IO

from ..errors import ParadigmError, warn
from ..lang.normalize import clean_word
from ..util.files import read_text
from .columns import ColumnNames, read_names
from .frames import NAME, Frame, read_frame
from .header import Layout, find_layout
from .pair import (
    UNKNOWN,
    Pair,
    Prediction,
    check_labels,
    is_label,
    read_class,
    read_label,
    read_term,
)
from .review import column_name, is_checked, needs_marks
from .rows import WORKBOOKS, read_rows

PREDICTION_COLUMNS = ["x", "y", "label", "score", "pos", "x_lemma", "y_lemma", "count", "sources"]
_FORMULA = re.compile(r"'*[=+\-@]")

Table = str | Path | Frame


@dataclass(frozen=True)
class Record:
    where: str
    cells: dict[str, str]
    # Every cell, empty ones too, under the name that the header gives it.
    row: dict[str, str]

    @property
    def checked(self) -> bool:
        return is_checked(self.row | self.cells, self.where)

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


def read_pairs(
    source: Table, *, labelled: bool = True, encoding: str = "utf-8", columns: ColumnNames = None
) -> list[Pair]:
    """One pair for each row that is not empty. "-" is standard input."""
    records, name = read_records(source, encoding, columns), _name_of(source)
    if labelled and records and needs_marks(records[0].row):
        records = _reviewed(records, name)
    pairs = [record.pair(labelled) for record in records]
    if labelled and not pairs:
        raise ParadigmError(f"{name} holds no pairs.")
    return check_labels(pairs, [r.where for r in records]) if labelled else pairs


def _reviewed(records: list[Record], name: str) -> list[Record]:
    """A model's guesses are no labels until a person has marked them."""
    checked = [record for record in records if record.checked]
    if not checked:
        how = "Put" if "checked" in records[0].row else "Add a column named 'checked', and put"
        raise ParadigmError(
            f"{name}: no row is checked, so its labels are only a model's guesses. {how} a mark "
            "such as x in the 'checked' cell of each row that you have decided."
        )
    if len(checked) < len(records):
        warn(f"{name}: took the {len(checked):,} checked rows, of {len(records):,}.")
    return checked


def read_records(
    source: Table, encoding: str = "utf-8", columns: ColumnNames = None
) -> list[Record]:
    """The rows of a table, with their cells under our column names."""
    name = _name_of(source)
    if isinstance(source, Frame):
        rows, layout = read_frame(source, columns)
        return [_record(f"{name}, row {number}", cells, layout) for number, cells in rows]
    rows = read_rows(Path(source), name, encoding, read_names(columns).values())
    rows = [(line, [_unescape(clean_word(cell)) for cell in cells]) for line, cells in rows]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    origins = [found[1] for _, c in rows if (found := re.match(r"# ?origin: (.+)", c[0], re.I))]
    rows = [(line, cells) for line, cells in rows if not _is_comment(cells)]
    if not rows:
        return []
    layout = find_layout(rows, name, columns)
    return [
        _record(f"{name}, line {line}", cells, layout, ",".join(origins))
        for line, cells in rows[layout.start :]
        # Joined files repeat their header.
        if cells != layout.header
    ]


def _record(where: str, cells: list[str], layout: Layout, origin: str = "") -> Record:
    _, header, columns = layout
    # An unquoted comma within a word pushes the label out of its column.
    if len(header) > 2 and any(map(is_label, cells[len(header) :])):
        raise ParadigmError(f"{where}: more cells than the header has.")
    named = {column: cells[at] for column, at in columns.items() if "".join(cells[at : at + 1])}
    row = dict(zip_longest(map(column_name, header), cells[: len(header)], fillvalue=""))
    return Record(where, {"origin": origin} | named, row)


def _name_of(source: Table) -> str:
    if isinstance(source, Frame):
        return NAME
    return "standard input" if str(source) == "-" else str(source)


def read_terms(path: Path, encoding: str = "utf-8") -> list[str]:
    """The first cell of each row that is neither empty nor a comment."""
    if path.suffix.lower() in (".csv", *WORKBOOKS):
        rows = [cells for _, cells in read_rows(path, str(path), encoding)]
    else:
        rows = [line.split("\t") for line in read_text(path, encoding).split("\n")]
    rows = [[_unescape(clean_word(cell)) for cell in cells] for cells in rows]
    return [next(filter(None, cells)) for cells in rows if any(cells) and not _is_comment(cells)]


def prediction_row(p: Prediction) -> list[object]:
    label, score = p.label or UNKNOWN, f"{p.score:.4f}"
    return [p.x, p.y, label, score, p.pos or "", *p.lemmas, p.count, ",".join(p.sources)]


def write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write TSV. An apostrophe keeps a spreadsheet from running a cell as a formula."""
    writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _is_comment(cells: list[str]) -> bool:
    # A table that is copied from Markdown brings its code fence.
    return cells[0].startswith("# ") or (cells[0].startswith(("#", "```")) and not any(cells[1:]))

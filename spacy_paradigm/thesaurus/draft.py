"""The rows of a draft thesaurus, and the files in which a person reviews them."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np

from ..corpus.index import Index
from ..corpus.index.view import short_names
from ..errors import ParadigmError
from ..evidence.occurrences import Occurrence
from ..models.classifier import Classifier
from ..models.corrections import CORRECTION
from ..pairs.files import PREDICTION_COLUMNS, prediction_row, write_table
from ..pairs.pair import LABELS, Pair, Prediction
from ..pairs.review import DRAFT_COLUMNS
from ..terms.entries import Entry, addresses, lengths
from ..terms.variants import is_variant
from ..util.arrays import ranges
from ..util.forks import map_forked
from ..util.storage import write_whole

COLUMNS = [*PREDICTION_COLUMNS, *DRAFT_COLUMNS]
VARIANT_SEPARATOR, SENTENCE_SEPARATOR = "|", " ¶ "
# A term's forms are read from about this many of its occurrences.
FORM_SAMPLE = 500
_WIDTHS = {"x": 28, "y": 28, "sentence": 80, "source": 24, "x_variants": 20, "y_variants": 20}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class DraftRow:
    """The general word is y. `sentences` holds one with both terms, or one for each.

    `reason` is the main ground, in a word. The variants are the terms' other written forms.
    """

    prediction: Prediction
    reason: str
    sentences: Sequence[Occurrence]
    x_variants: Sequence[str] = ()
    y_variants: Sequence[str] = ()

    def cells(self, source_names: Mapping[str, str]) -> list[object]:
        return [
            *prediction_row(self.prediction),
            self.reason,
            SENTENCE_SEPARATOR.join(f"{source_names[s.source]}:{s.line}" for s in self.sentences),
            SENTENCE_SEPARATOR.join(s.text for s in self.sentences),
            join_variants(self.x_variants),
            join_variants(self.y_variants),
            "x" if self.prediction.sources == (CORRECTION,) else "",
        ]


def join_variants(variants: Sequence[str]) -> str:
    return VARIANT_SEPARATOR.join(form for form in variants if VARIANT_SEPARATOR not in form)


def with_variants(
    classifier: Classifier, rows: Sequence[DraftRow], workers: int = 1
) -> list[DraftRow]:
    """Add to each row's variants the inflections in which the corpus has its terms."""

    def written(terms: Sequence[tuple[str, str | None]]) -> list[list[str]]:
        batches = classifier.batches([Pair(text, text, pos=pos) for text, pos in terms])
        return [_written_forms(classifier.index, x) for b in batches for x, _, _ in b.entries]

    predictions = (row.prediction for row in rows)
    terms = list(dict.fromkeys((text, p.pos) for p in predictions for text in (p.x, p.y)))
    forms = dict(zip(terms, map_forked(written, terms, workers), strict=True))

    @cache
    def others(term: str, pos: str | None, known: tuple[str, ...]) -> list[str]:
        distinct = {term.lower(): term}
        for form in (*known, *forms[term, pos]):
            if is_variant(form, term, pos, classifier.pack):
                distinct.setdefault(form.lower(), form)
        return list(distinct.values())[1:]

    return [
        replace(
            row,
            x_variants=others(row.prediction.x, row.prediction.pos, tuple(row.x_variants)),
            y_variants=others(row.prediction.y, row.prediction.pos, tuple(row.y_variants)),
        )
        for row in rows
    ]


def _written_forms(index: Index, entry: Entry) -> list[str]:
    """The commonest comes first."""
    counts: Counter[str] = Counter()
    for segment in index.segments:
        sample = addresses(segment, [entry])[0][:: entry.frequency // FORM_SAMPLE + 1]
        sizes = lengths(segment, [entry], np.zeros(len(sample), np.int64), sample)
        packed = iter(segment.tokens[ranges(segment.positions(sample), sizes)].tolist())
        for tokens, count in Counter(tuple(islice(packed, n)) for n in sizes.tolist()).items():
            words = segment.types.forms.tolist(np.array(tokens) >> 1)
            spaced = (word + " " * (token & 1) for word, token in zip(words, tokens, strict=True))
            counts["".join(spaced).rstrip()] += count
    return [form for form, _ in counts.most_common()]


def check_new(path: Path) -> None:
    """A draft that exists may hold hours of review, so it is never replaced."""
    if path.suffix.lower() not in (".xlsx", ".tsv"):
        raise ParadigmError(f"A draft is written as .xlsx or .tsv, but {path} is neither.")
    if path.exists():
        raise ParadigmError(f"{path} exists, and may hold your review. Name a new file.")
    if not path.parent.is_dir():
        raise ParadigmError(f"There is no folder {path.parent}.")


def write_file(path: Path, rows: Sequence[DraftRow]) -> None:
    if path.suffix.lower() == ".xlsx":
        write_whole(path, [_workbook(rows)])
    else:
        write_tsv(text := io.StringIO(), rows)
        # Without the byte-order mark, Excel would misread umlauts.
        write_whole(path, [text.getvalue().encode("utf-8-sig")])


def write_tsv(file: IO[str], rows: Sequence[DraftRow]) -> None:
    write_table(file, COLUMNS, _table(rows))


def _table(rows: Sequence[DraftRow]) -> Iterator[list[object]]:
    # A draft is handed on, so it does not say where on this machine the corpus is.
    names = short_names({sentence.source for row in rows for sentence in row.sentences})
    return (row.cells(names) for row in rows)


def _workbook(rows: Sequence[DraftRow]) -> bytes:
    """One sheet, whose label cells offer a list. A label of one's own may still be typed."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("draft")
    letters = {name: get_column_letter(number) for number, name in enumerate(COLUMNS, 1)}
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = _WIDTHS.get(name, 12)
    last = len(rows) + 1
    sheet.freeze_panes, sheet.auto_filter.ref = "D2", f"A1:{letters[COLUMNS[-1]]}{last}"
    choice = DataValidation("list", formula1=f'"{",".join(LABELS)}"', showErrorMessage=False)
    choice.add(f"{letters['label']}2:{letters['label']}{max(last, 2)}")
    sheet.data_validations.append(choice)

    def cell(column: str, value: object) -> object:
        if column in ("score", "count"):
            return float(str(value))
        if not value:
            return None
        text = WriteOnlyCell(sheet, NOT_IN_XML.sub("\ufffd", str(value)))
        # Else a text that starts with = would be a formula.
        text.data_type, text.number_format = "s", "@"
        return text

    sheet.append(COLUMNS)
    for cells in _table(rows):
        sheet.append(list(map(cell, COLUMNS, cells)))
    book.save(content := io.BytesIO())
    return content.getvalue()

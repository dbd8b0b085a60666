"""The rows of a draft thesaurus, and the files in which a person reviews them."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np

from ..corpus.index import Index
from ..evidence.occurrences import Occurrence
from ..models.classifier import Classifier
from ..pairs.files import PREDICTION_COLUMNS, prediction_row, write_table
from ..pairs.pair import LABELS, Pair, Prediction
from ..terms.entries import Entry, addresses
from ..util.storage import write_whole

COLUMNS = [*PREDICTION_COLUMNS, "reason", "source", "sentence"]
COLUMNS += ["x_variants", "y_variants", "checked"]
VARIANT_SEPARATOR, SENTENCE_SEPARATOR = "|", " ¶ "
# A term's forms are read from about this many of its occurrences.
FORM_SAMPLE = 2000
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

    def cells(self) -> list[object]:
        return [
            *prediction_row(self.prediction),
            self.reason,
            SENTENCE_SEPARATOR.join(f"{s.source}:{s.line}" for s in self.sentences),
            SENTENCE_SEPARATOR.join(s.text for s in self.sentences),
            *(
                VARIANT_SEPARATOR.join(v for v in variants if VARIANT_SEPARATOR not in v)
                for variants in (self.x_variants, self.y_variants)
            ),
            "",
        ]


def with_variants(classifier: Classifier, rows: Sequence[DraftRow]) -> list[DraftRow]:
    """Add to each row's variants the inflections in which the corpus has its terms."""
    pairs = [Pair(row.prediction.x, row.prediction.y, pos=row.prediction.pos) for row in rows]
    resolved = (entries for batch in classifier.batches(pairs) for entries in batch.entries)
    forms: dict[tuple, list[str]] = {}

    def others(entry: Entry, known: Sequence[str]) -> list[str]:
        if entry.keys not in forms:
            forms[entry.keys] = _written_forms(classifier.index, entry)
        distinct = {entry.text.lower(): entry.text}
        for form in (*known, *forms[entry.keys]):
            distinct.setdefault(form.lower(), form)
        return list(distinct.values())[1:]

    return [
        replace(r, x_variants=others(x, r.x_variants), y_variants=others(y, r.y_variants))
        for r, (x, y, _) in zip(rows, resolved, strict=True)
    ]


def _written_forms(index: Index, entry: Entry) -> list[str]:
    """The commonest comes first."""
    counts: Counter[str] = Counter()
    for segment in index.segments:
        sample = addresses(segment, [entry])[0][:: entry.frequency // FORM_SAMPLE + 1]
        packed = segment.tokens[segment.positions(sample)[:, None] + np.arange(len(entry.keys))]
        for tokens, count in Counter(map(tuple, packed.tolist())).items():
            words = segment.types.forms.tolist(np.array(tokens) >> 1)
            spaced = (word + " " * (token & 1) for word, token in zip(words, tokens, strict=True))
            counts["".join(spaced).rstrip()] += count
    return [form for form, _ in counts.most_common()]


def write_tsv(file: IO[str], rows: Iterable[DraftRow]) -> None:
    write_table(file, COLUMNS, (row.cells() for row in rows))


def write_xlsx(path: Path, rows: Sequence[DraftRow]) -> None:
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
    for row in rows:
        sheet.append(list(map(cell, COLUMNS, row.cells())))
    book.save(content := io.BytesIO())
    write_whole(path, [content.getvalue()])

"""Tell prose from files of columns, which are never to be read as prose."""

import csv
import re
from collections import Counter
from pathlib import Path

from ...errors import ParadigmError

_LEIPZIG_ROW = re.compile(r"\d+ *(\t[^\t]*)?$")
_LEIPZIG_TABLE = re.compile(
    r"(.+)-(words|co_[ns]|inv_(w|so)|sources|meta|import|sim_w_co|words_pos_base|"
    r"sentences_tagged)\.(txt|sql)(\.(gz|bz2|xz))?"
)
# The number or bullet of a paragraph, as a word processor saves it.
_LIST_MARK = re.compile(r"\s*([^\w\s]|\(?\w{1,4}[.)]|(\d+\.)+\d+|(§|Art\.) ?\d+\w?)\t")
_INLINE_TAG = re.compile(r".+[/_|][A-Z$.,:]+[\d$]?([/_|].+)?")
_HEADER = re.compile(r'"?\w*"?([,;])"?\w+"?(\1"?\w+"?)*')


def is_leipzig(lines: list[str]) -> bool:
    """Whether each line is a number, a tab and a sentence."""
    if sum(bool(_LEIPZIG_ROW.match(line)) for line in lines) < 0.95 * len(lines):
        return False
    texts = [text for line in lines if (text := line.partition("\t")[2].strip())]
    # Its side tables have words, numbers or addresses there.
    return 2 * sum(" " in text or text[-1] in ".!?" for text in texts) >= len(texts) > 0


def is_side_table(file: Path) -> bool:
    """Whether this is one of the tables that a Leipzig download has beside its sentences."""
    found = _LEIPZIG_TABLE.fullmatch(file.name)
    names = (f"{found[1]}-sentences.txt{end}" for end in ("", ".gz", ".bz2", ".xz") if found)
    return any(file.with_name(name).exists() for name in names)


def refuse_columns(lines: list[str], name: str) -> None:
    advice = "If it is prose, add --format lines."
    tabs = Counter(line.strip().count("\t") for line in lines if not _LIST_MARK.match(line))
    if sum(n for size, n in tabs.items() if size) > 0.6 * len(lines) or _is_csv(lines):
        raise ParadigmError(
            f"{name} has columns that are no layout of a corpus that we know. Save a table as "
            f".csv or .tsv, and name its text column with --text-field. {advice}"
        )
    words = " ".join(lines[:100]).split()
    if sum(bool(_INLINE_TAG.fullmatch(word[-100:])) for word in words) > 0.8 * len(words) > 2:
        raise ParadigmError(
            f"{name} has tags joined to its words, as in dog/NN. Index its plain text. {advice}"
        )


def _is_csv(lines: list[str]) -> bool:
    """Whether a row of names stands above rows of as many cells."""
    header = _HEADER.fullmatch(lines[0].strip()[:1000])
    if not header or len(lines) < 2:
        return False
    widths = [len(row) for row in csv.reader(lines[:100], delimiter=header[1])]
    return widths.count(widths[0]) > 0.8 * len(widths) > 1

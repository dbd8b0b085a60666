"""Tell where a table's data starts, and what each column holds."""

import re
from collections import Counter

from ..errors import ParadigmError, warn
from .pair import is_label, is_word_class

COLUMNS = {
    "x": "x word1 worda term1 w1 wort1 target first",
    "y": "y word2 wordb term2 w2 wort2 response relatum second",
    "label": "label relation rel gold beziehung",
    "pos": "pos wordclass partofspeech wortart",
    "strength": "strength",
    "origin": "origin",
    "score": "score",
}
_HEADINGS = {alias: column for column, aliases in COLUMNS.items() for alias in aliases.split()}
_KINDS = ("type", "class", "category", "kind", "typ", "klasse", "kategorie")
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?")
# A title and notes may fill this many rows above a header.
_TITLE_ROWS = 20

Row = tuple[int, list[str]]


def heading(cell: str) -> str | None:
    return _HEADINGS.get(re.sub(r"[\s_#-]", "", cell.lower()))


def find_columns(rows: list[Row], name: str) -> tuple[int, dict[str, int]]:
    """The number of rows above the data, and the place of each column."""
    widths = [sum(map(bool, cells)) for _, cells in rows[:_TITLE_ROWS]]
    for number, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        if any(map(is_label, cells)):
            break
        headings = list(map(heading, cells))
        # "first, second" is a pair, and so is "target, response" below another.
        is_pair = cells == ["first", "second"] or widths[number] == 2 in widths[:number]
        if "x" in headings and "y" in headings and not is_pair:
            if twice := [h for h, n in Counter(headings).items() if h and n > 1]:
                raise ParadigmError(f"{name}, line {line}: two columns are named '{twice[0]}'.")
            return number + 1, {h: place for place, h in enumerate(headings) if h}
    return _guess_columns(rows, name)


def _guess_columns(rows: list[Row], name: str) -> tuple[int, dict[str, int]]:
    """Without our header, tell the columns by what they hold."""
    # A title has one cell. So has a pair that lacks a word, which must not be dropped.
    start = 0
    while start + 1 < len(rows) and len(filled := list(filter(None, rows[start][1]))) == 1:
        if " " not in filled[0] and ":" not in filled[0]:
            break
        warn(f"{name}, line {rows[start][0]}: took '{filled[0][:40]}' for a title.")
        start += 1
    line, width = rows[start][0], max(len(cells) for _, cells in rows[start:])
    table = list(
        zip(*(cells + [""] * (width - len(cells)) for _, cells in rows[start:]), strict=True)
    )
    if _is_header(table):
        warn(f"{name}, line {line}: took this row for a header. Name the columns x, y and label.")
        start, table = start + 1, [column[1:] for column in table]
    values = [list(filter(None, column)) for column in table]
    free = [at for at in range(width) if values[at]]
    if len(words := [at for at in free if not _are_scores(values[at])]) >= 2:
        free = words
    columns = {}
    for column, fits in ("label", is_label), ("pos", is_word_class):
        shares = {at: sum(map(fits, values[at])) / len(values[at]) for at in reversed(free)}
        if len(free) > 2 and shares[best := max(shares, key=shares.__getitem__)] >= 0.5:
            columns[column] = best
            free.remove(best)
    if len(free) > 2 and len(table[0]) > 1 and all(map(str.isdigit, values[free[0]][1:])):
        free = free[1:]
    if len(free) < 2:
        raise ParadigmError(
            f"{name}, line {line}: expected two words, separated by a tab, comma or semicolon."
        )
    if len(free) > 2 and columns.setdefault("label", free[2]) > free[2]:
        raise ParadigmError(
            f"{name}, line {line}: any of three columns could hold the words. Add a header that "
            "names x, y and label."
        )
    return start, columns | {"x": free[0], "y": free[1]}


def _are_scores(cells: list[str]) -> bool:
    whole = sum(cell in ("0", "1") for cell in cells)
    return 0 < sum(bool(_DECIMAL.fullmatch(cell)) for cell in cells) == len(cells) - whole


def _is_header(table: list[tuple[str, ...]]) -> bool:
    """A header in other words gives itself away above labels, word classes or scores."""
    if len(table) < 3 or any(is_label(top) for top, *_ in table):
        return False
    return any(
        (any(map(is_label, below)) and (heading(top) == "label" or top.lower() in _KINDS))
        or (all(map(is_word_class, below)) and heading(top) == "pos")
        or (_are_scores(below) and top.isalpha())
        for top, *below in table
        if below
    )

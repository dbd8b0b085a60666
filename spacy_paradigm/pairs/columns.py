"""Tell what each column of a table holds, or take that from the user."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from ..errors import ParadigmError
from ..lang.normalize import clean_word
from .headings import COLUMNS, MAIN_WORDS, heading, heading_kind
from .pair import is_label, is_word_class

Row = tuple[int, list[str]]
Column = Sequence[str]
# "x=Term,y=2", "Term,Candidate" or {"x": "Term", "y": 2}.
ColumnNames = str | Mapping[str, str | int] | None

ASK = (
    "Give the table the header x, y and label, or name its columns: --columns x=Term,y=Other by "
    "heading, or --columns x=1,y=2,label=3 if it has no header (columns= in Python)."
)
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)? ?%?")
_ID = re.compile(r"([^\W\d]*[-.:#]?)\d+")


def read_names(names: ColumnNames) -> dict[str, str]:
    """The heading or number that the user gives for each of our columns."""
    if not names:
        return {}
    if isinstance(names, str):
        items = [item.partition("=")[::2] for item in names.split(",")]
        if "=" not in names and len(items) <= 4:
            items = list(zip(COLUMNS, names.split(","), strict=False))
    elif isinstance(names, Mapping):
        items = [(column, str(name)) for column, name in names.items()]
    else:
        raise ParadigmError(f"Expected the columns as a dict or a string, not {names!r}. {ASK}")
    given = {str(column).strip().lower(): clean_word(name) for column, name in items}
    is_distinct = len({name.lower() for name in given.values() if name}) == len(items)
    if not is_distinct or not {"x", "y"} <= given.keys() <= COLUMNS.keys():
        raise ParadigmError(
            f"The columns {names!r} must name x and y, and may name "
            f"{', '.join(list(COLUMNS)[2:])}, each once. {ASK}"
        )
    return given


def given_columns(given: dict[str, str], header: list[str], where: str) -> dict[str, int]:
    """The places of the columns that the user names, and of those with a heading of ours."""
    headings = [cell.lower() for cell in header]
    places = {}
    for column, name in given.items():
        if headings.count(name.lower()) > 1:
            raise ParadigmError(f"{where}: two columns are named '{name}'.")
        if name.lower() in headings:
            places[column] = headings.index(name.lower())
        elif name.isdecimal() and int(name) > 0:
            places[column] = int(name) - 1
        else:
            raise ParadigmError(f"{where}: no column is named '{name}'. Numbers start at 1.")
    if len(set(places.values())) < len(places):
        raise ParadigmError(f"{where}: one column is named for two purposes.")
    ours = {heading(cell): at for at, cell in enumerate(header) if at not in places.values()}
    return {column: at for column, at in ours.items() if column} | places


def is_our_header(cells: list[str]) -> bool:
    return {"x", "y"} <= set(map(heading, cells))


def tell_columns(header: list[str], table: list[Column], where: str) -> dict[str, int]:
    """The place of each column, by its heading if there is one, and else by what it holds."""
    headings = list(map(heading, header))
    if not is_our_header(header):
        # Beside "source", "target" is not x.
        headings = [None if found in ("x", "y") else found for found in headings]
    if twice := [found for found, n in Counter(headings).items() if found and n > 1]:
        raise ParadigmError(f"{where}: two columns are named '{twice[0]}'.")
    columns = {found: place for place, found in enumerate(headings) if found}
    values = [list(filter(None, column)) for column in table]
    free = [at for at in range(len(values)) if values[at] and at not in columns.values()]
    kinds = {at: heading_kind(cell) for at, cell in enumerate(header)}
    labelled = [at for at in free if kinds.get(at) == "label" and not are_classes(values[at])]
    if "label" not in columns and len(labelled) == 1 and ("x" in columns or len(free) > 2):
        columns["label"] = labelled[0]
        free.remove(labelled[0])
    if "x" in columns:
        return columns
    free = _without(free, lambda at: kinds.get(at) == "aside")
    free = _without(free, lambda at: (are_numbers if header else _are_scores)(values[at]))
    for column, fits in ("label", is_label), ("pos", is_word_class):
        shares = {at: share(fits, values[at]) for at in reversed(free)}
        if column not in columns and len(free) > 2 and max(shares.values()) >= 0.5:
            columns[column] = max(shares, key=shares.__getitem__)
            free.remove(columns[column])
    if len(free) > 2 and len(values[free[0]]) > 1 and all(map(str.isdigit, values[free[0]])):
        free = free[1:]
    if len(free) < 2:
        raise ParadigmError(f"{where}: expected two words, separated by a tab, comma or semicolon.")
    if len(free) > 2:
        # Without a header, the order is x, y and label. With one, a label has to show itself.
        is_clear = not header or (
            len(free) == 3 and "label" not in columns and repeats(values[free[2]])
        )
        label = columns.setdefault("label", free[2])
        if not is_clear or label > free[2] or _are_ids(values[free[0]]):
            raise ParadigmError(f"{where}: any of three columns could hold the words. {ASK}")
    if header and _is_main_word(header, free[1]) and not _is_main_word(header, free[0]):
        raise ParadigmError(f"{where}: either column of words could be x. {ASK}")
    return columns | {"x": free[0], "y": free[1]}


def columns_of(rows: list[Row]) -> list[Column]:
    width = max((len(cells) for _, cells in rows), default=0)
    return list(zip(*(cells + [""] * (width - len(cells)) for _, cells in rows), strict=True))


def share(fits: Callable[[str], object], cells: Column) -> float:
    return sum(map(bool, map(fits, cells))) / max(len(cells), 1)


def are_numbers(cells: Column) -> bool:
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def are_classes(cells: Column) -> bool:
    return bool(cells) and all(map(is_word_class, cells))


def repeats(cells: Column) -> bool:
    """Whether there are few values, as in a column of labels."""
    return 0 < 2 * len({cell.lower() for cell in cells}) <= len(cells)


def _is_main_word(header: list[str], place: int) -> bool:
    return "".join(header[place : place + 1]).lower() in MAIN_WORDS


def _without(places: list[int], is_unwanted: Callable[[int], bool]) -> list[int]:
    """Leave columns out, if two remain for the words."""
    kept = [place for place in places if not is_unwanted(place)]
    return kept if len(kept) >= 2 else places


def _are_scores(cells: Column) -> bool:
    return are_numbers(cells) and any(map(_DECIMAL.fullmatch, cells))


def _are_ids(cells: Column) -> bool:
    """T1, T2 and so on."""
    prefixes = {found[1] if (found := _ID.fullmatch(cell)) else None for cell in cells}
    return len(prefixes) == 1 and None not in prefixes and len(set(cells)) == len(cells) > 1

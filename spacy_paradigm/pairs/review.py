"""Tell the rows that a person has decided from a model's guesses."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..errors import ParadigmError
from .pair import read_label

# What a draft has besides the columns of a prediction.
DRAFT_COLUMNS = ["reason", "source", "sentence", "x_variants", "y_variants", "checked"]
# What an empty tick box is saved as.
_UNTICKED = ("", "false", "falsch", "0", "0.0", "☐", "[ ]")
_DENIALS = ("no", "n", "nein", "wrong", "incorrect")


@lru_cache
def column_name(heading: str) -> str:
    """Our name for a heading that was retyped, such as "X Variants" or "Checked?"."""
    return "_".join(re.findall(r"\w+", heading.lower()))


def needs_marks(row: Mapping[str, str]) -> bool:
    """Whether a row comes from a table under review, or from our own output."""
    return "checked" in row or {"score", "sources"} <= row.keys()


def is_checked(row: Mapping[str, str], where: str) -> bool:
    mark = row.get("checked", "").lower()
    if mark in _DENIALS and read_label(row.get("label", "")) != "unrelated":
        raise ParadigmError(
            f"{where}: any mark in 'checked' confirms the label, but '{mark}' seems to deny it. "
            "To reject the pair, label it 'unrelated'. To leave it undecided, empty the cell."
        )
    return mark not in _UNTICKED

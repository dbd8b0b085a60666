"""Concordance lines for a terminal, with their first words in one column."""

from pathlib import PurePath

import typer

from ..evidence.concordance import Line
from .common import printable

MIN_WIDTH = 60
# The shares of a line for the text before the first word, and for the source.
LEFT_SHARE, SOURCE_SHARE = 0.28, 0.18
# So many characters after the second word stay in view, however long the gap is.
MIN_RIGHT = 8


def aligned(line: Line, width: int) -> str:
    width = max(width, MIN_WIDTH)
    left_width, source_width = int(width * LEFT_SHARE), int(width * SOURCE_SHARE)
    before, first, gap, second, after = (text for text, _ in line.runs())
    room = width - left_width - source_width - 1 - len(first) - len(second)
    gap = _without_middle(gap, max(room - min(MIN_RIGHT, len(after)), 3))
    right_width = max(room - len(gap), 0)
    if len(before) > left_width:
        before = "…" + before[1 - left_width :]
    if len(after) > right_width:
        after = after[: max(right_width - 1, 0)] + "…"
    source = _without_middle(printable(f"{PurePath(line.source).name}:{line.line}"), source_width)
    first, second = (typer.style(word, bold=True) for word in (first, second))
    text = f"{before:>{left_width}}{first}{gap}{second}{after:<{right_width}}"
    return f"{text} {typer.style(source, dim=True)}"


def _without_middle(text: str, width: int) -> str:
    kept = (width - 1) // 2
    return text if len(text) <= width else f"{text[:kept]}…{text[kept + 1 - width :]}"

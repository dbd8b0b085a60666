"""Read files with one tagged word a line."""

import html
import re

import numpy as np

from ....errors import ParadigmError
from ....lang.tokens import Tokens
from ....util.arrays import Array
from .layout import GLUE, STOP, Layout, element_of, is_comment
from .words import add_word, lacks, no_tokens, tag_code

_OPENING, _CLOSING = set("([„"), {*")]”’", "''"}
# These open a quotation as well as close one.
_QUOTES = set('"»«')
_ENDINGS = {*".,;:!?", "'s", "n't", "’s", "n’t"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_WORD_CLASS = re.compile(r"-[a-z]$")
# What a line is, if not the type of a token.
_SKIP, _BOUND, _GLUE = -1, -2, -3


class _Lines(dict[str, int]):
    """Reads each distinct line once, and gives it a type."""

    def __init__(self, layout: Layout, lang: str) -> None:
        self.layout, self.lang = layout, lang
        self.tokens = no_tokens()
        self.without_lemma: list[int] = []

    def __missing__(self, line: str) -> int:
        if element := element_of(line):
            kind = _GLUE if element == GLUE else _BOUND if element in self.layout.bounds else _SKIP
        elif not line.strip():
            kind = _BOUND
        else:
            kind = _SKIP if is_comment(line) else self._add(line)
        self[line] = kind
        return kind

    def _add(self, line: str) -> int:
        layout = self.layout
        cells = line.split(layout.separator)
        if len(cells) <= max(layout.tag, layout.lemma):
            raise KeyError(line)
        form, lemma = _plain(cells[layout.form]), _plain(cells[layout.lemma])
        if layout.lempos:
            lemma = _WORD_CLASS.sub("", lemma)
        code = tag_code("", cells[layout.tag].strip(), self.lang)
        if lemma in ("", "_"):
            self.without_lemma.append(len(self.tokens.forms))
        return add_word(self.tokens, form, lemma, code)


def _plain(cell: str) -> str:
    cell = cell.strip()
    return html.unescape(cell) if ";" in cell else _BRACKETS.get(cell.upper(), cell)


def read_vertical(text: str, first_line: int, name: str, lang: str, layout: Layout) -> Tokens:
    types, lines = _Lines(layout, lang), text.split("\n")
    try:
        kinds = np.fromiter(map(types.__getitem__, lines), np.int64)
    except KeyError as error:
        number = first_line + lines.index(error.args[0])
        raise ParadigmError(f"{name}, line {number}: expected a word, a tag and a lemma.") from None
    tokens, places = types.tokens, np.flatnonzero(kinds >= 0)
    tokens.ids, tokens.lines = kinds[places], places + first_line
    if 2 * np.isin(tokens.ids, types.without_lemma).sum() > len(places):
        raise lacks("lemmas", f"{name} (from line {first_line})")
    tokens.starts = np.diff((kinds == _BOUND).cumsum()[places], prepend=-1) > 0
    # The mark that opens an English quotation closes a German one.
    opening, closing = (
        (_OPENING, _CLOSING | {"“"}) if lang == "de" else (_OPENING | {"“"}, _CLOSING)
    )
    if layout.ends_at_stops:
        _split_at_stops(tokens, closing)
    if layout.glued:
        tokens.spaces = np.ones(len(places), bool)
        tokens.spaces[:-1] = np.diff((kinds == _GLUE).cumsum()[places]) == 0
    else:
        tokens.spaces = ~_is_any(tokens, opening)
        tokens.spaces[:-1] &= ~_is_any(tokens, closing | _ENDINGS)[1:]
    return tokens


def _is_any(tokens: Tokens, forms: set[str]) -> Array:
    return np.fromiter(map(forms.__contains__, tokens.forms), bool)[tokens.ids]


def _split_at_stops(tokens: Tokens, closing: set[str]) -> None:
    """Start a sentence after each full stop and the marks that close with it."""
    stops = {form for form in tokens.forms if STOP.fullmatch(form) and form not in ("…", "...")}
    is_stop, is_quote = _is_any(tokens, stops), _is_any(tokens, _QUOTES)
    # A quote closes if it is an even one since the last bound that the file gives.
    n_quotes = is_quote.cumsum()
    n_quotes -= np.maximum.accumulate(np.where(tokens.starts, n_quotes - is_quote, 0))
    trails = is_stop | _is_any(tokens, closing | {","}) | (is_quote & (n_quotes % 2 == 0))
    others = np.flatnonzero(~trails)
    after_stop = np.diff(is_stop.cumsum()[others], prepend=0) > 0
    # „Wer?“, fragte sie.
    goes_on = _is_any(tokens, {","})[others - 1]
    tokens.starts[others[after_stop & ~goes_on]] = True

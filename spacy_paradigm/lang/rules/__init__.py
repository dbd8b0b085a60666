"""The rules of each language, and the steps that apply them."""

from functools import cache

import numpy as np

from ...util.arrays import Array
from ..normalize import MAX_SENTENCE_TOKENS
from ..tags import CODES
from ..tokens import Tokens
from .base import Rules
from .english import English
from .german import German

RULES = {"en": English(), "de": German()}
_GENERIC = Rules()


def rules_for(lang: str) -> Rules:
    return RULES.get(lang, _GENERIC)


@cache
def from_treebank(tag: str, lang: str) -> str | None:
    """The universal tag for a treebank tag, or None if it is not one."""
    if tag in CODES:
        return tag
    table = dict(item.split(":") for item in rules_for(lang).treebank.split())
    matches = [prefix for prefix in table if tag.startswith(prefix) and tag == tag.upper()]
    return table[max(matches, key=len)] if matches else None


def pos_code(upos: str, tag: str, lang: str) -> int:
    if tag in (fine := rules_for(lang).fine_tags):
        return fine[tag]
    return CODES.get(upos if upos in CODES else from_treebank(tag, lang) or "X", 0)


def finish(tokens: Tokens, lang: str) -> Array:
    """Apply the language's rules and the limits, in place. Returns where each kept token was."""
    kept = np.fromiter(map(bool, tokens.forms), bool)[tokens.ids]
    kept[rules_for(lang).mend(tokens)] = False
    tokens.spaces[:-1] |= ~kept[1:]
    if not kept.all():
        tokens.keep(kept)
    _cut_long_sentences(tokens)
    return np.flatnonzero(kept)


def _cut_long_sentences(tokens: Tokens) -> None:
    bounds = np.append(np.flatnonzero(tokens.starts), len(tokens.ids))
    for sentence in np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_TOKENS):
        tokens.starts[bounds[sentence] : bounds[sentence + 1] : MAX_SENTENCE_TOKENS] = True
        tokens.cuts["long sentences"] += 1

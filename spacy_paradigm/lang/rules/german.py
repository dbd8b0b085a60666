"""The rules of German: capitals, particle verbs, abbreviations and compounds."""

from collections.abc import Callable, Container

import numpy as np

from ...util.arrays import Array
from ..tags import CODES, FINITE, FINITE_AUX, PARTICLE
from ..tokens import Tokens
from .base import Rules

_STTS = (
    "NN:NOUN NE:PROPN VV:VERB VA:AUX VM:AUX ADJ:ADJ ADV:ADV PROAV:ADV PAV:ADV AP:ADP ART:DET "
    "CARD:NUM KON:CCONJ KOU:SCONJ KOKOM:ADP P:PRON PDAT:DET PIAT:DET PIDAT:DET PPOSAT:DET "
    "PTK:PART ITJ:INTJ $:PUNCT FM:X XY:X TRUNC:X"
)
_SPLIT_ABBREVIATIONS = {"z.": "B.", "d.": "h.", "u.": "a."}
_SHORTEST_PART, _LONGEST_MODIFIER = 3, 29
# Many strings of three letters are rare words, so such a part must be among the commonest.
_COMMON_RANK = 3000


class German(Rules):
    treebank = _STTS
    fine_tags = {
        "ADJD": CODES["ADJ"],
        "PTKVZ": PARTICLE,
        "VAFIN": FINITE_AUX,
        "VMFIN": FINITE_AUX,
        "VVFIN": FINITE,
        "VVIMP": FINITE,
    }
    open_words = ("und", "oder", "der", "die", "das")
    joins_particles = True

    def mend(self, tokens: Tokens) -> list[int]:
        _rejoin_after_semicolons(tokens)
        attach_particles(tokens)
        return _merge_abbreviations(tokens)

    def cased(self, text: str, pos: str | None, known: Container[str]) -> str:
        if not pos or text.isupper():
            return text
        return text[0].upper() + text[1:] if pos == "NOUN" else text.lower()


def split_compound(word: str, rank: Callable[[str], int]) -> tuple[int, int] | None:
    """The ranks of a compound's modifier and head. `rank` is by frequency, and -1 for no word."""

    def is_usable(part: str, its_rank: int) -> bool:
        return its_rank >= 0 and (len(part) > _SHORTEST_PART or its_rank < _COMMON_RANK)

    for cut in range(_SHORTEST_PART, min(_LONGEST_MODIFIER, len(word) - _SHORTEST_PART) + 1):
        first, last = word[:cut], word[cut:].capitalize() if word[0].isupper() else word[cut:]
        if is_usable(last, head := rank(last)):
            # Arbeit|s|zeit has gained a letter, and Schreib|tisch has lost its ending.
            stems = (
                first,
                first.removesuffix("s"),
                first.removesuffix("n"),
                f"{first}en",
                f"{first}e",
            )
            modifier = min((found for found in map(rank, stems) if found >= 0), default=-1)
            if is_usable(first, modifier):
                return modifier, head
    return None


def _is_any(tokens: Tokens, forms: set[str]) -> Array:
    return np.fromiter(map(forms.__contains__, tokens.forms), bool)[tokens.ids]


def _rejoin_after_semicolons(tokens: Tokens) -> None:
    # The German models end a sentence there, which would hide "X; dagegen Y".
    after = np.flatnonzero(_is_any(tokens, {";"})[:-1]) + 1
    tokens.starts[after[tokens.lines[after] == tokens.lines[after - 1]]] = False


def attach_particles(
    tokens: Tokens, may_join: Callable[[str, str, int], bool] | None = None
) -> None:
    """Give "macht ... auf" the lemma "aufmachen". `may_join` takes particle, lemma and tag."""
    if PARTICLE not in tokens.pos:
        return
    pos = np.array(tokens.pos, np.uint8)[tokens.ids]
    particles = np.flatnonzero(pos == PARTICLE)
    finite = (pos == FINITE) | (pos == FINITE_AUX)
    stops = np.append(0, np.flatnonzero(finite | tokens.starts))
    verbs = stops[stops.searchsorted(particles, "right") - 1]
    found = finite[verbs]
    if tokens.heads is not None:
        parsed = tokens.heads[particles] != 0
        verbs = np.where(parsed, particles + tokens.heads[particles], verbs)
        found |= parsed
    verbs = verbs[found]
    both = tokens.ids[verbs].astype(np.int64) << 32 | tokens.ids[particles[found]]
    distinct, inverse = np.unique(both, return_inverse=True)
    joined = np.full(len(distinct), -1)
    for row, (verb, particle) in enumerate(divmod(pair, 1 << 32) for pair in distinct.tolist()):
        start, lemma = tokens.forms[particle].rstrip("-").lower(), tokens.lemmas[verb].lower()
        if may_join is None or may_join(start, lemma, tokens.pos[verb]):
            joined[row] = tokens.add_type(tokens.forms[verb], start + lemma, CODES["VERB"])
    types = joined[inverse]
    verbs, nearest = np.unique(verbs[types >= 0], return_index=True)
    tokens.ids[verbs] = types[types >= 0][nearest]


def _merge_abbreviations(tokens: Tokens) -> list[int]:
    """Make "z. B." the one token that "z.B." is. Returns the tokens that this leaves over."""
    left_over = []
    for place in np.flatnonzero(_is_any(tokens, set(_SPLIT_ABBREVIATIONS))[:-1]).tolist():
        first, second = (tokens.forms[i] for i in tokens.ids[place : place + 2])
        if _SPLIT_ABBREVIATIONS[first] == second:
            tokens.ids[place] = tokens.add_type(f"{first} {second}", first + second, CODES["ADV"])
            tokens.starts[place + 1 : place + 3] = False
            left_over.append(place + 1)
    return left_over

"""The parts of speech that the index stores, and how other tag sets map to them."""

from functools import cache

import numpy as np

from .normalize import OTHER

UPOS = (
    *("X", "NOUN", "PROPN", "VERB", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET"),
    *("INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM"),
)
CODES = {name: code for code, name in enumerate(UPOS)}
# These last only until German particles have found their verbs.
FINITE, FINITE_AUX, PARTICLE = range(len(UPOS), len(UPOS) + 3)
N_CODES = PARTICLE + 1
PLAIN = np.array([*range(len(UPOS)), CODES["VERB"], CODES["AUX"], CODES["ADP"]], np.uint8)
WORD_CLASS = np.array(
    [{"NOUN": 0, "PROPN": 0, "VERB": 1, "ADJ": 2}.get(UPOS[code], OTHER) for code in PLAIN],
    np.uint8,
)

_GERMAN = {"ADJD": CODES["ADJ"], "PTKVZ": PARTICLE, "VAFIN": FINITE_AUX, "VMFIN": FINITE_AUX}
_GERMAN |= {"VVFIN": FINITE, "VVIMP": FINITE}

# Prefixes of STTS, Penn and TreeTagger tags. The longest match decides.
_STTS = (
    "NN:NOUN NE:PROPN VV:VERB VA:AUX VM:AUX ADJ:ADJ ADV:ADV PROAV:ADV PAV:ADV AP:ADP ART:DET "
    "CARD:NUM KON:CCONJ KOU:SCONJ KOKOM:ADP P:PRON PDAT:DET PIAT:DET PIDAT:DET PPOSAT:DET "
    "PTK:PART ITJ:INTJ $:PUNCT FM:X XY:X TRUNC:X"
)
_PENN = (
    "NN:NOUN NNP:PROPN NP:PROPN V:VERB MD:AUX JJ:ADJ RB:ADV WRB:ADV IN:ADP RP:ADP DT:DET PDT:DET "
    "WDT:DET CD:NUM CC:CCONJ PRP:PRON PP:PRON WP:PRON EX:PRON TO:PART POS:PART UH:INTJ SYM:SYM "
    "SENT:PUNCT HYPH:PUNCT -LRB-:PUNCT -RRB-:PUNCT ,:PUNCT .:PUNCT (:PUNCT ):PUNCT FW:X LS:X"
)


@cache
def from_treebank(tag: str, lang: str) -> str | None:
    """The universal tag for a treebank tag, or None if it is not one."""
    if tag in CODES:
        return tag
    table = dict(item.split(":") for item in (_STTS if lang == "de" else _PENN).split())
    matches = [prefix for prefix in table if tag.startswith(prefix) and tag == tag.upper()]
    return table[max(matches, key=len)] if matches else None


def pos_code(upos: str, tag: str, lang: str) -> int:
    if lang == "de" and tag in _GERMAN:
        return _GERMAN[tag]
    return CODES.get(upos if upos in CODES else from_treebank(tag, lang) or "X", 0)

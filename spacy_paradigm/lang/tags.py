"""The parts of speech that the index stores."""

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
CLASS_OF: list[int] = WORD_CLASS.tolist()

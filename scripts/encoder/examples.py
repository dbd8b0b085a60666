"""All that the encoder learns from, as one table of texts and arrays of rows in it."""

from dataclasses import dataclass

import numpy as np

from spacy_paradigm.pairs import pair
from spacy_paradigm.util.arrays import Array

LABELS = pair.LABELS
# The place of each label when x and y are exchanged.
INVERSE = np.array([LABELS.index(pair.INVERSE.get(label, label)) for label in LABELS])


@dataclass
class Examples:
    """texts, variants, is_common: (texts,). labelled: (pairs, 2), rows of `texts`.

    A variant is another spelling or inflection of its text. `allowed`: (pairs, labels) marks each
    label that a pair's source leaves possible, and `weights` says how often it is drawn. Texts
    that are in no pair, such as definitions, only add their words to those known to be real.
    """

    texts: list[str]
    variants: list[str]
    is_common: Array
    labelled: Array
    allowed: Array
    weights: Array

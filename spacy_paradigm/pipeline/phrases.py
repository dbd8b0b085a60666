"""Mend the bounds and classes of mentions, where the sentence shows that the tagger erred."""

from collections.abc import Iterator

import numpy as np

from ..lang.normalize import CLASS_BITS, word_keys
from ..lang.tags import WORD_CLASS
from ..terms.mentions import ADJ, ADV, NOUN, Mentions
from ..util.arrays import Array
from .passages import Passages

_BEFORE_NOUN = frozenset(["DET", "ADP", "CCONJ", "PUNCT"])
_AFTER_NOUN = frozenset(["AUX", "CCONJ", "PUNCT"])


def whole_phrases(passages: Passages, mentions: Mentions, names: Array) -> Mentions:
    """The longest `mentions`, once each name is one, together with those that it overlaps.

    names: (names, 2), where each starts and stops.
    """
    added = np.array([*names.tolist(), *_completed(passages, mentions)], np.int64).reshape(-1, 2)
    start, stop = np.append(mentions.start, added[:, 0]), np.append(mentions.stop, added[:, 1])
    order = start.argsort(kind="stable")
    reach = np.maximum.accumulate(stop[order])
    firsts = np.flatnonzero(start[order] >= np.append(0, reach)[:-1])
    start, stop = start[order][firsts], reach[np.append(firsts, len(order))[1:] - 1]
    is_new = np.isin(np.arange(len(start)), start.searchsorted(added[:, 0], "right") - 1)
    keys = np.zeros(len(start), np.uint64)
    keys[~is_new] = mentions.key[order[firsts][~is_new]]
    # A key without class bits is a noun's.
    bounds = zip(start[is_new].tolist(), stop[is_new].tolist(), strict=True)
    keys[is_new] = word_keys("".join(passages.lemmas[a:b]) for a, b in bounds)
    return Mentions(start, stop, keys, stop - start, np.ones(len(start), bool))


def likely_classes(passages: Passages, phrases: Mentions) -> Array:
    """Each phrase's class in a statement: "fever, sweating and chills" has three nouns."""
    classes = (phrases.key & CLASS_BITS).astype(np.int64)
    pos, forms = [*passages.pos, "PUNCT"], passages.forms
    if passages.pack.phrases.declined:
        is_lower = np.array([forms[stop - 1].islower() for stop in phrases.stop.tolist()], bool)
        is_tagged = np.array([pos[stop - 1] == "NOUN" for stop in phrases.stop.tolist()], bool)
        return np.where(is_lower & is_tagged & (phrases.words == 1), ADJ, classes)
    others = np.flatnonzero((classes != NOUN) & (classes != ADV))
    bounds = phrases.start[others].tolist(), phrases.stop[others].tolist()
    for row, start, stop in zip(others.tolist(), *bounds, strict=True):
        stands_alone = (
            pos[start - 1] in (*_BEFORE_NOUN, "PART", "VERB") and pos[stop] in _AFTER_NOUN
        )
        if stands_alone and _may_be_noun(passages, stop - 1):
            classes[row] = NOUN
    return classes


def follows_participle(passages: Passages, start: int) -> bool:
    """Whether a noun phrase has lost one that opens it, as in "such as dried fruit"."""
    if start < 2 or passages.pos[start - 1] != "VERB" or passages.tokens.starts[start]:
        return False
    rules, form = passages.pack.phrases, passages.forms[start - 1]
    is_participle = form.endswith(tuple(rules.participle_endings)) and form not in rules.generic
    is_common = passages.forms[start].islower()
    return is_participle and is_common and passages.pos[start - 2] in _BEFORE_NOUN


def ends_attribute(passages: Passages, start: int, stop: int) -> bool:
    """Whether a phrase's adjective belongs with the words before: "ein in Rom gebautes Haus"."""
    if not passages.pack.phrases.declined or stop - start == 1 or passages.tokens.starts[start]:
        return False
    is_adjective = passages.pos[start] == "ADJ" and passages.forms[start].islower()
    return is_adjective and passages.pos[start - 1] in ("NOUN", "PROPN", "ADV")


def _may_be_noun(passages: Passages, place: int) -> bool:
    table, form = passages.pack.words, passages.forms[place].lower()
    if table is None or form not in table.rows or form.endswith("ing"):
        return True
    row = table.rows[form]
    return NOUN in WORD_CLASS[table.pos[row][np.isfinite(table.scores[row])]]


def _completed(passages: Passages, mentions: Mentions) -> Iterator[tuple[int, int]]:
    """Phrases that are more than their mentions: "rational numbers", "Berliner Mauer"."""
    forms, pos, rules = passages.forms, passages.pos, passages.pack.phrases
    opens = passages.tokens.starts.tolist()
    starts = set(mentions.start.tolist())
    for start, stop in zip(mentions.start.tolist(), mentions.stop.tolist(), strict=True):
        if stop == len(pos) or pos[stop] != "NOUN" or opens[stop] or opens[start]:
            continue
        if stop in starts:
            if pos[stop - 1] == "ADJ" and forms[stop - 1][0].isupper():
                yield start, stop + 1
        elif rules.noun_modifiers and pos[stop - 1] in ("NOUN", "ADJ") and forms[stop].isalpha():
            is_linked = any(form in rules.links for form in forms[stop + 1 : stop + 2])
            if not is_linked:
                yield start, stop + 1

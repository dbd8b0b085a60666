"""Mend the bounds and classes of mentions, where the sentence shows that the tagger erred."""

from collections.abc import Iterator

import numpy as np

from ..lang.normalize import CLASS_BITS, word_keys
from ..lang.tags import WORD_CLASS
from ..terms.mentions import ADJ, ADV, NOUN, Mentions
from ..util.arrays import Array
from .passages import Passages

_BEFORE_NOUN = frozenset(["DET", "ADP", "CCONJ", "PUNCT", "PART", "VERB"])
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
    spaces = np.append(0, passages.tokens.spaces.cumsum())
    words = 1 + spaces[stop - 1] - spaces[start]
    return Mentions(start, stop, keys, words, np.ones(len(start), bool))


def likely_classes(passages: Passages, phrases: Mentions) -> Array:
    """Each phrase's class in a statement, where nouns are what counts."""
    classes = (phrases.key & CLASS_BITS).astype(np.int64)
    has_capitals = bool(passages.pack.phrases.declined)
    for row in np.flatnonzero((phrases.words == 1) & (classes != ADV)).tolist():
        start, stop = int(phrases.start[row]), int(phrases.stop[row])
        if has_capitals:
            if passages.pos[start] == "NOUN" and passages.forms[start].islower():
                classes[row] = ADJ
        elif stop - start > 1 and _opens_adjectives(passages, start, stop):
            classes[row] = ADJ
        elif classes[row] != NOUN and _stands_as_noun(passages, start, stop):
            classes[row] = NOUN
    return classes


def _opens_adjectives(passages: Passages, start: int, stop: int) -> bool:
    """As the hyphenated noun does in "a high-level, typed language"."""
    mark, following = (passages.beside(stop - 1, step) for step in (1, 2))
    return passages.beside(start, -1).pos == "DET" and (mark.form, following.pos) == (",", "ADJ")


def _stands_as_noun(passages: Passages, start: int, stop: int) -> bool:
    """As the verb does in "fever, sweating and chills"."""
    before, after = passages.beside(start, -1).pos, passages.beside(stop - 1, 1).pos
    return before in _BEFORE_NOUN and after in _AFTER_NOUN and _may_be_noun(passages, stop - 1)


def _may_be_noun(passages: Passages, place: int) -> bool:
    table, form = passages.pack.words, passages.forms[place].lower()
    if table is None or form not in table.rows or form.endswith("ing"):
        return True
    row = table.rows[form]
    return NOUN in WORD_CLASS[table.pos[row][np.isfinite(table.scores[row])]]


def _completed(passages: Passages, mentions: Mentions) -> Iterator[tuple[int, int]]:
    """Mentions that go on into the noun after them."""
    is_noun = np.append(np.array(passages.pos) == "NOUN", False)
    is_noun[:-1] &= ~passages.tokens.starts
    before = np.flatnonzero(is_noun[mentions.stop])
    is_mention = np.isin(mentions.stop[before], mentions.start).tolist()
    bounds = mentions.start[before].tolist(), mentions.stop[before].tolist()
    for start, stop, has_own in zip(*bounds, is_mention, strict=True):
        if (_modifies if has_own else _lacks_head)(passages, start, stop):
            yield start, stop + 1


def _modifies(passages: Passages, start: int, stop: int) -> bool:
    """By a name's adjective or a plural: "die Berliner Mauer", "a sales tax", "data types"."""
    pos, form = passages.pos, passages.forms[stop - 1]
    if pos[stop - 1] == "ADJ":
        return form[0].isupper() and not passages.tokens.starts[stop - 1]
    if pos[stop - 1] != "NOUN" or not passages.pack.phrases.noun_modifiers:
        return False
    follows_article = passages.beside(start, -1).pos == "DET"
    return follows_article or passages.cite(stop - 1, stop + 1) in passages.pack.lexicon


def _lacks_head(passages: Passages, start: int, stop: int) -> bool:
    """A noun that only links in "a number of" is the head of "rational number"."""
    rules, forms = passages.pack.phrases, passages.forms
    is_linked = passages.beside(stop, 1).form in rules.links
    is_modifier = rules.noun_modifiers and passages.pos[stop - 1] in ("NOUN", "ADJ")
    return is_modifier and forms[stop].isalpha() and not is_linked

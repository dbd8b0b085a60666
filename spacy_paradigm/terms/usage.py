"""How general text uses a word, by the pack's word table."""

from collections.abc import Sequence

import numpy as np

from ..lang.forms import VERB
from ..lang.pack import Pack
from ..lang.tags import CODES, PLAIN, UPOS
from ..util.arrays import Array

FUNCTION_TAGS = [CODES[name] for name in ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")]
# An irregular lemma is cited only if it has this share of the places: data, not datum.
MIN_LEMMA_SHARE = 0.2
# The last part of a compound has at least so many letters, and so has what stands before it.
_MIN_PART = 4


def tag_shares(words: Sequence[str], pack: Pack) -> Array:
    """(words, tags): how often each form has each part of speech. Zeros for an unknown form."""
    shares, table = np.zeros((len(words), len(UPOS)), np.float32), pack.words
    if table:
        rows = np.array([table.rows.get(word, -1) for word in words], np.int64)
        known = np.flatnonzero(rows >= 0)
        counts = np.exp(table.scores[rows[known]].astype(np.float32))
        cells = known[:, None], PLAIN[table.pos[rows[known]]]
        np.add.at(shares, cells, counts / counts.sum(axis=1, keepdims=True))
    return shares


def frequency(form: str, pack: Pack) -> float:
    """The count of a form in just these capitals."""
    table = pack.words
    if not table or form not in table.rows:
        return 0
    return float(np.exp(table.scores[table.rows[form]].astype(np.float32)).sum())


def is_mostly_lower(word: str, pack: Pack) -> bool:
    """Whether a word owes its capital to its place: true of Buffer, but not of Paris."""
    return frequency(word.lower(), pack) > frequency(word.capitalize(), pack)


def usual_lemma(noun: str, pack: Pack) -> str | None:
    """The lemma of a German noun, or that which its last part gives it: Paket|namen."""
    table = pack.words
    for cut in (0, *range(_MIN_PART, len(noun) - _MIN_PART + 1)):
        end = noun[cut:].capitalize()
        if table and end in table.rows and (not cut or pack.forms.is_modifier(noun[:cut])):
            lemma = table.noun_lemma(end)
            return (
                noun[:cut] + (lemma.lower() if noun[cut].islower() else lemma)
                if lemma and lemma in table.rows
                else None
            )
    return None


def is_usual_singular(lemma: str, plural: str, pack: Pack) -> bool:
    """True of eye, but not of datum or measle."""
    one, many = frequency(lemma.lower(), pack), frequency(plural.lower(), pack)
    one *= tag_shares([lemma.lower()], pack)[0, CODES["NOUN"]]
    return one > 0 and one >= MIN_LEMMA_SHARE * (one + many)


def is_infinitive(form: str, pack: Pack) -> bool:
    return form.lower() in pack.forms.lemmas(form.lower(), VERB)


def is_prefixed_verb(word: str, pack: Pack) -> bool:
    """Whether it is a known verb behind a prefix: reapply."""
    prefixes = (prefix.rstrip("-") for prefix in pack.phrases.verb_prefixes)
    stems = [word.removeprefix(prefix) for prefix in prefixes if word.startswith(prefix)]
    return bool(tag_shares(stems, pack)[:, CODES["VERB"]].any())


def gender_of(noun: str, pack: Pack) -> str:
    """By the dictionary, or by its ending. Most nouns that have no telling one are feminine."""
    # The dictionary would take a Mediator for a kind of Tor.
    if not noun.endswith("ator") and (listed := pack.forms.gender(noun)):
        return listed
    if is_infinitive(noun, pack):
        return "n"
    return next((gender for gender in "mn" if has_ending(noun, gender, pack)), "f")


def has_ending(word: str, kind: str, pack: Pack) -> bool:
    """Whether a word ends as new words of a class or a gender do."""
    return word.endswith(tuple(pack.phrases.endings.get(kind, ())))

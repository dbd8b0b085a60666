"""The words, lemmas and tags that taggers write, as types of ours."""

import re
from functools import cache

import numpy as np

from ....errors import ParadigmError
from ....lang.normalize import MAX_WORD_CHARS, clean_word
from ....lang.rules import from_treebank, pos_code
from ....lang.tags import CODES
from ....lang.tokens import Tokens

# What taggers write where they do not know the lemma.
_NO_LEMMA = {"", "_", "--", "<unknown>", "(unknown)", "@card@", "@ord@", "(number)", "(blank)"}
_CONTRACTION = re.compile(r"([^\W\d]+)\+(?:d|die)")
# The first fields of RFTagger's German tags, each with an STTS tag of the same word class.
_RFTAGGER = dict(
    item.split(":")
    for item in """N:NN N.Name:NE VFIN:VAFIN VFIN.Full:VVFIN VIMP:VAIMP VIMP.Full:VVIMP VINF:VAINF
    VINF.Full:VVINF VPP:VAPP VPP.Full:VVPP CONJ:KOUS CONJ.Coord:KON CONJ.Comp:KOKOM PART:PTKA
    PART.Verb:PTKVZ PRO:PPER PRO.Dem.Attr:PDAT PRO.Indef.Attr:PIAT PRO.Poss.Attr:PPOSAT
    PROADV:PAV SYM:$( SYM.Other:XY""".split()  # noqa: SIM905
)


def no_tokens() -> Tokens:
    nothing = np.zeros(0)
    return Tokens([], [], [], nothing, nothing, nothing, nothing)


def add_word(tokens: Tokens, form: str, lemma: str, pos: int) -> int:
    if len(form) > MAX_WORD_CHARS:
        tokens.cuts["long words"] += 1
    form = clean_word(form)[:MAX_WORD_CHARS]
    lemma = choose_lemma(form, clean_word(lemma))[:MAX_WORD_CHARS]
    return tokens.add_type(form, lemma, pos or (0 if is_word(form) else CODES["PUNCT"]))


def choose_lemma(form: str, given: str) -> str:
    """Of alternatives, as in `Montag|Montage`, the word itself wins, and else the first."""
    lemmas = [lemma for lemma in given.split("|") if lemma not in _NO_LEMMA] or [form]
    lemma = next((lemma for lemma in lemmas if lemma.lower() == form.lower()), lemmas[0])
    # TreeTagger gives "im" the lemma "in+die".
    return found[1] if "+" in lemma and (found := _CONTRACTION.fullmatch(lemma)) else lemma


def is_word(form: str) -> bool:
    return any(map(str.isalnum, form))


@cache
def tag_code(upos: str, tag: str, lang: str) -> int:
    return pos_code(upos, _treebank_tag(tag, lang), lang)


def is_tag(tag: str, lang: str) -> bool:
    return from_treebank(_treebank_tag(tag, lang), lang) is not None


def _treebank_tag(tag: str, lang: str) -> str:
    """A tag without the details that some taggers append: `N.Reg.Nom.Pl.Masc` or `IN/that`."""
    fields = tag.split(".")
    if lang == "de" and fields[0].isalpha() and (len(fields) > 1 or tag == "PROADV"):
        starts = (".".join(fields[:size]) for size in (3, 2, 1))
        return next((_RFTAGGER[start] for start in starts if start in _RFTAGGER), fields[0])
    return tag.partition("/")[0] or tag


def lacks(what: str, where: str) -> ParadigmError:
    return ParadigmError(f"{where} has no {what}. Index its plain text, or tag it again with them.")

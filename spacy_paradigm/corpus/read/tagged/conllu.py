"""Read CoNLL-U, and CoNLL-X, which has the same ten columns."""

import re
from dataclasses import dataclass

import numpy as np

from ....errors import ParadigmError
from ....lang.normalize import OTHER
from ....lang.rules import rules_for
from ....lang.tags import CODES, FINITE, PARTICLE, WORD_CLASS
from ....lang.tokens import Tokens
from .words import add_word, is_tag, is_word, lacks, no_tokens, tag_code

_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}$")
_RANGE = re.compile(r"(\d+)-(\d+)")
_NEGATED = re.compile(r"(.+)(n['’]t)", re.IGNORECASE)
_PARTICLE_RELATIONS = ("compound:prt", "svp")


@dataclass(frozen=True)
class _Multiword:
    """A token as written, such as "im", whose `size` syntactic words begin at `first`."""

    first: int
    size: int
    form: str
    glued: bool


def is_conllu(lines: list[str]) -> bool:
    rows = [line for line in lines if "\t" in line][:100]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) > len(rows)


def read_conllu(text: str, first_line: int, name: str, lang: str) -> Tokens:
    tokens = no_tokens()
    types: dict[tuple[str, str, str, str, int], int] = {}
    ids: list[int] = []
    firsts: list[int] = []
    first_lines, glued, heads, multiwords = [], [], {}, []
    joins_particles = rules_for(lang).joins_particles
    for number, line in enumerate(text.split("\n"), first_line):
        try:
            place, form, lemma, upos, tag, feats, head, dep, _, misc = line.split("\t")
        except ValueError:
            # Joined files have a byte-order mark in the middle.
            if line.strip("\ufeff \t")[:1] not in ("", "#"):
                raise ParadigmError(
                    f"{name}, line {number}: expected 10 CoNLL-U columns."
                ) from None
            continue
        if not place.isdecimal() and not (place := place.strip("\ufeff ")).isdecimal():
            if span := _RANGE.fullmatch(place):
                size = int(span[2]) - int(span[1]) + 1
                multiwords.append(_Multiword(len(ids), size, form, "SpaceAfter=No" in misc))
            continue
        if place == "1" or not firsts:
            firsts.append(len(ids))
            first_lines.append(number)
        if misc != "_" and "SpaceAfter=No" in misc:
            glued.append(len(ids))
        code = 0
        if joins_particles:
            if dep in _PARTICLE_RELATIONS and head.isdecimal():
                heads[len(ids)], code = int(head) - int(place), PARTICLE
            elif upos == "VERB" and "VerbForm=Fin" in feats:
                code = FINITE
        key = form, lemma, upos, tag, code
        if key not in types:
            code = code or tag_code(upos, upos if tag == "_" else tag, lang)
            types[key] = add_word(tokens, form, lemma, code)
        ids.append(types[key])
    tokens.ids = np.array(ids, np.int64)
    _check_annotation(tokens, list(types), f"{name} (from line {first_line})", lang)
    tokens.spaces, tokens.starts = np.ones(len(ids), bool), np.zeros(len(ids), bool)
    tokens.spaces[glued], tokens.starts[firsts] = False, True
    tokens.lines = np.repeat(first_lines, np.diff([*firsts, len(ids)]).astype(np.int64))
    tokens.heads = np.zeros(len(ids), np.int64)
    for particle, distance in heads.items():
        tokens.heads[particle] = distance if 0 <= particle + distance < len(ids) else 0
    _restore_spelling(tokens, multiwords)
    return tokens


def _check_annotation(
    tokens: Tokens, types: list[tuple[str, str, str, str, int]], where: str, lang: str
) -> None:
    """Refuse text in which most words lack a lemma or a tag."""
    missing = {
        "lemmas": [lemma in ("", "_") for _, lemma, *_ in types],
        "universal, STTS or Penn tags": [
            not (upos in CODES or is_tag(upos if tag == "_" else tag, lang))
            for _, _, upos, tag, _ in types
        ],
    }
    counts = np.bincount(tokens.ids, minlength=len(types))
    counts[[not is_word(form) for form in tokens.forms]] = 0
    for what, marks in missing.items():
        if 2 * counts[marks].sum() > counts.sum():
            raise lacks(what, where)


def _restore_spelling(tokens: Tokens, multiwords: list[_Multiword]) -> None:
    """Give each multiword token the tokens that spaCy makes of its spelling."""
    assert tokens.heads is not None
    kept = np.ones(len(tokens.ids), bool)
    respelt: dict[tuple[str, tuple[int, ...]], list[int]] = {}
    for word in multiwords:
        parts = tuple(tokens.ids[word.first : word.first + max(word.size, 0)].tolist())
        if not parts:
            continue
        if (word.form, parts) not in respelt:
            respelt[word.form, parts] = _written_types(tokens, word.form, parts)
        written = respelt[word.form, parts]
        end = word.first + len(written)
        tokens.ids[word.first : end] = written
        is_spaced = tokens.spaces[word.first + len(parts) - 1] and not word.glued
        tokens.spaces[word.first : end], tokens.spaces[end - 1] = False, is_spaced
        kept[end : word.first + len(parts)] = False
    new_places = kept.cumsum() - 1
    tokens.heads = (new_places[np.arange(len(kept)) + tokens.heads] - new_places)[kept]
    tokens.keep(kept)


def _written_types(tokens: Tokens, form: str, parts: tuple[int, ...]) -> list[int]:
    """Two types for "didn't". One for "im", which stands for its main word, or else its first."""
    if "".join(tokens.forms[part] for part in parts) == form:
        return list(parts)
    if len(parts) == 2 and (negated := _NEGATED.fullmatch(form)):
        pieces = list(zip(negated.groups(), parts, strict=True))
    else:
        pieces = [(form, next((p for p in parts if WORD_CLASS[tokens.pos[p]] != OTHER), parts[0]))]
    return [add_word(tokens, text, tokens.lemmas[part], tokens.pos[part]) for text, part in pieces]

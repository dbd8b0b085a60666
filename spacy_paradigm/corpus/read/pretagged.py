"""Read CoNLL-U and vertical files, which need no tagger."""

import html
import re

import numpy as np

from ...errors import ParadigmError
from ...lang.normalize import MAX_WORD_CHARS, clean_word
from ...lang.rules import from_treebank, pos_code, rules_for
from ...lang.tags import CODES, FINITE, PARTICLE
from ...lang.tokens import Tokens

_NO_LEMMA = {"", "_", "--", "<unknown>", "(unknown)", "@card@", "@ord@", "(number)", "(blank)"}
_MARKUP = re.compile(r"</?[A-Za-z?!][^\t]*>\s*$")
_SENTENCE_MARKUP = re.compile(r"</?(s|p|text|doc)[ >]")
_CLOSING, _OPENING = set(".,;:!?)]") | {"'s", "n't"}, set("([")
_SKIP, _BOUND = -1, -2


def _empty() -> Tokens:
    nothing = np.zeros(0)
    return Tokens([], [], [], nothing, nothing, nothing, nothing)


def _add(tokens: Tokens, form: str, lemma: str, pos: int) -> int:
    if len(form) > MAX_WORD_CHARS:
        tokens.cuts["long words"] += 1
    form = clean_word(form)[:MAX_WORD_CHARS]
    lemma = "" if lemma in _NO_LEMMA else clean_word(lemma.split("|")[0])[:MAX_WORD_CHARS]
    return tokens.add_type(form, lemma or form, pos)


def read_conllu(text: str, first_line: int, name: str, lang: str) -> Tokens:
    tokens = _empty()
    types: dict[tuple[str, str, str, str, bool], int] = {}
    ids: list[int] = []
    firsts: list[int] = []
    first_lines, glued, heads = [], [], {}
    joins_particles = rules_for(lang).joins_particles
    for number, line in enumerate(text.split("\n"), first_line):
        try:
            place, form, lemma, upos, tag, feats, head, dep, _, misc = line.split("\t")
        except ValueError:
            if line.strip() and line[0] != "#":
                raise ParadigmError(
                    f"{name}, line {number}: expected 10 CoNLL-U columns."
                ) from None
            continue
        if not place.isdigit():
            continue
        if place == "1" or not firsts:
            firsts.append(len(ids))
            first_lines.append(number)
        key = form, lemma, upos, tag, joins_particles and "VerbForm=Fin" in feats
        if key not in types:
            finite = key[4] and upos == "VERB"
            types[key] = _add(tokens, form, lemma, FINITE if finite else pos_code(upos, tag, lang))
        if misc != "_" and "SpaceAfter=No" in misc:
            glued.append(len(ids))
        if joins_particles and dep == "compound:prt" and head.isdigit():
            heads[len(ids)] = int(head) - int(place)
            ids.append(_add(tokens, form, lemma, PARTICLE))
        else:
            ids.append(types[key])
    tokens.ids = np.array(ids, np.int64)
    tokens.spaces, tokens.starts = np.ones(len(ids), bool), np.zeros(len(ids), bool)
    tokens.spaces[glued], tokens.starts[firsts] = False, True
    tokens.lines = np.repeat(first_lines, np.diff([*firsts, len(ids)]).astype(np.int64))
    tokens.heads = np.zeros(len(ids), np.int64)
    for particle, distance in heads.items():
        tokens.heads[particle] = distance if 0 <= particle + distance < len(ids) else 0
    return tokens


def tag_column(sample: str, lang: str) -> int | None:
    """Which of the second and third column of a vertical file holds the tags, if any."""
    lines = [line for line in sample.split("\n") if line.strip() and not _MARKUP.match(line)]
    rows = [row for line in lines[:1000] if len(row := line.split("\t")) > 2]
    hits = {c: sum(from_treebank(row[c], lang) is not None for row in rows) for c in (1, 2)}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > 0.6 * len(lines[:1000]) else None


def read_vertical(text: str, first_line: int, name: str, lang: str) -> Tokens:
    tokens = _empty()
    column = tag_column(text, lang) or 1
    finals = set()

    class Lines(dict[str, int]):
        def __missing__(self, line: str) -> int:
            fields = line.split("\t")
            if not line.strip() or _MARKUP.match(line):
                self[line] = _BOUND if not line.strip() or _SENTENCE_MARKUP.match(line) else _SKIP
            elif len(fields) < 3:
                number = first_line + text.split("\n").index(line)
                raise ParadigmError(f"{name}, line {number}: expected a word, a tag and a lemma.")
            else:
                form, lemma = html.unescape(fields[0]), html.unescape(fields[3 - column])
                tag = fields[column]
                pos = pos_code("", tag, lang) or (0 if form.isalnum() else CODES["PUNCT"])
                self[line] = _add(tokens, form, lemma.strip(), pos)
                if tag in ("$.", "SENT", ".") and form in ".!?":
                    finals.add(self[line])
            return self[line]

    ids = np.fromiter(map(Lines().__getitem__, text.split("\n")), np.int64)
    ends, stops = ids == _BOUND, np.isin(ids, list(finals))
    # A few empty lines or <text> tags do not mark sentences.
    if "</s>" not in text and 2 * np.count_nonzero(stops[:-1] & ends[1:]) <= stops.sum():
        ends |= stops
    places = np.flatnonzero(ids >= 0)
    tokens.ids, tokens.lines = ids[places], places + first_line
    tokens.starts = np.diff((ends.cumsum() - ends)[places], prepend=-1) > 0
    # Vertical files do not record spacing.
    closing = np.array([form in _CLOSING for form in tokens.forms], bool)[tokens.ids]
    tokens.spaces = ~np.array([form in _OPENING for form in tokens.forms], bool)[tokens.ids]
    tokens.spaces[:-1] &= ~closing[1:]
    return tokens

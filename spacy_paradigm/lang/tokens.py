"""Tagged text in flat arrays: what every tagger and reader hands to the index."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array
from .normalize import MAX_SENTENCE_TOKENS
from .tags import CODES, FINITE, FINITE_AUX, PARTICLE

_SPLIT_ABBREVIATIONS = {"z.": "B.", "d.": "h.", "u.": "a."}


class Paragraph(NamedTuple):
    line: int
    text: str


@dataclass
class Tokens:
    """A run of sentences.

    forms, lemmas, pos: (types,). All other arrays: (tokens,). `ids` points into the types, `starts`
    marks each sentence's first token, and `lines` is where its paragraph begins in the source.
    `heads` is the distance from a verb particle to its verb where a parser gave one, else 0.
    """

    forms: list[str]
    lemmas: list[str]
    pos: list[int]
    ids: Array
    spaces: Array
    starts: Array
    lines: Array
    heads: Array | None = None
    cuts: Counter[str] = field(default_factory=Counter)

    def add_type(self, form: str, lemma: str, pos: int) -> int:
        self.forms.append(form)
        self.lemmas.append(lemma)
        self.pos.append(pos)
        return len(self.forms) - 1

    def keep(self, wanted: Array) -> None:
        """Drop tokens. A dropped token's sentence start passes to the next one."""
        sentence = self.starts.cumsum()[wanted]
        self.starts = np.diff(sentence, prepend=-1) > 0
        self.ids, self.spaces, self.lines = (a[wanted] for a in (self.ids, self.spaces, self.lines))


def finish(tokens: Tokens, lang: str) -> Array:
    """Apply the language's rules and the limits, in place. Returns where each kept token was."""
    kept = np.array([bool(form) for form in tokens.forms], bool)[tokens.ids]
    if lang == "de":
        _rejoin_after_semicolons(tokens)
        _attach_particles(tokens)
        kept[_merge_abbreviations(tokens)] = False
    tokens.spaces[:-1] |= ~kept[1:]
    if not kept.all():
        tokens.keep(kept)
    _cut_long_sentences(tokens)
    return np.flatnonzero(kept)


def _is_any(tokens: Tokens, forms: set[str]) -> Array:
    return np.fromiter(map(forms.__contains__, tokens.forms), bool)[tokens.ids]


def _rejoin_after_semicolons(tokens: Tokens) -> None:
    # The German models end a sentence there, which would hide "X; dagegen Y".
    after = np.flatnonzero(_is_any(tokens, {";"})[:-1]) + 1
    tokens.starts[after[tokens.lines[after] == tokens.lines[after - 1]]] = False


def _attach_particles(tokens: Tokens) -> None:
    """Give "macht ... auf" the lemma "aufmachen"."""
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
    verbs, nearest = np.unique(verbs[found], return_index=True)
    both = tokens.ids[verbs].astype(np.int64) << 32 | tokens.ids[particles[found][nearest]]
    distinct, inverse = np.unique(both, return_inverse=True)
    joined = [
        tokens.add_type(
            tokens.forms[verb],
            (tokens.forms[particle].rstrip("-") + tokens.lemmas[verb]).lower(),
            CODES["VERB"],
        )
        for verb, particle in (divmod(pair, 1 << 32) for pair in distinct.tolist())
    ]
    tokens.ids[verbs] = np.array(joined, np.int64)[inverse]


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


def _cut_long_sentences(tokens: Tokens) -> None:
    bounds = np.append(np.flatnonzero(tokens.starts), len(tokens.ids))
    for sentence in np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_TOKENS):
        tokens.starts[bounds[sentence] : bounds[sentence + 1] : MAX_SENTENCE_TOKENS] = True
        tokens.cuts["long sentences"] += 1

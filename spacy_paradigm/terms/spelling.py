"""The hyphens, spaces and capitals that a term is cited with."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..lang.forms import ADJ
from ..lang.pack import Pack
from .usage import frequency, has_ending, is_mostly_lower

# Titles capitalise any word, so a capital counts only if the lower case is rarer than this.
MIN_LOWER_SHARE = 0.15
# A sentence's first word has a capital whatever it is.
OPENING_WEIGHT = 0.01
# English hyphenates a phrase where it stands before a noun: "a microsecond-resolution timer".
HYPHEN_WEIGHT = 0.3
DECLINED = re.compile("(?<=..)e[mnrs]?$")
_BROKEN = re.compile("-[a-zäöü]")


class Spelling(NamedTuple):
    """One way in which a text writes a term. Each word but the last carries its spacing."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    times: int
    opens_sentence: bool
    in_heading: bool = False

    @property
    def text(self) -> str:
        return "".join(self.words)


def is_broken(noun: str) -> bool:
    """Whether the end of a line has cut a German noun: Start-wert."""
    return noun[:1].isupper() and _BROKEN.search(noun) is not None


def usual_spelling(spellings: Sequence[Spelling], pack: Pack) -> Spelling:
    if len(spellings) == 1:
        return _without_placed_capitals(spellings[0], pack)
    # Inflections must not split a style's votes, so a style leaves the last word's form out.
    votes: dict[tuple[str, ...], float] = defaultdict(float)
    styles: dict[tuple[str, ...], Spelling] = {}
    is_german, texts = bool(pack.phrases.declined), {spelling.text for spelling in spellings}
    for spelling in sorted(spellings, key=lambda spelling: spelling.opens_sentence):
        *front, form = spelling.words
        stems = [DECLINED.sub("", word.rstrip()) for word in front] if is_german else front
        style = *stems, form[:2], spelling.lemmas[-1].lower()
        styles.setdefault(style, spelling)
        weight = _weight_of_capitals(spelling, pack)
        if is_german and is_broken(form):
            weight *= OPENING_WEIGHT
        if front[-1:] == ["-"] and "".join([*front[:-1], " ", form]) in texts:
            weight *= HYPHEN_WEIGHT
        votes[style] += spelling.times * weight
    # In doubt, English writes a compound apart and German together.
    best = max(votes, key=lambda style: (votes[style], -len(style) if is_german else len(style)))
    return _without_placed_capitals(styles[best], pack)


def _weight_of_capitals(spelling: Spelling, pack: Pack) -> float:
    words = [word.rstrip() for word in spelling.words]
    # A German noun has its capital anyway, and so has a name.
    if pack.phrases.declined and not spelling.lemmas[-1].islower():
        words.pop()
    if spelling.opens_sentence and words and words[0].istitle():
        return OPENING_WEIGHT
    if any(w.istitle() and frequency(w.lower(), pack) >= frequency(w, pack) for w in words):
        return OPENING_WEIGHT if spelling.in_heading else MIN_LOWER_SHARE
    return 1


def _without_placed_capitals(spelling: Spelling, pack: Pack) -> Spelling:
    """For a term that the text has only in headings, or at the beginning of sentences."""
    first, *rest = spelling.words
    if spelling.in_heading and rest and pack.words and not pack.phrases.declined:
        words = [word.rstrip() for word in spelling.words if word[0].isalpha()]
        if all(word[1:].islower() and is_mostly_lower(word, pack) for word in words):
            lower = tuple(map(str.lower, spelling.words))
            lemma = pack.words.noun_lemma(lower[-1]) or lower[-1]
            return spelling._replace(words=lower, lemmas=(*spelling.lemmas[:-1], lemma))
    if not (spelling.opens_sentence and first.istitle()):
        return spelling
    if pack.phrases.declined:
        is_placed = bool(rest and pack.forms.lemmas(first.rstrip().lower(), ADJ))
        is_placed |= spelling.lemmas[0].islower() and (
            not rest or has_ending(spelling.lemmas[0], "ADJ", pack)
        )
    else:
        is_placed = is_mostly_lower(first.rstrip(), pack) and not any(map(str.istitle, rest))
        is_placed |= spelling.lemmas[0].islower()
    if is_placed:
        return spelling._replace(words=(first.lower(), *rest))
    return spelling

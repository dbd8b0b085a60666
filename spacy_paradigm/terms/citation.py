"""The form in which a person would write a term down."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..lang.forms import NOUN, VERB
from ..lang.pack import Pack

# An irregular lemma is cited only if the text has it in this share of the places: data, not datum.
MIN_LEMMA_SHARE = 0.2
# Titles capitalise any word, so a capital counts only if the lower case is rarer than this.
MIN_LOWER_SHARE = 0.15
# A sentence's first word has a capital whatever it is.
OPENING_WEIGHT = 0.01
_BROKEN = re.compile("-[a-zäöü]")
_DECLINED = re.compile("(?<=..)e[mnrs]?$")


class Spelling(NamedTuple):
    """One way in which a text writes a term. Each word but the last carries its spacing."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    times: int
    opens_sentence: bool

    @property
    def text(self) -> str:
        return "".join(self.words)


def cite(spellings: Sequence[Spelling], pos: str, pack: Pack) -> str:
    """The citation form of a term that a text writes in these ways."""
    forms = Counter[str]()
    for spelling in spellings:
        forms[spelling.words[-1].lower()] += spelling.times
    if any(word.rstrip() in pack.phrases.joining for word in spellings[0].words[:-1]):
        # Its head comes first, and its tail stays as it is written: "degree of freedom".
        singular = [spelling for spelling in spellings if _has_plain_head(spelling, pack)]
        is_usual = sum(spelling.times for spelling in singular) >= MIN_LEMMA_SHARE * forms.total()
        return _usual(singular if is_usual else spellings, pack).text
    usual = _usual(spellings, pack)
    *front, form = usual.words
    if front and pos == "ADJ" and not pack.phrases.declined:
        return usual.text
    head = _cited_head(form, usual.lemmas[-1], pos, forms, pack)
    if front and pack.phrases.declined:
        pairs = zip(front, usual.lemmas, strict=False)
        front = [agreeing(word.rstrip(), lemma, head, pack) + " " for word, lemma in pairs]
    return "".join([*front, head])


def agreeing(word: str, lemma: str, head: str, pack: Pack) -> str:
    """An adjective with the ending that it has before its noun alone: juristische Person."""
    if word.lower() == lemma.lower():
        return word
    ending = pack.phrases.declined[pack.forms.gender(head) or "f"]
    return _DECLINED.sub(ending, word)


def is_broken(noun: str) -> bool:
    """Whether the end of a line has cut a German noun: Start-wert."""
    return noun[:1].isupper() and _BROKEN.search(noun) is not None


def is_regular_plural(form: str, lemma: str) -> bool:
    form, lemma = form.lower(), lemma.lower()
    return form in (lemma + "s", lemma + "es", lemma[:-1] + "ies")


def _has_plain_head(spelling: Spelling, pack: Pack) -> bool:
    words = [word.rstrip().lower() for word in spelling.words]
    heads = (n for n, word in enumerate(words[1:]) if word in pack.phrases.joining)
    return all(words[n] == spelling.lemmas[n].lower() for n in heads)


def _usual(spellings: Sequence[Spelling], pack: Pack) -> Spelling:
    """The spelling whose hyphens, spaces and capitals the term is cited with."""
    # Inflections must not split a style's votes, so a style leaves the last word's form out.
    votes = Counter[tuple[str, ...]]()
    styles: dict[tuple[str, ...], Spelling] = {}
    for spelling in sorted(spellings, key=lambda spelling: spelling.opens_sentence):
        *front, form = spelling.words
        stems = [_DECLINED.sub("", word.rstrip()) for word in front]
        style = (
            *(stems if pack.phrases.declined else front),
            form[:2],
            spelling.lemmas[-1].lower(),
        )
        styles.setdefault(style, spelling)
        capitals = sum(word.istitle() for word in spelling.words)
        weight = OPENING_WEIGHT if spelling.opens_sentence and spelling.text[0].isupper() else 1
        # German nouns have their capital anyway.
        if capitals > bool(pack.phrases.declined):
            weight *= MIN_LOWER_SHARE
        if pack.phrases.declined and is_broken(form):
            weight *= OPENING_WEIGHT
        votes[style] += spelling.times * weight  # type: ignore[assignment]
    usual = styles[votes.most_common(1)[0][0]]
    first, lemma = usual.words[0], usual.lemmas[0]
    if usual.opens_sentence and first.istitle() and lemma.islower():
        return usual._replace(words=(first.lower(), *usual.words[1:]))
    return usual


def _cited_head(form: str, lemma: str, pos: str, forms: Counter[str], pack: Pack) -> str:
    if pos != "NOUN":
        # A tagger invents the lemmas of words that it does not know: "outstretche".
        is_known = pack.vectors.row(lemma) >= 0 or pack.forms.lemmas(lemma, VERB)
        if not (is_known or forms[lemma.lower()] or pos == "ADJ" and pack.phrases.declined):
            return forms.most_common(1)[0][0]
        if not form[1:].islower():
            return form if form.lower() == lemma.lower() else lemma
        return lemma if lemma != lemma.capitalize() or form.istitle() else lemma.lower()
    if is_broken(lemma) and "-" not in form:
        lemma = lemma.replace("-", "")
    written = forms[lemma.lower()] / forms.total()
    if pack.phrases.declined:
        if not written:
            # Of two readings, that with an e is the likelier in a compound: Liste, not List.
            readings = pack.forms.lemmas(form, NOUN)
            lemma = lemma + "e" if lemma + "e" in readings else lemma
        # "Anpassen" is an infinitive, and no plural.
        is_verb = form.lower() in pack.forms.lemmas(form.lower(), VERB)
        is_listed = lemma in pack.forms.listed(form, NOUN)
        is_sure = written > 0 or is_listed or lemma in pack.forms.lemmas(form, NOUN) and not is_verb
        # A Latin plural often has a life of its own: Daten, Aktiva, Medien.
        is_sure &= written >= MIN_LEMMA_SHARE or not lemma.endswith("um") or form.startswith(lemma)
    else:
        known = written > 0 or pack.vectors.row(lemma) >= 0 or lemma.isupper()
        is_sure = written >= MIN_LEMMA_SHARE or is_regular_plural(form, lemma) and known
    if not is_sure and not form.endswith("-"):
        commonest = forms.most_common(1)[0][0]
        lemma = form if form.lower() == commonest else commonest
    return with_capitals_of(form, lemma)


def with_capitals_of(form: str, lemma: str) -> str:
    """The lemma with the capitals of its form, since taggers lower many: StGB, iPhone."""
    shared = next(
        (n for n, (a, b) in enumerate(zip(form.lower(), lemma.lower(), strict=False)) if a != b),
        len(lemma),
    )
    if shared == 0:
        return lemma
    shared = min(shared, len(form))
    return form[:shared] + lemma[shared:]

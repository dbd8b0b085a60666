"""Split a typed term into words, and give it its citation form."""

import re
from collections.abc import Sequence

from ..lang.forms import ADJ, NOUN, VERB
from ..lang.normalize import OTHER, spaced
from ..lang.pack import Pack
from .citation import MIN_LEMMA_SHARE, agreeing, is_regular_plural
from .readings import Word

_WORDS = re.compile(r"(?:[^\s'’‐‑-]|(?<=\w)['’](?!s\b)(?=\w))+")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s?(?!\w)")


def plain_text(text: str, pack: Pack) -> str:
    """An underscore stands for a space, and "zieht sich an" is anziehen."""
    if text.isalpha():
        return text
    words = spaced(text).split()
    verb = [word for word in words if word.lower() not in pack.phrases.reflexives]
    if len(verb) == 2 and pack.forms.is_particle(verb[1]) and verb[0].islower():
        lemmas = pack.forms.lemmas(verb[0], VERB)
        verb = [verb[1] + lemmas[0]] if lemmas else verb
    return verb[0] if len(verb) == 1 else " ".join(words)


def reflexive_in(text: str, pack: Pack) -> str | None:
    if text.isalpha():
        return None
    words = spaced(text).lower().split()
    return next((word for word in words if word in pack.phrases.reflexives and words[1:]), None)


def split_words(text: str) -> list[str]:
    return [text] if text.isalpha() else _WORDS.findall(_POSSESSIVE.sub("", text)) or [text]


def head_place(words: Sequence[Word]) -> int:
    """The head is the last word of "celestial body", and the first of "pass on"."""
    last = words[-1].class_weights
    return 0 if last[OTHER] == max(last) else len(words) - 1


def cite_word(word: Word, word_class: int | None, pack: Pack) -> str:
    """The lemma, unless people hardly use it: data, not datum."""
    lemma, table = word.lemma(word_class), pack.words
    if word_class != NOUN or lemma == word.text or pack.phrases.declined or not table:
        return lemma
    if lemma.lower() == (typed := word.text.lower()):
        return lemma
    singular, plural = (sum(r[3] for r in table.readings(w)) for w in (lemma.lower(), typed))
    is_rare = singular < MIN_LEMMA_SHARE * (singular + plural)
    return typed if is_rare and not is_regular_plural(typed, lemma) else lemma


def cite_phrase(text: str, words: Sequence[Word], word_class: int | None, pack: Pack) -> str:
    """The phrase as typed, with its head in the dictionary form and its adjectives agreeing."""
    head = words[head_place(words)]
    is_name = not pack.phrases.declined and all(word.text[0].isupper() for word in words)
    # A word that has lost a possessive in its middle is not in the text: "my cat's/dog".
    if word_class is None or is_name or head.text not in text or text in pack.lexicon:
        return text
    lemma = cite_word(head, word_class, pack)
    lemma = head.text if lemma.lower() == head.text.lower() and word_class != NOUN else lemma
    if not pack.phrases.declined:
        lemma = head.text[0] + lemma[1:] if lemma[0].lower() == head.text[0].lower() else lemma
    if head is not words[-1]:
        return text.replace(head.text, lemma, 1) if word_class == VERB else text
    front = text[: text.rindex(head.text)]
    adjectives = [word.lemma(ADJ) for word in words[:-1]]
    declinable = all(word.class_weights[ADJ] for word in words[:-1]) and "-" not in text
    if pack.phrases.declined and word_class == NOUN and " " in text:
        if not declinable:
            return text
        cited = zip(words, adjectives, strict=False)
        front = "".join(
            agreeing(word.text.lower(), stem, lemma, pack) + " " for word, stem in cited
        )
    return front + lemma

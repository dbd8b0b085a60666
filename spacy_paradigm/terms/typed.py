"""Split a typed term into words, and give it its citation form."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..lang.forms import ADJ, NOUN, VERB
from ..lang.normalize import OTHER, spaced
from ..lang.pack import Pack
from .citation import agreeing, is_acronym_plural, is_regular_plural, with_capitals_of
from .readings import Word
from .usage import MIN_LEMMA_SHARE

_WORDS = re.compile(r"(?:[^\s'’‐‑-]|(?<=\w)['’](?!s\b)(?=\w))+")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s?(?!\w)")
# Latin and Greek endings that only look like an English plural: universalis, obliterans.
_CLASSICAL = re.compile(r"(?:[iu]|[^aeiou]y|[^i][ae]n)s$")


def plain_text(text: str, pack: Pack) -> str:
    """An underscore stands for a space, and "zieht sich an" is anziehen."""
    if text.isalpha():
        return text
    words = spaced(text.removesuffix("()") or text).split()
    # Word lists mark a class or a gender so: "to fail", "die Steuer".
    # But to_char is one name.
    is_led = words[1:] and words[0] in pack.phrases.leading and text.startswith(words[0] + " ")
    if is_led and text not in pack.lexicon:
        words = words[1:]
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
    return 0 if last[OTHER] == max(last) > 0 else len(words) - 1


def cite_word(word: Word, word_class: int | None, pack: Pack) -> str:
    """The lemma, unless people hardly use it: data, not datum."""
    lemma, table = word.lemma(word_class), pack.words
    if lemma == word.text and is_acronym_plural(lemma):
        return lemma[:-1]
    # A name in code has no plural: Node.js.
    if "." in lemma and word.text == lemma + "s":
        return word.text
    if word_class != NOUN or lemma.lower() == (typed := word.text.lower()) or not table:
        return lemma
    if pack.phrases.declined:
        # A Latin plural may be a noun of its own: Daten.
        is_own = lemma.endswith("um") and pack.forms.gender(word.text) == "p"
        return with_capitals_of(lemma, word.text) if is_own else lemma
    if _CLASSICAL.search(typed) and not table.has(lemma):
        return typed
    singular, plural = (sum(r[3] for r in table.readings(w)) for w in (lemma.lower(), typed))
    is_rare = singular < MIN_LEMMA_SHARE * (singular + plural)
    return typed if is_rare and not is_regular_plural(typed, lemma) else lemma


def cite_phrase(text: str, words: Sequence[Word], word_class: int | None, pack: Pack) -> str:
    """The phrase as typed, with its head in the dictionary form and its adjectives agreeing."""
    head, is_declined = words[head_place(words)], bool(pack.phrases.declined)
    is_name = not is_declined and all(word.text[0].isupper() for word in words)
    # A word that has lost a possessive in its middle is not in the text: "my cat's/dog".
    if is_name or head.text not in text or text in pack.lexicon:
        return text
    if head is not words[-1]:
        verb = with_capitals_of(head.text, head.lemma(VERB))
        return text.replace(head.text, verb, 1) if word_class == VERB else text
    if not is_declined:
        return _cite_plain(text, words, word_class, pack)
    if head.text[0].isupper() or word_class == NOUN:
        return _cite_declined(text, words, pack)
    lemma = head.text if word_class is None else cite_word(head, word_class, pack)
    return lemma.join(text.rsplit(head.text, 1))


def _cite_plain(text: str, words: Sequence[Word], word_class: int | None, pack: Pack) -> str:
    """The noun before a link such as "of" is the head, or else the last word."""
    heads = (word for word, link in pairwise(words) if link.text in pack.phrases.links)
    if (head := next(heads, None)) is not None:
        return text.replace(head.text, _singular(head, pack), 1)
    head = words[-1]
    # The verb of "abdominal swelling" stays as it is, but not that of "double-clicked".
    is_verb = word_class == VERB and " " not in text
    lemma = with_capitals_of(head.text, head.lemma(VERB)) if is_verb else _singular(head, pack)
    return lemma.join(text.rsplit(head.text, 1))


def _singular(word: Word, pack: Pack) -> str:
    lemma = cite_word(word, NOUN, pack)
    is_plural = word.class_weights[NOUN] > 0 and lemma.lower() != word.text.lower()
    return with_capitals_of(word.text, lemma) if is_plural else word.text


def _cite_declined(text: str, words: Sequence[Word], pack: Pack) -> str:
    """A noun after its adjectives, or at the end of a compound with hyphens."""
    *front, head = words
    lemma = cite_word(head, NOUN, pack) if head.class_weights[NOUN] else head.text
    lemma = lemma if head.text.islower() else with_capitals_of(head.text, lemma)
    if " " not in text:
        return lemma.join(text.rsplit(head.text, 1))
    if "-" in text or not all(word.class_weights[ADJ] for word in front):
        return text
    adjectives = (agreeing(word.text.lower(), word.lemma(ADJ), lemma, pack) for word in front)
    return " ".join([*adjectives, lemma])

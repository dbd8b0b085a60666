"""The word class of a term. Taggers guess it for words that they have not seen."""

import re
from collections.abc import Sequence

from ..lang.forms import ADJ, NOUN
from ..lang.pack import Pack
from ..lang.tags import CODES, UPOS
from .spelling import DECLINED, Spelling
from .usage import frequency, has_ending, is_prefixed_verb, tag_shares, usual_lemma

# General text must give a word that it knows the class in this share of its places.
MIN_CLASS_SHARE = 0.15
# Many short strings are rare German adjectives, and also English nouns: net, hold.
MIN_UNLISTED_CHARS = 8
MOSTLY_OPENING = 0.8
_IDENTIFIER = re.compile(r"[_.]|[a-z][A-Z]|\d$|^[^a-z]+$")
_GERMAN_PARTICIPLE = re.compile("(?:^|aus|ein|auf|an|ab|vor|um|un)ge...+t$")
_MODIFIERS = "ADJ", "ADV"


def other_class(text: str, pos: str, spellings: Sequence[Spelling], pack: Pack) -> str | None:
    """None if the tagger's class is credible. `text` is the citation form in that class.

    A word of no known class is a noun: most are names, such as those of commands.
    """
    if " " in text or not pack.phrases.endings:
        return None
    if pos != "NOUN" and _IDENTIFIER.search(text.rpartition("-")[2]) and text[-2:-1] != "-":
        return "NOUN"
    forms = list(dict.fromkeys(spelling.words[-1].lower() for spelling in spellings))
    if pos == "NOUN" and not pack.phrases.declined:
        # A word that only opens sentences may be any: "Truncates to the day".
        opening = sum(spelling.times for spelling in spellings if spelling.opens_sentence)
        if opening >= MOSTLY_OPENING * sum(spelling.times for spelling in spellings):
            return _usual_class(text.lower(), pack) or "NOUN"
        forms = [spelling.text.lower() for spelling in spellings if not spelling.opens_sentence]
        is_countable = any(form != text for form in forms)
        # A capital makes no name of an adjective, unless general text has it so: External, Swift.
        is_label = (
            text.istitle()
            and not frequency(text, pack)
            and _usual_class(text.lower(), pack) == "ADJ"
        )
        if is_label and set(forms) == {text.lower()}:
            return "ADJ"
        return None if is_countable else _usual_class(text, pack)
    return (_of_german if pack.phrases.declined else _of_english)(text, pos, forms, pack)


def _of_english(text: str, pos: str, forms: list[str], pack: Pack) -> str | None:
    if "-" in text:
        is_verb = text.startswith(tuple(pack.phrases.verb_prefixes)) and len(forms) > 1
        return "VERB" if pos == "ADJ" and is_verb else None
    shares = tag_shares([text, *forms], pack)
    if pos == "VERB" and forms == [text] and text.endswith("ed") and not text.endswith("eed"):
        # A participle whose verb nobody uses: unmutated.
        return "ADJ" if text.startswith("un") or not shares.any() else None
    if shares[:, CODES[pos]].max() >= MIN_CLASS_SHARE or has_ending(text, pos, pack):
        return None
    if pos == "VERB" and any(f.endswith(tuple(pack.phrases.participle_endings)) for f in forms):
        return None
    if pos == "ADJ" and text.endswith("y") and any(frequency(text[:-n], pack) for n in (1, 2)):
        return None
    if pos == "VERB" and is_prefixed_verb(text, pack):
        return None
    return _modifier_class(text, pack) or "NOUN"


def _of_german(text: str, pos: str, forms: list[str], pack: Pack) -> str | None:
    last = text.rpartition("-")[2]
    if text.istitle() and pos != "VERB" and _is_capitalised_modifier(text, forms, pack):
        return _modifier_class(text.lower(), pack) or "ADJ"
    if pos == "NOUN" and not text.islower() or pos == "VERB" and has_ending(last, pos, pack):
        return None
    # A command may have an e at its end, but no other ending.
    is_declined = len(forms) > 1 and any(form.endswith(("en", "em")) for form in forms)
    if pos == "ADJ" and is_declined:
        return None
    if pos in _MODIFIERS and tag_shares([last], pack)[0, CODES[pos]] >= MIN_CLASS_SHARE:
        return None
    found: str | None
    if has_ending(last, "ADV", pack) and pos != "ADJ":
        found = "ADV"
    elif pos == "NOUN" and (len(text) < MIN_UNLISTED_CHARS or not text.isalpha()):
        found = _modifier_class(text, pack) if frequency(text, pack) else None
    elif pack.forms.lemmas(last, ADJ) or _GERMAN_PARTICIPLE.search(last):
        found = "ADJ"
    else:
        found = _modifier_class(last, pack) if pos != "NOUN" or frequency(text, pack) else None
    found = found or "NOUN"
    return None if found == pos != "NOUN" else found


def _is_capitalised_modifier(text: str, forms: list[str], pack: Pack) -> bool:
    """Buttons and column heads give a German adjective a capital: Neu, Steuerrelevant."""
    lower = text.lower()
    if forms != [lower] or "-" in text or DECLINED.search(text) or pack.forms.listed(text, NOUN):
        return False
    if frequency(lower, pack):
        is_noun = frequency(text, pack) > MIN_CLASS_SHARE * frequency(lower, pack)
        return not is_noun and _modifier_class(lower, pack) is not None
    is_compound = any(pack.forms.splits(text)) or usual_lemma(text, pack) is not None
    # Kapital and Portal are also rare adjectives.
    is_noun = is_compound or frequency(text, pack) > 0 or lower.endswith("al")
    return not is_noun and has_ending(lower, "ADJ", pack) and lower in pack.forms.lemmas(lower, ADJ)


def _usual_class(word: str, pack: Pack) -> str | None:
    """Of a word that general text hardly has as a noun."""
    shares = tag_shares([word], pack)[0]
    is_noun = shares[CODES["NOUN"]] + shares[CODES["PROPN"]] >= MIN_CLASS_SHARE
    usual = UPOS[shares.argmax()]
    is_other = usual in ("VERB", *_MODIFIERS) and not word.endswith("ing")
    return usual if is_other and not is_noun else None


def _modifier_class(word: str, pack: Pack) -> str | None:
    shares = tag_shares([word], pack)[0]
    if shares.any():
        return UPOS[shares.argmax()] if UPOS[shares.argmax()] in _MODIFIERS else None
    return next((pos for pos in _MODIFIERS if has_ending(word, pos, pack)), None)

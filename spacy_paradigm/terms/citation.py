"""The form in which a person would write a term down."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from ..lang.forms import ADJ, NOUN, VERB
from ..lang.pack import Pack
from .spelling import DECLINED, Spelling, is_broken, usual_spelling
from .usage import (
    MIN_LEMMA_SHARE,
    frequency,
    gender_of,
    has_ending,
    is_infinitive,
    is_prefixed_verb,
    is_usual_singular,
    usual_lemma,
)

MIN_ACRONYM_CHARS = 3
# The nouns that a corpus shows in the singular, with their genders.
Genders = Mapping[str, str]
_NO_GENDERS: Genders = MappingProxyType({})


def cite(
    spellings: Sequence[Spelling], pos: str, pack: Pack, genders: Genders = _NO_GENDERS
) -> str:
    """The citation form of a term that a text writes in these ways."""
    if any(word.rstrip() in pack.phrases.joining for word in spellings[0].words[:-1]):
        return _cited_with_tail(spellings, pack)
    usual = usual_spelling(spellings, pack)
    (*front, form), lemma = usual.words, usual.lemmas[-1]
    if front and pos == "ADJ" and not pack.phrases.declined:
        return usual.text
    forms = Counter[str]()
    for spelling in spellings:
        # The last word of "B-tree" is no form of btree.
        if _size(spelling) == _size(usual):
            forms[spelling.words[-1].lower()] += spelling.times
    if pos != "NOUN":
        head = _cited_word(form, lemma, pos, forms, pack)
    else:
        head = _cited_noun(form, lemma, forms, pack, genders)
        # "Crowded teeth" is a term as it stands, but "teeth" alone is not.
        is_word = not (front or pack.phrases.declined) and head.islower() and head != lemma
        if is_word and head not in pack.lexicon and is_usual_singular(lemma, head, pack):
            head = lemma.lower()
    if front and pack.phrases.declined:
        pairs, gender = zip(front, usual.lemmas, strict=False), genders.get(head)
        if not forms[head.lower()] and _is_plural_name(usual, head, pack):
            head, gender = form, "p"
        front = [agreeing(word.rstrip(), stem, head, pack, gender) + " " for word, stem in pairs]
    return "".join([*front, head])


def agreeing(word: str, lemma: str, head: str, pack: Pack, gender: str | None = None) -> str:
    """An adjective with the ending that it has before its noun alone: juristische Person."""
    if word.lower() == lemma.lower():
        # Berliner and lila are not declined, but a tagger may also have left a form as it is.
        stems = pack.forms.lemmas(word, ADJ) if word.islower() else []
        if not stems or word in stems:
            return word
    return DECLINED.sub(pack.phrases.declined[gender or gender_of(head, pack)], word)


def is_regular_plural(form: str, lemma: str) -> bool:
    form, lemma = form.lower(), lemma.lower()
    return form in (lemma + "s", lemma + "es", lemma[:-1] + "ies")


def is_acronym_plural(form: str) -> bool:
    return len(form) > MIN_ACRONYM_CHARS and form.endswith("s") and form[:-1].isupper()


def _is_plural_name(spelling: Spelling, singular: str, pack: Pack) -> bool:
    """Vereinte Nationen, Vereinigte Staaten."""
    first, form = spelling.words[0], spelling.words[-1]
    if not (first.istitle() and form.endswith("en")) or spelling.opens_sentence:
        return False
    return (
        gender_of(singular, pack) == "f"
        or f"{DECLINED.sub('e', first.rstrip())} {form}" in pack.lexicon
    )


def _size(spelling: Spelling) -> int:
    return sum(word[0].isalnum() for word in spelling.words)


def _cited_with_tail(spellings: Sequence[Spelling], pack: Pack) -> str:
    """The head comes first, and the tail stays as it is written: "degree of freedom"."""
    usual = usual_spelling(spellings, pack)
    words = [word.rstrip() for word in usual.words]
    links = (n for n, word in enumerate(words[1:]) if word.lower() in pack.phrases.joining)
    head = next(links, None)
    # The two may count the same things: "palms of the hands".
    if is_regular_plural(words[-1], usual.lemmas[-1]):
        return usual.text
    if head is None or not is_regular_plural(words[head], usual.lemmas[head]):
        return usual.text
    singular = with_capitals_of(words[head], usual.lemmas[head])
    return "".join([*usual.words[:head], singular + " ", *usual.words[head + 1 :]])


def _cited_word(form: str, lemma: str, pos: str, forms: Counter[str], pack: Pack) -> str:
    """Of a verb, an adjective or an adverb."""
    if pos == "ADJ" and pack.phrases.declined:
        if lemma.lower() == form.lower() and (stems := pack.forms.lemmas(form.lower(), ADJ)):
            lemma = lemma if lemma in stems else stems[0]
            lemma = with_capitals_of(form, lemma) if form[:2].isupper() else lemma
            form = form.lower() if lemma.islower() and "-" not in form else form
        # Some have no form without an ending: mittlere, niedrigste.
        is_bare = forms[lemma.lower()] or frequency(lemma, pack)
        if lemma.endswith(("er", "st")) and form.startswith(lemma + "e") and not is_bare:
            return lemma + "e"
    elif not (forms[lemma.lower()] or _is_known(lemma, pack)):
        return forms.most_common(1)[0][0]
    if not form[1:].islower():
        return form if form.lower() == lemma.lower() else lemma
    return lemma if lemma != lemma.capitalize() or form.istitle() else lemma.lower()


def _is_known(lemma: str, pack: Pack) -> bool:
    """A tagger invents the lemmas of words that it does not know: "outstretche"."""
    is_listed = pack.vectors.row(lemma) >= 0 or bool(pack.forms.lemmas(lemma, VERB))
    return is_listed or is_prefixed_verb(lemma, pack)


def _cited_noun(form: str, lemma: str, forms: Counter[str], pack: Pack, genders: Genders) -> str:
    if is_broken(lemma) and "-" not in form:
        lemma = lemma.replace("-", "")
    commonest = forms.most_common(1)[0][0]
    if pack.phrases.declined:
        if lemma == form or not forms[lemma.lower()]:
            lemma = _likeliest_reading(form, lemma, forms, pack, genders)
        written = forms[lemma.lower()] / forms.total()
        is_sure = _is_german_lemma(form, lemma, written, pack)
        is_sure |= form.startswith(lemma) and lemma in genders
        # A form without an ending is nearer to the lemma: Volume, not Volumes.
        commonest = min(filter(commonest.startswith, forms), key=len)
    else:
        lemma = _english_singular(form, lemma, pack)
        written = forms[lemma.lower()] / forms.total()
        is_sure = written >= MIN_LEMMA_SHARE
        is_sure |= is_regular_plural(form, lemma) and (written > 0 or _is_word(lemma, form, pack))
    if not is_sure and not form.endswith("-"):
        lemma = form if form.lower() == commonest else commonest
    return with_capitals_of(form, lemma)


def _english_singular(form: str, lemma: str, pack: Pack) -> str:
    """Taggers leave the plural of what they take for a name: RFCs, "polygon objects"."""
    if lemma != form or not form.endswith("s"):
        return lemma
    if is_acronym_plural(form):
        return form[:-1]
    singular = pack.words.noun_lemma(form) if pack.words and form.islower() else None
    return singular if singular and is_usual_singular(singular, form, pack) else lemma


def _is_word(singular: str, plural: str, pack: Pack) -> bool:
    """Of a singular that the text lacks. False for measle, and for a name in code."""
    if plural.lower() in pack.lexicon and plural.islower():
        return is_usual_singular(singular, plural, pack)
    is_new = plural.isalpha() and plural.islower() and has_ending(plural, "plural", pack)
    is_known = len(singular) > 1 and pack.vectors.row(singular) >= 0
    return is_known or is_new or singular.isupper()


def _head(noun: str, pack: Pack) -> str:
    return next((end.capitalize() for _, end in pack.forms.splits(noun)), noun)


def _is_feminine(noun: str, pack: Pack, genders: Genders) -> bool:
    """Whether the corpus shows it, or its last part, as a feminine singular."""
    if not genders or not noun.endswith("e"):
        return False
    return "f" in (genders.get(noun), genders.get(_head(noun, pack)))


def _likeliest_reading(
    form: str, lemma: str, forms: Counter[str], pack: Pack, genders: Genders
) -> str:
    """Of a German noun, where the term's own places do not show which is right."""
    if form == lemma and form.endswith("s") and usual_lemma(form, pack) == form[:-1]:
        return form[:-1] if pack.forms.gender(form) is None else form
    with_e = form.removesuffix("n")
    if not with_e.endswith("e"):
        return lemma
    # Weise is seldom a form of Weiser, nor Grundakte one of Grundakt.
    is_attested = lemma in genders and with_e not in genders
    if forms[with_e.lower()] and not is_attested and _is_feminine(with_e, pack, genders):
        return with_e
    if lemma != form and lemma in genders:
        return lemma
    if lemma == form + "r" and _head(form, pack) in pack.lexicon:
        return form
    readings = pack.forms.lemmas(form, NOUN)
    usual = usual_lemma(form, pack) if len(readings) > 1 else None
    heads = _head(usual or form, pack), _head(with_e, pack)[:-1]
    is_likelier = usual and (len(usual) >= len(with_e) or any(head in genders for head in heads))
    if usual and is_likelier and usual in readings and not is_infinitive(form, pack):
        return usual
    # Of two readings, that with an e is the likelier in a compound: Liste, not List.
    return with_e if lemma + "e" == with_e and with_e in readings else lemma


def _is_german_lemma(form: str, lemma: str, written: float, pack: Pack) -> bool:
    """`written` is the share of the places that have the lemma itself."""
    # A Latin plural often has a life of its own: Daten, Aktiva, Medien.
    if lemma.endswith("um") and not form.startswith(lemma):
        return written >= MIN_LEMMA_SHARE
    if written or lemma in pack.forms.listed(form, NOUN) or has_ending(form, "plural", pack):
        return True
    # "Anpassen" is an infinitive, and no plural.
    if is_infinitive(form, pack):
        return frequency(form, pack) > 0 and lemma == usual_lemma(form, pack)
    return lemma in pack.forms.lemmas(form, NOUN) or lemma == usual_lemma(form, pack)


def with_capitals_of(form: str, lemma: str) -> str:
    """The lemma with the capitals of its form, since taggers lower many: StGB, iPhone."""
    shared = next(
        (n for n, (a, b) in enumerate(zip(form.lower(), lemma.lower(), strict=False)) if a != b),
        len(lemma),
    )
    if shared == 0:
        return lemma
    if form.isupper() and lemma[shared:]:
        return lemma.upper()
    shared = min(shared, len(form))
    return form[:shared] + lemma[shared:]

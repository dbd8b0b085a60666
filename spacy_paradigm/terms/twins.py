"""Terms that a tagger has split: by leaving a plural as it is, or by guessing a word class."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..lang.pack import Pack
from .term import Term

# A name can look like a plural, as Windows does. It is then not much rarer than the singular.
NAME_RATIO = 2
# Before another noun, a noun is now and then tagged as an adjective: "filename pattern".
MODIFIER_RATIO = 5
# Two compounds of this length that differ only by an ending are one.
MIN_COMPOUND_CHARS = 10
_COMPOUND_ENDINGS = ("e", "n", "en")


def merge_twins(terms: Sequence[Term], guessed: Collection[int], pack: Pack) -> dict[int, Term]:
    """The term for each key, in the given order. A plural's key leads to its singular.

    The key of a term whose class is `guessed` leads to another that is written like it, if any.
    """
    merged, leads_to = {term.key: term for term in terms}, {}

    def merge(twin: Term, main: Term) -> None:
        one, other = merged[main.key], merged[twin.key]
        variants = {text.lower(): text for text in (other.text, *other.variants, *one.variants)}
        variants.pop(one.text.lower(), None)
        count = one.count + other.count
        merged[one.key] = replace(one, count=count, variants=tuple(variants.values()))
        leads_to[twin.key] = one.key

    ranked = sorted(terms, key=lambda term: (term.key not in guessed, term.count))
    by_text = {text: term for term in ranked for text in term.variants if term.key not in guessed}
    by_text |= {term.text: term for term in ranked if term.key not in guessed}
    rows: dict[tuple[str, str], Term] = {}
    for term in reversed(ranked):
        main = rows.get((term.text, term.pos))
        if term.key in guessed:
            cased = term.text, term.text.lower(), term.text.capitalize()
            main = main or next(filter(None, map(by_text.get, cased)), None)
        noun = rows.get((term.text, "NOUN")) if term.pos == "ADJ" else None
        if noun and noun.count >= MODIFIER_RATIO * term.count:
            main = noun
        if main:
            merge(term, merged[leads_to.get(main.key, main.key)])
        else:
            rows[term.text, term.pos] = term
    nouns = {t.text.lower(): t for t in reversed(rows.values()) if t.pos == "NOUN"}
    # The longest comes first, so that what it gives to a shorter plural is handed on.
    for plural in sorted(nouns.values(), key=lambda term: -len(term.text)):
        if singular := next(_singulars(plural, nouns, pack), None):
            merge(plural, singular)
    for twin_key, key in reversed(leads_to.items()):
        merged[twin_key] = merged[key]
    return merged


def _singulars(term: Term, nouns: dict[str, Term], pack: Pack) -> Iterator[Term]:
    text, last = term.text.lower(), term.text.rpartition(" ")[2]
    if last.isupper() or not text.endswith(("s", *_COMPOUND_ENDINGS)):
        return
    # The word table knows which lower-case words are plurals: physics is no physic.
    is_singular = last.islower() and not (pack.words and pack.words.noun_lemma(last) != last)
    if not is_singular and text.endswith("s"):
        for stem in text[:-1], text.removesuffix("es"), text.removesuffix("ies") + "y":
            found = nouns.get(stem)
            is_word = pack.forms.has_compounds and term.text in pack.lexicon
            if found and found.count >= NAME_RATIO * term.count and not is_word:
                yield found
    if pack.forms.has_compounds and len(last) >= MIN_COMPOUND_CHARS:
        for ending in filter(text.endswith, _COMPOUND_ENDINGS):
            if (found := nouns.get(text[: -len(ending)])) and term.text not in pack.lexicon:
                yield found

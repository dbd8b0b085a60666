"""Plurals that a tagger has left as they are, which then look like terms of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..lang.pack import Pack
from .term import Term

# A name can look like a plural, as Windows does. It is then not much rarer than the singular.
NAME_RATIO = 2
# Two compounds of this length that differ only by an ending are one.
MIN_COMPOUND_CHARS = 10
_COMPOUND_ENDINGS = ("e", "n", "en")


def merge_plurals(terms: Sequence[Term], pack: Pack) -> dict[int, Term]:
    """The term for each key, in the given order. A plural's key leads to its singular."""
    nouns = {t.text.lower(): t for t in sorted(terms, key=lambda t: t.count) if t.pos == "NOUN"}
    merged, singular_of = {term.key: term for term in terms}, {}
    # The longest comes first, so that what it gives to a shorter plural is handed on.
    for plural in sorted(nouns.values(), key=lambda term: -len(term.text)):
        if found := next(_singulars(plural, nouns, pack), None):
            one, many = merged[found.key], merged[plural.key]
            variants = {text.lower(): text for text in (many.text, *many.variants, *one.variants)}
            variants.pop(one.text.lower(), None)
            merged[one.key] = replace(
                one, count=one.count + many.count, variants=tuple(variants.values())
            )
            singular_of[plural.key] = one.key
    for plural_key, key in reversed(singular_of.items()):
        merged[plural_key] = merged[key]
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

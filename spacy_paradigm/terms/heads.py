"""The parts of a term, and the shorter terms that it ends in."""

from functools import lru_cache

from ..lang.forms import Forms
from ..lang.pack import Pack
from .typed import split_words


@lru_cache(maxsize=20_000)
def _splits(word: str, forms: Forms) -> list[tuple[str, str]]:
    """Several features of one batch ask for the same word's."""
    return list(forms.splits(word)) if word[:1].isupper() else []


def heads_of(term: str, pack: Pack) -> list[str]:
    """The longest first: "myeloid leukemia" and "leukemia"; Vertrag for Mietvertrag.

    Whether the term is a kind of its head is for a model to say: a hot dog is no dog.
    """
    words = term.split()
    link = _head_end(words, pack)
    found = [" ".join(words[:link])] if words[link:] else []
    words = words[:link]
    found += [" ".join(words[start:]) for start in range(1, len(words))]
    last = words[-1] if words else term
    return found + [end[0].upper() + end[1:] for _, end in _splits(last, pack.forms)]


def modifier_and_head(term: str, pack: Pack) -> tuple[str, str]:
    """A word that has no parts is its own head."""
    words = term.split() or [term]
    link = _head_end(words, pack)
    behind = [word for word in words[link:] if word not in pack.phrases.links]
    if len(words) == 1:
        for start, end in _splits(term, pack.forms):
            stems = (start.removesuffix(link) for link in ("-", "s", "n", "en"))
            known = next((stem for stem in stems if pack.vectors.row(stem) >= 0), start)
            return known, end[0].upper() + end[1:]
    return " ".join([*words[: link - 1], *behind]), words[link - 1]


def _head_end(words: list[str], pack: Pack) -> int:
    """The place of the first link, such as "of", or else the number of words."""
    return next((n for n, word in enumerate(words) if n and word in pack.phrases.links), len(words))


def parts_of(term: str, pack: Pack) -> list[str]:
    """Its folded words, without links such as "of". A compound gives its modifier and head."""
    parts: list[str] = []
    for word in split_words(term):
        if word not in pack.phrases.links:
            parts += next(iter(_splits(word, pack.forms)), [word])
    return [pack.forms.fold(part) for part in parts]

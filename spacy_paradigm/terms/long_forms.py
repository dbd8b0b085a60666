"""What a corpus means by a short form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import OFFSET_BITS, word_keys
from ..lang.pack import Pack
from ..util.arrays import Array
from .abbreviations import AbbreviationFinder
from .entries import Entry, addresses
from .initials import is_short_form

# So many definitions are compared, and so many sentences are read to find them.
MAX_DEFINITIONS, MAX_SENTENCES = 8, 40
STEM_LETTERS = 4
# Where a bracket, or a word such as "stands", may be from the short form that it defines.
_SIGN_PLACES = np.array([-3, -2, -1, 1, 2])


def long_forms(index: Index, pack: Pack, entries: Sequence[Entry]) -> dict[str, str]:
    """For each entry's text, the long form that most of its definitions give, as it is written."""
    shorts = {e.text: e for e in entries if e.frequency and _has_inner_capital(e.text)}
    shorts = {text: entry for text, entry in shorts.items() if is_short_form(text)}
    if not shorts:
        return {}
    finder, meant = AbbreviationFinder(pack), {}
    signs = word_keys(finder.signs)
    for text, entry in shorts.items():
        sentences = islice(_marked_sentences(index, entry, signs), MAX_SENTENCES)
        found = (long for sentence in sentences for long in _defined(text, *sentence, finder))
        written = list(islice(found, MAX_DEFINITIONS))
        stems = list(map(_stem, written))
        for stem, count in Counter(stems).most_common(1):
            if 2 * count > len(written):
                meant[text] = written[stems.index(stem)]
    return meant


def _stem(long: str) -> tuple[str, ...]:
    """The same for all inflections of a long form."""
    return tuple(word[:STEM_LETTERS] for word in long.lower().replace("-", " ").split())


def _has_inner_capital(text: str) -> bool:
    return " " not in text and text[1:] != text[1:].lower()


def _marked_sentences(index: Index, short: Entry, signs: Array) -> Iterator[tuple[Segment, int]]:
    """Those in which one of the signs stands near the short form."""
    for segment in index.segments:
        (found,) = addresses(segment, [short])
        beside = segment.tokens.take(segment.positions(found)[:, None] + _SIGN_PLACES, mode="clip")
        is_marked = np.isin(segment.types.form_keys[beside >> 1], signs).any(axis=1)
        for sentence in np.unique(found[is_marked] >> OFFSET_BITS).tolist():
            yield segment, sentence


def _defined(
    short: str, segment: Segment, sentence: int, finder: AbbreviationFinder
) -> Iterator[str]:
    tokens = segment.tokens[slice(*segment.sentences[sentence : sentence + 2])]
    words, spaces = segment.types.forms.tolist(tokens >> 1), (tokens & 1).tolist()
    written = [word + " " * space for word, space in zip(words, spaces, strict=True)]
    for spans in finder.find(words, spaces):
        letters, long = ("".join(written[span]).rstrip() for span in spans)
        if letters.removesuffix("s") == short.removesuffix("s"):
            yield long

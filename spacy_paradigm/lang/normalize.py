"""The one normaliser behind corpus text, pair files and queries."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..util.arrays import Array

CLASSES = ("NOUN", "VERB", "ADJ")
OTHER = len(CLASSES)
# Of the words in no class above, only adverbs are terms.
TERM_CLASSES = (*CLASSES, "ADV")
# An entry's key is the hash of its lower-cased lemma, with the word class in the last two bits.
CLASS_BITS = np.uint64(3)

MAX_WORD_CHARS = 200
OFFSET_BITS = 9
MAX_SENTENCE_TOKENS = 1 << OFFSET_BITS

# Controls, soft hyphens, zero-width and direction marks, and lone surrogates.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060"
    "\u2066-\u2069\ufeff\ud800-\udfff]"
    # A terminal's colour code goes whole, or its tail would stick to the next word.
    r"(?:(?<=\x1b)\[[\d;]{0,40}[mK])?"
)


def clean(text: str) -> str:
    """NFC without invisible characters. White space stays as it is."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def clean_word(word: str) -> str:
    """A word or an entry of several words, with single spaces."""
    return word if word.isascii() and word.isalpha() else " ".join(clean(word).split())


def spaced(term: str) -> str:
    """A term without its underscores, which stand for spaces."""
    return " ".join(term.replace("_", " ").split()) or term if "_" in term else term


def hashes(strings: Iterable[str]) -> Array:
    return np.fromiter(map(hash_string, strings), np.uint64)


def word_keys(words: Iterable[str]) -> Array:
    """Case-blind hashes with the class bits clear. casefold() would merge Maße with Masse."""
    return hashes(map(str.lower, words)) & ~CLASS_BITS


def word_key(word: str) -> int:
    return hash_string(word.lower()) & ~3


def cut_word(word: str) -> list[str]:
    return [word[start : start + MAX_WORD_CHARS] for start in range(0, len(word), MAX_WORD_CHARS)]

"""The patterns that people type, such as "neither X nor Y" or "X:NOUN ,? and other ADJ? Y"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import translate
from glob import escape
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..corpus.index import Index
from ..corpus.index.segment import Types
from ..errors import ParadigmError
from ..lang.normalize import CLASS_BITS, OTHER, clean_word, word_keys
from ..lang.tags import CODES, UPOS
from ..util.arrays import Array, renumber

MAX_PATTERN_CHARS = 1000
MAX_PARTS = 30
MAX_ELLIPSIS_TOKENS = 5
SLOTS = ("X", "Y")
SLOT_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")

Tokenizer = Callable[[str], Doc]

_SLOT = re.compile(r"(?<![\w*|])([XY](?:[:/](?![XY]\b)[A-Z]+|:[a-z]+)?)(?![\w*|])")
_ELLIPSIS = re.compile(r"(\.\.\.|…)")
_CLASSES = [name for name in UPOS if name not in SLOTS]
_INITIAL = re.compile(r"\w\.")


@dataclass(frozen=True)
class Word:
    """From `least` to `most` tokens, each of which fits one of the `choices`.

    A choice is a part of speech, or a form or lemma in which * stands for any letters.
    """

    choices: tuple[str, ...]
    least: int = 1
    most: int = 1

    @property
    def is_open(self) -> bool:
        return "*" in self.choices

    @property
    def is_plain(self) -> bool:
        """Whether it can be looked up, as it has only ordinary words."""
        return not any(choice in _CLASSES or "*" in choice for choice in self.choices)

    @property
    def spellings(self) -> set[str]:
        """The choices that are words, in lower case and with either apostrophe."""
        words = (choice.lower() for choice in self.choices if choice not in _CLASSES)
        return {re.sub("['’]", mark, word) for word in words for mark in "'’"}

    def accepts(self, types: Types, rows: Array) -> Array:
        """Which of these rows of the types fit."""
        if self.is_open:
            return np.ones(len(rows), bool)
        distinct, inverse = renumber(rows)
        fits = of_classes(self.choices)[types.pos[distinct]]
        words = self.spellings
        keys = word_keys(word for word in words if "*" not in word)
        fits |= np.isin(types.form_keys[distinct], keys)
        fits |= np.isin(types.entry_keys[distinct] & ~CLASS_BITS, keys)
        for word in (word for word in words if "*" in word):
            wildcard = re.compile(translate("*".join(map(escape, word.split("*")))))
            for column in types.forms, types.lemmas:
                texts = map(str.lower, column.tolist(distinct))
                fits |= np.array(list(map(bool, map(wildcard.match, texts))), bool)
        return fits[inverse]


class Slot(NamedTuple):
    """X or Y, and the parts of speech that may fill it."""

    name: str
    classes: tuple[str, ...] = SLOT_CLASSES


Part = Word | Slot


def of_classes(names: Sequence[str]) -> Array:
    """(tag codes,): whether each is among the names. A name is a noun too."""
    named = np.zeros(len(UPOS), bool)
    named[[CODES[name] for name in names if name in _CLASSES]] = True
    named[CODES["PROPN"]] |= named[CODES["NOUN"]]
    return named


def read_pattern(pattern: object, tokenizer: Tokenizer, index: Index) -> list[Part]:
    if not isinstance(pattern, str):
        raise ParadigmError(f'Expected a pattern such as "neither X nor Y", but got {pattern!r}.')
    if len(pattern) > MAX_PATTERN_CHARS:
        raise ParadigmError(f"The pattern is longer than {MAX_PATTERN_CHARS} characters.")
    parts: list[Part] = []
    for chunk in clean_word(pattern).split():
        for number, piece in enumerate(_SLOT.split(chunk)):
            parts += [_read_slot(piece)] if number % 2 else _read_words(piece, tokenizer)
    if sorted(part.name for part in parts if isinstance(part, Slot)) != list(SLOTS):
        raise ParadigmError(
            f'{pattern!r} needs a capital X and Y, once each, as in "neither X nor Y".'
        )
    if len(parts) > MAX_PARTS:
        raise ParadigmError(f"The pattern has more than {MAX_PARTS} parts.")
    return _trimmed(_with_abbreviations(parts, index))


def _read_slot(text: str) -> Slot:
    name, word_class = text[0], text[2:].upper()
    if word_class not in ("", *SLOT_CLASSES):
        raise ParadigmError(
            f"The word class of {name} must be one of {', '.join(SLOT_CLASSES)}, not '{text[2:]}'."
        )
    return Slot(name, (word_class,)) if word_class else Slot(name)


def _read_words(text: str, tokenizer: Tokenizer) -> Iterator[Word]:
    for number, piece in enumerate(_ELLIPSIS.split(text)):
        optional = len(piece) > 1 and piece.endswith("?")
        body = piece.removesuffix("?") if optional else piece
        if number % 2:
            yield Word(("*",), 0, MAX_ELLIPSIS_TOKENS)
        elif optional or "*" in body or "|" in body:
            yield Word(tuple(filter(None, body.split("|"))) or ("|",), least=int(not optional))
        else:
            yield from (Word((token.text,)) for token in tokenizer(piece))


def _with_abbreviations(parts: list[Part], index: Index) -> list[Part]:
    """Join "z. B." where the index holds it as one token."""

    def initial(part: Part) -> str:
        is_one = isinstance(part, Word) and len(part.choices) == part.least == 1
        return part.choices[0] if is_one and _INITIAL.fullmatch(part.choices[0]) else ""  # type: ignore[union-attr]

    joined = parts[:1]
    for part in parts[1:]:
        letters = initial(joined[-1]), initial(part)
        if all(letters) and index.counts(word_keys(["".join(letters)]) | np.uint64(OTHER)).any():
            joined[-1] = Word(("".join(letters),))
        else:
            joined.append(part)
    return joined


def _trimmed(parts: list[Part]) -> list[Part]:
    """What is optional at either end decides nothing."""
    needed = [n for n, part in enumerate(parts) if isinstance(part, Slot) or part.least]
    return parts[needed[0] : needed[-1] + 1]

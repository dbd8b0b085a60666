"""The abbreviations that a corpus defines, as pairs of terms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..corpus.index import Index
from ..evidence.occurrences import Token
from ..lang.pack import Pack
from ..terms.abbreviations import defined_in
from ..terms.citation import cite
from ..terms.initials import abbreviates
from ..terms.spelling import Spelling
from ..terms.term import Term
from .harvest import Place, Seen
from .vocabulary import Vocabulary

_AFTER_QUOTE = re.compile(r"[\"“«»]-\S+$")


def short_forms(index: Index, vocabulary: Vocabulary) -> Iterator[tuple[Term, Term, Seen]]:
    """(short form, long form, where it is defined). Neither need be a term of the vocabulary."""
    pack, fold = vocabulary.pack, vocabulary.pack.forms.fold
    counts = Counter[tuple[str, str]]()
    first: dict[tuple[str, str], tuple[Term, Term, Place]] = {}
    for segment, sentence, spans in defined_in(index, pack):
        start = int(segment.sentences[sentence])
        place = Place(segment, *((start + span.start, start + span.stop) for span in spans))
        tokens = place.sentence().tokens
        letters = _before_stray_bracket(_written(tokens[spans.short]))
        short = _term(letters, vocabulary, keep_case=True)
        is_singular = short.text != letters
        written = _cited(tokens[spans.long], spans.long.start == 0, is_singular, pack)
        written = _without_compound(written, letters, pack)
        long = _term(written, vocabulary, keep_case=False)
        if short.text.endswith("s") and written.endswith("s"):
            long = replace(long, text=written)
        if not vocabulary.is_listed or short.count and long.count:
            key = fold(short.text), fold(long.text)
            counts[key] += 1
            first.setdefault(key, (short, long, place))
    for key, (short, long, place) in first.items():
        yield short, long, Seen(counts[key], np.inf, place)


def _before_stray_bracket(text: str) -> str:
    """In "(TNF)-alpha", a tokenizer leaves what follows the bracket on the short form."""
    front = text.partition(")")[0]
    return text if "(" in front else front


def _without_compound(long: str, short: str, pack: Pack) -> str:
    """German joins a long form to other words: "(Vector Graphics)-Editor", "Pseudo-Top-Level"."""
    if not pack.phrases.declined:
        return long
    long = _AFTER_QUOTE.sub("", _before_stray_bracket(long))
    front, _, rest = long.partition("-")
    is_extra = front.isalpha() and front[0].lower() != short[0].lower()
    return rest if is_extra and abbreviates(short, rest) else long


def _term(text: str, vocabulary: Vocabulary, keep_case: bool) -> Term:
    """A term's key is blind to case, but AIDS is no form of "aid"."""
    known = vocabulary.lookup(text, "NOUN")
    if known and (not keep_case or vocabulary.is_listed or text.startswith(known.text)):
        return known
    return Term(text, "NOUN", 0, 1.0, (), 0)


def _cited(tokens: Sequence[Token], opens_sentence: bool, is_singular: bool, pack: Pack) -> str:
    """Only what is inflected is changed: "Zentralen Banken der Länder" up to its first noun."""
    if pack.phrases.declined:
        end = next((n for n, token in enumerate(tokens) if token.pos != "ADJ"), 0) + 1
        # Two nouns in a row are a foreign name, such as Volume Group.
        ends_phrase = end == len(tokens) or tokens[end - 1].space and tokens[end].text.islower()
        is_inflected = tokens[end - 1].pos == "NOUN" and ends_phrase
    else:
        end, is_inflected = len(tokens), is_singular
    if not is_inflected:
        return _written(tokens)
    *front, head = tokens[:end]
    words = (*(token.text + " " * token.space for token in front), head.text)
    spelling = Spelling(words, tuple(token.lemma for token in tokens[:end]), 1, opens_sentence)
    return f"{cite([spelling], 'NOUN', pack)} {_written(tokens[end:])}".rstrip()


def _written(tokens: Sequence[Token]) -> str:
    return "".join(token.text + " " * token.space for token in tokens).rstrip()

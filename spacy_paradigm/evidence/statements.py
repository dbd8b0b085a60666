"""The pairs of terms whose relation a sentence states outright: "X, Y and other Z"."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Types
from ..lang.normalize import CLASS_BITS, TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import UPOS
from ..terms.mentions import Mentions
from ..util.arrays import Array, ranges
from .wordings import BREAK, Wording, wordings_of

_QUOTES = frozenset("\"'“”„‘’‚«»‹›`") | {"``", "''"}
_SILENT, _NO_MENTION = 0, -1

# The places of a term's first and last symbol.
Item = tuple[int, int]


class Statement(NamedTuple):
    """`x` and `y` are rows of the mentions, and `label` is what y is to x by the wording alone.

    That is synonym, antonym, cohyponym, hypernym or holonym: the general term and the whole are y.
    A loose finder sets `loose` for its own wordings, and `tail` to the last row of an x such as
    "loss of appetite".
    """

    x: int
    y: int
    label: str
    reason: str
    loose: bool = False
    tail: int = _NO_MENTION


class StatementFinder:
    """Knows what each type of a text is to the pack's wordings."""

    def __init__(self, types: Types, pack: Pack, *, loose: bool = False) -> None:
        self.wordings = wordings_of(pack, loose)
        symbols, forms = self.wordings.symbols, types.forms.tolist()
        words = (form.lower().replace(" ", "") for form in forms)
        listed = np.array([symbols.get(word, _SILENT) for word in words], np.uint32)
        self.is_cue = listed != _SILENT
        # Only a mention is a NOUN to the wordings.
        plain = [symbols["X" if name in ("NOUN", "PROPN") else name] for name in UPOS]
        self.symbols = np.where(self.is_cue, listed, np.array(plain, np.uint32)[types.pos])
        self.symbols[[form in _QUOTES for form in forms]] = _SILENT
        self.class_symbols = np.array([symbols[name] for name in TERM_CLASSES], np.uint32)
        self.links = [symbols[w] for w in pack.statements.get("links", ()) if w in symbols]

    def find(self, tokens: Array, sentence_starts: Array, mentions: Mentions) -> list[Statement]:
        """The arguments are those of `MentionFinder.find`, and the `longest` of its mentions.

        Two mentions are paired once, by the first wording that has them.
        """
        symbols, rows = self._symbols(tokens, sentence_starts, mentions)
        sentence = (symbols == ord(BREAK)).cumsum()
        found: dict[frozenset[int], Statement] = {}
        present = set(symbols.tolist())
        for wording in self.wordings.all:
            if present.isdisjoint(wording.cues):
                continue
            is_cued = np.zeros(sentence.max(initial=0) + 1, bool)
            is_cued[sentence[np.isin(symbols, wording.cues)]] = True
            places = np.flatnonzero(is_cued[sentence])
            text = symbols[places].astype("<u4").tobytes().decode("utf-32-le")
            for (first, last), (other, _) in self._pairs(wording, text):
                x, end, y = rows[places[[first, last, other]]].tolist()
                if _NO_MENTION not in (x, y) and mentions.key[x] != mentions.key[y]:
                    statement = Statement(
                        x,
                        y,
                        wording.label,
                        wording.reason,
                        wording.loose,
                        _NO_MENTION if end == x else end,
                    )
                    found.setdefault(frozenset((x, y)), statement)
        return sorted(found.values())

    def _symbols(
        self, tokens: Array, sentence_starts: Array, mentions: Mentions
    ) -> tuple[Array, Array]:
        """The text with one symbol for each mention or other word, and each symbol's mention."""
        types = tokens >> 1
        symbols, rows = self.symbols[types], np.full(len(tokens), _NO_MENTION)
        start, stop = mentions.start, mentions.stop
        # In "a rare form of anemia", "rare form" is part of the wording.
        is_linked = np.isin(np.append(symbols, _SILENT)[stop], self.links)
        is_wording = self.is_cue[types[stop - 1]] & ((stop - start == 1) | is_linked)
        terms = np.flatnonzero(~is_wording)
        symbols[ranges(start[terms], (stop - start)[terms])] = _SILENT
        symbols[start[terms]] = self.class_symbols[mentions.key[terms] & CLASS_BITS]
        rows[start[terms]] = terms
        rows[stop[is_wording] - 1] = np.flatnonzero(is_wording)
        breaks = sentence_starts.astype(np.int64)
        symbols = np.insert(symbols, breaks, ord(BREAK))
        rows = np.insert(rows, breaks, _NO_MENTION)
        return symbols[symbols != _SILENT], rows[symbols != _SILENT]

    def _pairs(self, wording: Wording, text: str) -> Iterator[tuple[Item, Item]]:
        """Each two terms that the wording relates."""
        items = self.wordings.items[wording.word_class]
        for match in wording.expression.finditer(text):
            sides = []
            for side in sorted(match.groupdict()):
                start, stop = match.span(side)
                found = [
                    (m.start(), m.end() - 1) for m in items.finditer(text, start, stop) if m[1]
                ]
                # A side without any is a word of the wordings themselves: "species such as".
                sides.append(found or [(start, start)])
            yield from product(*sides) if len(sides) == 2 else combinations(sides[0], 2)

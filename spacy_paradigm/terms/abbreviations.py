"""Abbreviations that a text defines: "write-ahead log (WAL)", "WAL stands for write-ahead log"."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.pack import Pack
from .initials import MAX_LONG_CHARS, abbreviates, long_form_start

# It only looks ahead, so that it also finds the brackets inside others.
_BRACKETS = re.compile(r"(?<= )(?=\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")
_ASIDE_END = re.compile(r"[;,:] |$")
# The bracket that closes an earlier item of a list.
_ASIDE = re.compile(r"^\([^()]*\) |\),")
_PLAIN_WORDS = re.compile(r"[^,]*[^\W\d_]{5}[^,]*")
_BEFORE_LAST_WORD = re.compile(r"(?: [-–—]|[,;]) (?=\S+$)| [-–—] ")
_CLAUSE_END = re.compile(r"[;:!?] |\. (?=[A-ZÄÖÜ])| [-–—] |[—•]|--")
_WORD = re.compile(r"[^\s,;:()]+")
_QUOTES = " \"'“”„‘’‚«»`*"

Characters = tuple[int, int]


class Defined(NamedTuple):
    """The tokens of a short form and of its long form, counted from the sentence's start."""

    short: slice
    long: slice


class AbbreviationFinder:
    """Reads the pack's words that announce a short form ("kurz") or a long one ("stands for")."""

    def __init__(self, pack: Pack) -> None:
        cues = pack.abbreviations
        before_short, before_long = cues.get("before_short", []), cues.get("before_long", [])
        self.articles = _any_of(cues.get("articles", []))
        # "(die Abkürzung für …)" has an article before its cue.
        led = [f"{article} {cue}" for article in cues.get("articles", []) for cue in before_long]
        self.opening = _any_of([*before_short, *before_long, *led, *cues.get("in_brackets", [])])
        self.before_short, self.before_long = _any_of(before_short), _any_of(before_long)
        self.after_short = re.compile(f" {_any_of(cues.get('after_short', [])).pattern}$")
        self.numbers = cues.get("numbers", {})
        # A sentence without one of these tokens defines nothing.
        self.signs = {"(", "[", *(max(c.split(), key=len) for c in before_short + before_long)}

    def find(self, words: Sequence[str], spaces: Sequence[bool]) -> list[Defined]:
        """The definitions in one sentence. `spaces` says whether a space follows each word."""
        if self.signs.isdisjoint(words):
            return []
        written = [word + " " * bool(space) for word, space in zip(words, spaces, strict=True)]
        text, offsets = "".join(written), [0, *accumulate(map(len, written))]

        def tokens(span: Characters) -> slice:
            return slice(bisect_right(offsets, span[0]) - 1, bisect_right(offsets, span[1] - 1))

        found = dict([*self._announced(text), *self._bracketed(text)])
        return [Defined(tokens(short), tokens(long)) for short, long in sorted(found.items())]

    def _bracketed(self, text: str) -> Iterator[tuple[Characters, Characters]]:
        for brackets in _BRACKETS.finditer(text):
            start, stop = brackets.span(brackets.lastindex or 0)
            before = _trimmed(text, 0, brackets.start())[1]
            if found := self._both_in(text, start, stop):
                yield found
                continue
            while cue := self.opening.match(text, start, stop):
                start = cue.end()
            stop = next(_ASIDE_END.finditer(text, start, stop)).start()
            if closing := self.after_short.search(text, start, stop):
                stop = closing.start()
            inside = _trimmed(text, start, stop)
            if found := self._long_before(text, inside, before) or self._long_in(
                text, before, inside
            ):
                yield found

    def _both_in(self, text: str, start: int, stop: int) -> tuple[Characters, Characters] | None:
        """Both in one bracket: "(Wasserhaushaltsgesetz - WHG)", "(blood-brain barrier, BBB)"."""
        mark = _BEFORE_LAST_WORD.search(text, start, stop)
        found = mark and self._long_before(text, _trimmed(text, mark.end(), stop), mark.start())
        if not (mark and found) or mark[0][0] == " ":
            return found
        # After a comma it may be any item of a list, so the long form must fill the bracket.
        short, long = found
        is_marked = not text[short[0] + 1 : short[1]].islower()
        is_filled = long[0] == start and _PLAIN_WORDS.fullmatch(text, *long)
        return found if is_marked and is_filled else None

    def _announced(self, text: str) -> Iterator[tuple[Characters, Characters]]:
        for cue in self.before_short.finditer(text):
            if word := _WORD.match(text, cue.end()):
                short = _trimmed(text, word.start(), word.end(), _QUOTES + ".")
                before = _trimmed(text, 0, cue.start(), _QUOTES + ",")[1]
                is_marked = any(map(str.isupper, text[short[0] + 1 : short[1]]))
                if is_marked and (found := self._long_before(text, short, before)):
                    yield found
        for cue in self.before_long.finditer(text):
            before = _trimmed(text, 0, cue.start(), _QUOTES + ",")[1]
            for word in _WORD.finditer(text, cue.end(), cue.end() + MAX_LONG_CHARS):
                long = _trimmed(text, cue.end(), word.end(), _QUOTES + ".")
                if found := self._long_in(text, before, long):
                    yield found
                    # The next word may complete it, so the last one found counts.
                    if len(text[slice(*long)].split()) >= found[0][1] - found[0][0]:
                        break
                if text[word.end() : word.end() + 1] != " ":
                    break

    def _long_in(
        self, text: str, short_end: int, long: Characters
    ) -> tuple[Characters, Characters] | None:
        """The word that ends at `short_end` and its long form, if `long` is that."""
        short = _trimmed(text, text.rfind(" ", 0, short_end) + 1, short_end, _QUOTES + "(")
        if article := self.articles.match(text, *long):
            long = _trimmed(text, article.end(), long[1])
        letters = text[slice(*short)]
        is_marked = any(map(str.isupper, letters[1:]))
        return (short, long) if is_marked and abbreviates(letters, text[slice(*long)]) else None

    def _long_before(
        self, text: str, short: Characters, end: int
    ) -> tuple[Characters, Characters] | None:
        """A short form and its long form, if that ends at `end`."""
        letters = text[slice(*short)]
        start = max(0, end - MAX_LONG_CHARS)
        start = text.find(" ", start, end) + 1 if start else 0
        start = max([start, *(mark.end() for mark in _CLAUSE_END.finditer(text, start, end))])
        if end - start > MAX_LONG_CHARS:
            return None
        found = long_form_start(letters, text[start:end], self.numbers)
        if found is None:
            return None
        long = _trimmed(text, start + found, end, _QUOTES + ",;:")
        if text[long[0]] in "([" and not set(text[slice(*long)]) & set(")]"):
            long = long[0] + 1, long[1]
        written = text[slice(*long)]
        is_whole = written.count("(") == written.count(")") and not _ASIDE.search(written)
        return (short, long) if is_whole else None


def _trimmed(text: str, start: int, stop: int, marks: str = _QUOTES) -> Characters:
    stretch = text[start:stop].rstrip(marks)
    return start + len(stretch) - len(stretch.lstrip(marks)), start + len(stretch)


def _any_of(cues: Sequence[str]) -> re.Pattern[str]:
    """Matches a cue with the marks that follow it."""
    choices = "|".join(map(re.escape, sorted(cues, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{choices})(?:[:,]? |$)")


def defined_in(index: Index, pack: Pack) -> Iterator[tuple[Segment, int, Defined]]:
    """Every definition in a corpus, with its segment and the number of its sentence there."""
    finder = AbbreviationFinder(pack)
    for segment in index.segments:
        forms = segment.types.forms.tolist()
        is_sign = np.array([form in finder.signs for form in forms], bool)
        places = np.flatnonzero(is_sign[segment.tokens >> 1]).astype(np.uint32)
        for sentence in np.unique(segment.sentences.searchsorted(places, "right") - 1).tolist():
            tokens = segment.tokens[slice(*segment.sentences[sentence : sentence + 2])]
            words = [forms[row] for row in (tokens >> 1).tolist()]
            for found in finder.find(words, (tokens & 1).tolist()):
                yield segment, sentence, found

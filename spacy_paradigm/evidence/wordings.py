"""The wordings of a pack's `statements.json`, as regular expressions over tagged words.

A wording is a regular expression whose letters are words, set apart by spaces. Words in lower case
stand for themselves, names in capitals for a mark or a part of speech, and `@name` for one of the
file's `phrases`. `X:name` and `Y:name` are the phrases that hold the two terms, or lists of them.
`[ a an DET ]` is any one of those, and `[^ COMMA ]` any other word. A NOUN is a whole noun phrase,
and one of NAME, PLURAL and SINGULAR.

In the text that they search, each word is two characters: its tag, and which listed word it is.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..lang.pack import Pack
from ..lang.tags import UPOS
from ..util.storage import State

MARKS = {
    "COMMA": ",",
    "OPEN": "( [",
    "CLOSE": ") ]",
    "COLON": ":",
    "DASH": "- -- – —",
    "SLASH": "/",
    "STOP": ". ; ! ? ... …",
    "OWNS": "'s ’s",
}
NOUN_TAGS = ("SINGULAR", "PLURAL", "NAME")
_FIRST_TAG, UNLISTED = 0x80, 0xA0
TAGS = {name: _FIRST_TAG + number for number, name in enumerate([*UPOS, *NOUN_TAGS])}
# Sentences are parted by line breaks, which `.` does not match.
BREAK = "\n"
_ANCHORS = {"START": f"(?<![^{BREAK}])", "END": f"(?![^{BREAK}])"}
_PIECE = re.compile(r"(?:([XY]):|@)(\w+)|\[(\^?) ([^\]]*)\]|([^\W\d_][\w.]*)| ")


@dataclass(frozen=True)
class Wording:
    """`label` is what y is to x. A sentence can match only if it has one of the `cues`.

    `items` finds the terms of a side. Without a Y, those of X are paired with each other.
    Unless it `keeps_asides`, it reads what is in brackets apart from the sentence around it.
    """

    reason: str
    label: str
    expression: re.Pattern[str]
    items: re.Pattern[str]
    cues: list[int]
    keeps_asides: bool


class Wordings:
    """`words` has the code point of each mark and word that the wordings use."""

    def __init__(self, content: State) -> None:
        self._codes = {name: UNLISTED + number for number, name in enumerate(MARKS, 1)}
        self._phrases: dict[str, str] = content.get("phrases", {})
        self.all = [
            Wording(
                listed["reason"],
                listed["label"],
                re.compile(self._expand(listed["wording"], word_class)),
                re.compile(
                    self._expand("@listed" if word_class == "NOUN" else "X:word", word_class)
                ),
                [self._code(word) for word in self._names(listed["cue"], word_class)],
                listed.get("keeps_asides", False),
            )
            for listed in content.get("wordings", ())
            for word_class in listed.get("classes", ["NOUN"])
        ]
        marks = {mark: self._codes[name] for name in MARKS for mark in MARKS[name].split()}
        self.words = self._codes | marks

    def _code(self, word: str) -> int:
        return self._codes.setdefault(word, UNLISTED + 1 + len(self._codes))

    def _expand(self, wording: str, word_class: str) -> str:
        def expand(piece: re.Match[str]) -> str:
            side, phrase, negated, members, name = piece.groups()
            if phrase:
                group = f"?P<{side.lower()}>" if side else "?:"
                return f"({group}{self._expand(self._phrases[phrase], word_class)})"
            if members:
                return self._any_of(self._names(members, word_class), bool(negated))
            if name:
                return _ANCHORS.get(name) or self._any_of(self._names(name, word_class))
            return ""

        return _PIECE.sub(expand, wording.replace("( ", "(?: "))

    def _names(self, choices: str, word_class: str) -> list[str]:
        """The words, marks and tags of a list, with those of the phrases in it."""
        names = []
        for name in choices.replace("CLASS", word_class).split():
            if name.startswith("@"):
                names += self._names(self._phrases[name[1:]], word_class)
            elif name not in "[]":
                names += NOUN_TAGS if name == "NOUN" else [name]
        return names

    def _any_of(self, names: list[str], negated: bool = False) -> str:
        """Matches a word in one way only, or a long list would take exponential time."""
        tags = "".join(chr(TAGS[name]) for name in names if name in TAGS)
        words = "".join(chr(self._code(name)) for name in names if name not in TAGS)
        if negated:
            return f"(?:[^{tags}{BREAK}][^{words}{BREAK}])"
        if tags and words:
            return f"(?:[{tags}].|[^{tags}][{words}])"
        return f"(?:[{tags}].)" if tags else f"(?:.[{words}])"


@lru_cache(maxsize=8)
def wordings_of(pack: Pack) -> Wordings:
    return Wordings(pack.statements)

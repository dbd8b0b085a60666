"""The wordings of a pack's `statements.json`, as regular expressions over one symbol a word.

A wording is a regular expression whose letters are words, set apart by spaces. Words in lower case
stand for themselves, names in capitals for a mark or a part of speech, and `@name` for one of the
file's `phrases`. `X:name` and `Y:name` are the phrases that hold the two terms, or lists of them.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..lang.normalize import TERM_CLASSES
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
    "STOP": ". ; ! ?",
}
# Sentences are parted by a line break, which `.` does not match.
BREAK = "\n"
_FIRST_SYMBOL = 0x100
_PIECE = re.compile(r"(?:([XY]):|@)(\w+)|([A-Z]{2,})|([^\W\d_][\w.]*)| ")


@dataclass(frozen=True)
class Wording:
    """`label` is what y is to x. A sentence can match only if it has one of the `cues`' symbols.

    Without a Y, the items of X are paired with each other.
    """

    reason: str
    label: str
    word_class: str
    expression: re.Pattern[str]
    cues: list[int]
    loose: bool


class Wordings:
    """`symbols` has the code point of each name, mark and word that the wordings use.

    With `loose`, the file's `loose_phrases` and the wordings marked `loose` count too. They find
    more, and are wrong more often.
    """

    def __init__(self, content: State, loose: bool = False) -> None:
        self.symbols = {name: _FIRST_SYMBOL + n for n, name in enumerate([*UPOS, *MARKS])}
        self.symbols |= {m: self.symbols[name] for name in MARKS for m in MARKS[name].split()}
        self._phrases: dict[str, str] = content.get("phrases", {})
        if loose:
            self._phrases = self._phrases | content.get("loose_phrases", {})
        # These are never terms of a statement, whether or not a wording names them.
        for word in content.get("relational", ()):
            self.symbol(word)
        self.all = [
            Wording(
                listed["reason"],
                listed["label"],
                word_class,
                re.compile(self._expand(listed["wording"], word_class)),
                [ord(symbol) for symbol in self._expand(listed["cue"]) if symbol not in "(?:|)"],
                listed.get("loose", False),
            )
            for listed in content.get("wordings", ())
            if loose or not listed.get("loose")
            for word_class in listed.get("classes", ["NOUN"])
        ]
        # Finds the terms of a list, each with its tail, and steps over what is in brackets.
        terms = {name: "@head @tail?" if name == "NOUN" else "CLASS" for name in TERM_CLASSES}
        self.items = {
            name: re.compile(self._expand(f"OPEN [^ CLOSE ]* CLOSE | ( {term} )", name))
            for name, term in terms.items()
            if self.all
        }

    def symbol(self, word: str) -> str:
        return chr(self.symbols.setdefault(word, _FIRST_SYMBOL + len(self.symbols)))

    def _expand(self, wording: str, word_class: str = "NOUN") -> str:
        def expand(piece: re.Match[str]) -> str:
            side, phrase, name, word = piece.groups()
            if phrase:
                group = f"?P<{side.lower()}>" if side else "?:"
                return f"({group}{self._expand(self._phrases[phrase], word_class)})"
            if name in ("START", "END"):
                return f"(?<![^{BREAK}])" if name == "START" else f"(?![^{BREAK}])"
            if name:
                return chr(self.symbols[word_class if name == "CLASS" else name])
            return self.symbol(word) if word else ""

        return _PIECE.sub(expand, wording)


@lru_cache(maxsize=8)
def wordings_of(pack: Pack, loose: bool) -> Wordings:
    return Wordings(pack.statements, loose)

"""Tell the terms that Lucene's analysers cannot take in a synonym file.

Lucene refuses a whole file if an analyser leaves nothing of one term, or removes a word before
its end (`SynonymMap.Parser.analyze`). Where a last word is removed, the rule fires on the rest.
"""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from unicodedata import category, ucd_3_2_0

ANALYZERS = ("standard", "english", "german")
MAX_TOKEN_CHARS = 255

_LETTER = "[a-zß-öø-ɏ]"
# As in Unicode's word breaking, a full stop or apostrophe joins two letters. Stop words are in
# Latin letters, so it is safe to take any other script for a break.
_LATIN_WORD = re.compile(rf"(?:{_LETTER}|[0-9_]|(?<={_LETTER})['’.](?={_LETTER}))+")


@cache
def listed_words(name: str) -> frozenset[str]:
    """The words of a file in `lists/`."""
    lines = (Path(__file__).parent / "lists" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def _makes_a_token(character: str) -> bool:
    """Analysers differ in their version of Unicode, so the oldest and the newest must agree."""
    categories = {ucd_3_2_0.category(character), category(character)}
    # The closing mark is a letter of no script.
    return categories <= {"Lu", "Ll", "Lo", "Nd"} and character != "\N{IDEOGRAPHIC CLOSING MARK}"


def obstacle(term: str, analyzers: Collection[str] = ANALYZERS) -> str | None:
    """What is wrong with a term, if anything."""
    letters = sum(map(_makes_a_token, term))
    if not letters or (letters == 1 and any(symbol in term for symbol in "+#*")):
        return "a symbol that Lucene drops"
    if max(map(len, term.split())) > MAX_TOKEN_CHARS:
        return "a word too long for Lucene"
    words = _LATIN_WORD.findall(term.replace("İ", "i").lower())
    words += [word[:-2] for word in words if word.endswith(("'s", "’s"))]
    for name in analyzers:
        if name != "standard" and not listed_words(f"stop-{name}").isdisjoint(words):
            return f"a stop word of Lucene's {name} analyser"
    return None

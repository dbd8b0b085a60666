"""Whether the letters of a short form can be read out of a long form.

As in Schwartz and Hearst (2003), the letters must stand in the long form in order. Each way to
place them has a cost here, so that the likeliest is taken and a far-fetched one is refused.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

MAX_SHORT_CHARS, MAX_SHORT_WORDS = 14, 2
MAX_LONG_CHARS = 200
# What it costs to take a letter that is no initial: the next one, a later one, or one in a word
# whose initial is not taken.
NEXT_LETTER, INNER_LETTER, STRAY_LETTER = 0.15, 0.4, 1.0
# What it costs to leave something out.
SKIPPED_WORD, SKIPPED_SMALL_WORD, SKIPPED_PREFIX, SKIPPED_DIGIT = 0.8, 0.1, 0.35, 0.4
# Few long forms begin with a word such as "and" or "der".
SMALL_FIRST_WORD = 0.55
COST_PER_LETTER, COST_PER_DIGIT = 0.5, 0.15
SMALL_WORD_CHARS = 3
# Letters that are out of order must be little else than initials.
MAX_TURNED_COST = 0.6
_MOVED = re.compile("([a-z])([A-Z]{2,})|([A-Z]{2,})([a-rt-z])")
_CLIPPED = re.compile(r"([A-ZÄÖÜ][a-z]{0,2})(?:\.? |-)([^\W_]+)")
_PART = re.compile(r"\d+|[A-ZÄÖÜ]?[^\W\d_A-ZÄÖÜ]+|[A-ZÄÖÜ]+(?![a-zäöüß])")
_PLURAL = re.compile(r"(?<=[A-Z\d])['’]?s$")
# An identifier such as EmailMessage has inner capitals too.
_SPELLED_OUT = re.compile("[a-zäöüß]{5}[A-Z]|[a-z][A-Z][a-zäöüß]{5}")
# The number of an item or a figure: (ii), (7b).
_ITEM = re.compile(r"[ivx]+|\d+[a-z]")
_NAME = re.compile(r"[A-ZÄÖÜ][a-zäöüß.]{3,}")
# A Greek letter may be spelled out on either side: Aβ, amyloid-beta.
_GREEK = str.maketrans("αβγδεκλμστ", "abgdeklmst")
_IMPOSSIBLE = float("inf")


class _Letter(NamedTuple):
    """`part` numbers the runs of letters or digits, and `word_start` is an offset in the text."""

    character: str
    part: int
    is_initial: bool
    word_start: int


def is_short_form(text: str) -> bool:
    """Whether a text looks like an abbreviation: StGB, mRNA, Hb, ppm."""
    words = text.split()
    if not 2 <= len(text) <= MAX_SHORT_CHARS or len(words) > MAX_SHORT_WORDS:
        return False
    if not text[0].isalnum() or not any(map(str.isalpha, text)) or set(text) & set("=<>%_"):
        return False
    if _SPELLED_OUT.search(text) or _ITEM.fullmatch(text):
        return False
    if text.count("(") != text.count(")") or len(words) > 1 and any(map(_NAME.fullmatch, words)):
        return False
    if any(character.isupper() for word in words for character in word[1:]):
        return True
    return len(words) == 1 and sum(map(str.isalpha, text)) <= 4


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` can stand for all of `long`: CPU for central processing unit."""
    return len(long) <= MAX_LONG_CHARS and 0 in _starts(short, long.lstrip())


def long_form_start(short: str, text: str, numbers: Mapping[str, str] | None = None) -> int | None:
    """Where the end of a text that `short` stands for begins. `numbers` spells out digits."""
    costs = _starts(short, text)
    number = numbers and numbers.get(short[:1])
    if not costs and number and short[1:].isupper():
        # "two-factor authentication (2FA)"
        spelled = _starts(number[0].upper() + short[1:], text).items()
        costs = {at: cost for at, cost in spelled if text[at:].lower().startswith(number)}
    if not costs and (moved := _MOVED.fullmatch(short)):
        # A qualifier may change sides: "corrected QT (QTc)".
        front, back = filter(None, moved.groups())
        if back.islower() or text.rpartition(" ")[2].lower().startswith(front):
            turned = _starts(back + front, text).items()
            costs = {at: cost for at, cost in turned if cost <= MAX_TURNED_COST}
    best = min(costs, key=lambda start: (round(costs[start], 2), -start), default=None)
    return _clipped_start(short, text) if best is None else best


def _clipped_start(short: str, text: str) -> int | None:
    """For a short form that cuts only the first of two words: E-test, "S. pyogenes"."""
    if not (clipped := _CLIPPED.fullmatch(short)):
        return None
    front, last = clipped.groups()
    found = re.search(rf"(?<![\w-]){front}[^\W\d_]{{3,}}[ -]{last}$", text, re.IGNORECASE)
    return found.start() if found else None


def _starts(short: str, text: str) -> dict[int, float]:
    """The cost of each word of the text with which a long form that reaches its end can begin."""
    if not is_short_form(short):
        return {}
    wanted = [c for c in _PLURAL.sub("", short).lower().translate(_GREEK) if c.isalnum()]
    rest = iter(text.lower().translate(_GREEK))
    if len(wanted) < 2 or not all(c in rest for c in wanted if c.isalpha()):
        return {}
    parts = list(_PART.finditer(text))
    letters = [
        _Letter(character.lower(), number, place == 0, text.rfind(" ", 0, part.start()) + 1)
        for number, part in enumerate(parts)
        for place, character in enumerate(part[0].translate(_GREEK))
    ]
    skipped = [0.0]
    for part in parts:
        is_small = len(part[0]) <= SMALL_WORD_CHARS
        skipped.append(skipped[-1] + (SKIPPED_SMALL_WORD if is_small else SKIPPED_WORD))
    budget = sum(COST_PER_DIGIT if c.isdigit() else COST_PER_LETTER for c in wanted)
    if short.islower():
        # Without capitals it may be any word, so it must be little else than initials.
        budget = INNER_LETTER
    starts: dict[int, float] = {}
    for place, cost in _placements(wanted, letters, skipped).items():
        letter = letters[place]
        part, start = parts[letter.part], letter.word_start
        cost += SKIPPED_PREFIX * any(map(str.isalpha, text[start : part.start()]))
        is_small = len(part[0]) <= SMALL_WORD_CHARS and part[0].islower()
        cost += SMALL_FIRST_WORD * (is_small and text[part.end() :].startswith(" "))
        if letter.is_initial and cost <= budget and _is_longer(text[start:], short):
            starts[start] = min(cost, starts.get(start, cost))
    return starts


def _placements(
    wanted: list[str], letters: list[_Letter], skipped: list[float]
) -> dict[int, float]:
    """The least cost of reading the wanted characters from each place on.

    `skipped[n]` is the cost of leaving out the first n parts.
    """

    def step(place: int, following: int) -> float:
        here = letters[place]
        if following == len(letters):
            # A long form may end in one word more, but hardly in several.
            trailing = skipped[here.part + 1 :]
            return (trailing[-1] - trailing[0]) * (len(trailing) - 1)
        there = letters[following]
        if there.part == here.part:
            return NEXT_LETTER if following == place + 1 else INNER_LETTER
        between = skipped[there.part] - skipped[here.part + 1]
        return between + STRAY_LETTER * (not there.is_initial)

    costs = {len(letters): 0.0}
    for character in reversed(wanted):
        placed = {
            place: min(
                (cost + step(place, later) for later, cost in costs.items() if later > place),
                default=_IMPOSSIBLE,
            )
            for place, letter in enumerate(letters)
            if letter.character == character
        }
        if character.isdigit():
            for place, cost in costs.items():
                placed[place] = min(placed.get(place, _IMPOSSIBLE), cost + SKIPPED_DIGIT)
        costs = placed
    return {place: cost for place, cost in costs.items() if place < len(letters)}


def _is_longer(long: str, short: str) -> bool:
    """A long form spells the short one out, and does not just repeat it."""
    repeats = re.search(rf"(?<![^\W_]){re.escape(short)}(?![^\W_])", long, re.IGNORECASE)
    return len(long) >= len(short) + 3 and not repeats

"""Tell how a vertical file is laid out: its columns, its sentence bounds and its spacing."""

import re
from collections import Counter
from dataclasses import dataclass

from ....errors import ParadigmError
from .words import choose_lemma, is_tag, is_word, lacks

GLUE = "g"
STOP = re.compile(r"[.!?…]+")
_MARKUP = re.compile(r"<(/?)([A-Za-z?!][\w:.-]*)[^\t]*>$")
_SENTENCES = frozenset({"s", "sent", "sentence", "satz"})
_BLOCKS = frozenset({"p", "paragraph", "text", "doc", "div", "head", "title", "u", "item", "li"})
_PLACE = re.compile(r"\d+(_\d+)?")
_LEMPOS = re.compile(r".-[a-z]$")
# Tag sets overlap: a third of CLAWS's tags look like Penn's, but its adjectives do not.
_KNOWN_TAGS = 0.85
# Among this many distinct words, a column of lemmas differs from them somewhere.
_SURELY_INFLECTED = 100


@dataclass(frozen=True)
class Layout:
    """`form`, `tag` and `lemma` are columns. A `separator` of None stands for spaces.

    The elements in `bounds` and empty lines end a sentence, and with `ends_at_stops` so do full
    stops. `lempos` lemmas end in their word class, as in `dog-n`. `glued` files record spacing.
    """

    separator: str | None
    form: int
    tag: int
    lemma: int
    lempos: bool
    glued: bool
    bounds: frozenset[str]
    ends_at_stops: bool


def element_of(line: str) -> str | None:
    """The name of the element that a line of markup opens or closes."""
    found = _MARKUP.match(line.strip().lstrip("\ufeff"))
    return found[2].lower() if found else None


def is_comment(line: str) -> bool:
    return line.startswith("# ") and "\t" not in line and " = " in line


def is_vertical(lines: list[str], lang: str) -> bool:
    """Whether there is one token a line, be it in a layout that we can read or not."""
    rows = _token_lines(lines)
    if not rows:
        return False
    separator = _separator(rows)
    table = [row.split(separator) for row in rows]
    width, n_regular = Counter(map(len, table)).most_common(1)[0]
    has_sentences = not _SENTENCES.isdisjoint(map(element_of, lines))
    if width == 1:
        # A word list has neither sentences nor full stops.
        has_stops = 100 * sum(bool(STOP.fullmatch(row)) for row in rows) >= len(rows) > 3
        return (has_sentences or has_stops) and sum(" " in row for row in rows) < 0.05 * len(rows)
    # Lines of prose have spaces too, but not the same number each.
    if separator is None and (n_regular < 0.9 * len(rows) or len(rows) < 3):
        return False
    columns = _columns(table, width)
    if separator is None:
        varied = [column for column in columns[1:] if len(set(filter(is_word, column))) > 1]
        return any(_tag_share(column, lang) >= _KNOWN_TAGS for column in varied)
    return has_sentences or any(_tag_share(column, lang) > 0.4 for column in columns[1:])


def find_layout(lines: list[str], name: str, lang: str) -> Layout:
    rows = _token_lines(lines)
    if not rows:
        return Layout("\t", 0, 1, 2, False, False, _SENTENCES, False)
    separator = _separator(rows)
    table = [row.split(separator) for row in rows]
    width = Counter(map(len, table)).most_common(1)[0][0]
    if width == 1:
        raise lacks("tags and no lemmas, only one word a line", name)
    columns = _columns(table, width)
    # CoNLL's formats number the words.
    form = int(width > 2 and all(map(_PLACE.fullmatch, columns[0])))
    if form == 0 and width > 2 and sum(map(str.isdecimal, columns[0])) > 0.8 * len(columns[0]):
        raise ParadigmError(f"{name} has multiword tokens, but not CoNLL-U's 10 columns.")
    words = [is_word(cell) for cell in columns[form]]
    of_words = {
        place: [cell for cell, wanted in zip(column, words, strict=True) if wanted] or column
        for place, column in enumerate(columns)
    }
    forms = of_words[form]
    others = {place: column for place, column in of_words.items() if place > form}
    tag = _tag_column(others, name, lang)
    del others[tag]
    lemma = _lemma_column(forms, others, name)
    lempos, glued = _is_lempos(others[lemma]), GLUE in map(element_of, lines)
    bounds, ends_at_stops = _sentence_bounds(lines, separator, form)
    return Layout(separator, form, tag, lemma, lempos, glued, bounds, ends_at_stops)


def words_of(lines: list[str], layout: Layout | None) -> list[str]:
    """The words in lines of a vertical file or, without a layout, of CoNLL-U."""
    separator, form = (layout.separator, layout.form) if layout else ("\t", 1)
    return [word for row in _token_lines(lines) for word in row.split(separator)[form : form + 1]]


def _token_lines(lines: list[str]) -> list[str]:
    return [
        line.strip(" ").rstrip("\t")
        for line in lines
        if line.strip() and not element_of(line) and not is_comment(line)
    ]


def _separator(rows: list[str]) -> str | None:
    return "\t" if 2 * sum("\t" in row for row in rows) > len(rows) else None


def _columns(table: list[list[str]], width: int) -> list[list[str]]:
    return [[row[place].strip() for row in table if len(row) >= width] for place in range(width)]


def _tag_share(column: list[str], lang: str) -> float:
    return sum(n for cell, n in Counter(column).items() if is_tag(cell, lang)) / len(column)


def _tag_column(columns: dict[int, list[str]], name: str, lang: str) -> int:
    """Of a universal and a treebank tag, the second says more."""
    shares = {place: _tag_share(column, lang) for place, column in columns.items()}
    if known := [place for place, share in shares.items() if share >= _KNOWN_TAGS]:
        return max(known, key=lambda place: len(set(columns[place])))
    closest = columns[max(shares, key=shares.__getitem__)]
    unknown = Counter(cell[:20] for cell in closest if not is_tag(cell, lang)).most_common(3)
    raise ParadigmError(
        f"{name} has one word a line, but its tags ({', '.join(tag for tag, _ in unknown)}) are "
        f"not ones that we know for '{lang}'. Check the language, or index its plain text."
    )


def _is_lempos(column: list[str]) -> bool:
    return sum(bool(_LEMPOS.search(cell)) for cell in column) > 0.8 * len(column)


def _lemma_column(forms: list[str], columns: dict[int, list[str]], name: str) -> int:
    """The first column that resembles the words. A lower-cased copy of them comes last."""
    copies = []
    lowered = [form.lower() for form in forms]
    for place, column in columns.items():
        cells = [cell[:-2] for cell in column] if _is_lempos(column) else column
        # Without the word to fall back on, a placeholder gives an empty lemma.
        lemmas = [choose_lemma("", cell).lower() for cell in cells]
        alike = sum(lemma[:1] == form[:1] for form, lemma in zip(lowered, lemmas, strict=True))
        if lemmas == lowered:
            copies.append(place)
        elif alike >= 0.4 * len(forms):
            return place
    if copies and len(set(lowered)) < _SURELY_INFLECTED:
        return copies[0]
    raise lacks("lemmas", name)


def _sentence_bounds(
    lines: list[str], separator: str | None, form: int
) -> tuple[frozenset[str], bool]:
    """The elements that bound sentences, and whether full stops are needed too."""
    closed, after_stop = Counter[str](), Counter[str]()
    n_stops, is_after_stop = 0, False
    for line in lines:
        element = element_of(line)
        if not line.strip() or (element and line.lstrip().startswith("</")):
            closed[element or ""] += 1
            after_stop[element or ""] += is_after_stop
            is_after_stop &= bool(element)
        elif not element and not is_comment(line):
            word = "".join(line.split(separator)[form : form + 1]).strip()
            n_stops += bool(STOP.fullmatch(word))
            is_after_stop = bool(STOP.fullmatch(word)) or (is_after_stop and not is_word(word))
    if named := _SENTENCES.intersection(map(element_of, lines)):
        return named | {"p", "text", "doc"}, False
    # An element of another name bounds sentences if it mostly closes after a full stop.
    found = {element for element, n in closed.items() if element and 2 * after_stop[element] > n}
    # A few empty lines do not mark sentences, and a paragraph may have several.
    return _BLOCKS | found, not form and 10 * after_stop[""] <= 9 * n_stops

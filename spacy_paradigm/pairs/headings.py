"""The names of columns: ours, and the words that people make their own of."""

import re

from .pair import is_label

COLUMNS = {
    "x": "x word1 worda term1 w1 wort1 target first",
    "y": "y word2 wordb term2 w2 wort2 response relatum second",
    "label": "label relation rel gold beziehung",
    "pos": "pos wordclass partofspeech wortart",
    "strength": "strength",
    "origin": "origin",
    "score": "score",
}
# What people call the column of the word that a row is about.
MAIN_WORDS = ("term", "word", "lemma", "begriff", "wort")
_HEADINGS = {alias: column for column, aliases in COLUMNS.items() for alias in aliases.split()}
# What people call a column, by what it holds. "other" tells a heading, but not of what.
_VOCABULARY = {
    "word": """term word lemma candidate keyword headword entry concept lexeme phrase expression
        begriff wort wörter stichwort suchwort suchbegriff kandidat terminus ausdruck benennung""",
    "label": """label relation relationship rel gold type class category kind tag annotation
        beziehung beziehungsart relationstyp typ art klasse kategorie""",
    "aside": """id no nr number index row note comment remark example sentence date similarity
        score confidence weight count frequency freq nummer notiz kommentar bemerkung anmerkung
        beispiel satz datum ähnlichkeit häufigkeit anzahl unnamed checked geprüft""",
    "other": """a b x y w first second left right source target head tail from to related other
        search query preferred main base broader narrower parent child alternative variant
        replacement match name item pair of subject object response cue stimulus one two erstes
        zweites erster zweiter verwandter verwandtes links rechts quelle ziel oberbegriff
        unterbegriff gegenteil gegenwort variante pos wortart""",
}
_KIND_OF_WORD = {word: kind for kind, words in _VOCABULARY.items() for word in words.split()}


def heading(cell: str) -> str | None:
    """The column of ours that a cell names."""
    return _HEADINGS.get(re.sub(r"[\s_#-]", "", cell.lower()))


def heading_parts(cell: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())


def heading_kind(cell: str) -> str | None:
    """What a cell would stand above as a heading: "word", "label", "aside" or "other"."""
    kinds = [_kind_of(part) for part in heading_parts(cell) if not part.isdigit()]
    if None in kinds or not kinds:
        return "other" if heading(cell) else "aside" if cell == "#" else None
    # "Term ID" is an aside, and "Term type" a label.
    return next(kind for kind in ("aside", "label", "word", "other") if kind in kinds)


def _kind_of(word: str) -> str | None:
    singular = word.removesuffix("s")
    found = _KIND_OF_WORD.get(word) or _KIND_OF_WORD.get(singular)
    return found or ("other" if is_label(singular) else None)

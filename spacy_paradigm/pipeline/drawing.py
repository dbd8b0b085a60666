"""Draw a Doc's relations with displaCy."""

from bisect import bisect_right
from html import escape

from spacy import displacy
from spacy.tokens import Doc

from ..pairs.pair import GENERAL_FIRST, INVERSE
from .extensions import EXTENSION, term_chars

# In pixels. displaCy gives every word the same width.
MIN_WIDTH, LETTER_WIDTH, MARGIN = 90, 8, 50


def render(doc: Doc, *, jupyter: bool | None = None) -> str:
    """Draw arcs between whole terms. An arrow points at the more general term, or at the whole."""
    relations = doc._.get(EXTENSION) or []
    terms = [term_chars(doc, relation) for relation in relations]
    starts = _word_starts(doc, terms)
    text = doc.text
    words = [text[a:b].strip() for a, b in zip(starts, [*starts[1:], len(text)], strict=False)]
    arcs = []
    for relation, both in zip(relations, terms, strict=True):
        x, y = (bisect_right(starts, stop - 1) - 1 for _, stop in both)
        turned = relation["label"] in GENERAL_FIRST
        label = INVERSE[relation["label"]] if turned else escape(relation["label"])
        arcs.append({"start": x, "end": y, "label": label, "dir": "left" if turned else "right"})
    parse = {"words": [{"text": word, "tag": ""} for word in words], "arcs": arcs}
    longest = max((stop - start for both in terms for start, stop in both), default=0)
    width = max(MIN_WIDTH, LETTER_WIDTH * longest)
    options = {"distance": width, "offset_x": max(MARGIN, width // 2)}
    return displacy.render(parse, "dep", manual=True, jupyter=jupyter, options=options)


def _word_starts(doc: Doc, terms: list[list[tuple[int, int]]]) -> list[int]:
    """Each term is one word, as is each other token, however the Doc has been merged since."""
    inside = {at for both in terms for start, stop in both for at in range(start + 1, stop)}
    starts = {token.idx for token in doc} - inside
    # A term within another one needs an end for its arc.
    return sorted(starts | {start for both in terms for start, _ in both})

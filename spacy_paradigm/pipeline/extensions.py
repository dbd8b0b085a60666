"""The attribute `._.paradigm_relations` of Docs, Spans and Tokens."""

from typing import Any

from spacy.tokens import Doc, Span, Token

EXTENSION = "paradigm_relations"

Relation = dict[str, Any]


def register_extensions() -> None:
    if not Doc.has_extension(EXTENSION):
        Doc.set_extension(EXTENSION, default=None)
    if not Span.has_extension(EXTENSION):
        Span.set_extension(EXTENSION, getter=_of_span)
    if not Token.has_extension(EXTENSION):
        Token.set_extension(EXTENSION, getter=_of_token)


def term_chars(doc: Doc, relation: Relation) -> list[tuple[int, int]]:
    """Where x and y stand in the text. A Doc that 0.1 annotated has only their tokens."""
    if "x_chars" in relation:
        return [tuple(relation["x_chars"]), tuple(relation["y_chars"])]
    heads = doc[relation["x"]], doc[relation["y"]]
    return [(head.idx, head.idx + len(head)) for head in heads]


def _of_span(span: Span) -> list[Relation] | None:
    return _overlapping(span.doc, span.start_char, span.end_char)


def _of_token(token: Token) -> list[Relation] | None:
    return _overlapping(token.doc, token.idx, token.idx + len(token))


def _overlapping(doc: Doc, start: int, stop: int) -> list[Relation] | None:
    """The relations with a term that has some of these characters."""
    relations = doc._.get(EXTENSION)
    if relations is None:
        return None
    return [
        relation
        for relation in relations
        if any(max(first, start) < min(last, stop) for first, last in term_chars(doc, relation))
    ]

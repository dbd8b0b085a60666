"""Read a Token or a Span as the term that it stands for in its sentence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..lang.normalize import MAX_SENTENCE_TOKENS
from ..lang.pack import installed_pack
from ..pairs.pair import Pair, read_term
from .passages import Passages

Word = str | Token | Span | Doc
_IN_TEXT = (Token, Span, Doc)


def read_word(word: Word) -> tuple[str, str | None]:
    """The term, and its word class if a tagger gave one."""
    if not isinstance(word, _IN_TEXT):
        return read_term(word), None
    span = word.doc[word.i : word.i + 1] if isinstance(word, Token) else word[:]
    text = read_term(span.text)
    if not any(token.pos for token in span):
        return text, None
    sentence = _sentence_around(span)
    passages = Passages([sentence.as_doc()], installed_pack(span.doc.lang_))
    bounds = [span.start - sentence.start, span.end - sentence.start]
    start, stop = passages.token_of.searchsorted(bounds).tolist()
    # A noun chunk or an entity may have an article, and quotation marks.
    words = [at for at in range(start, stop) if passages.pos[at] not in ("DET", "PUNCT")]
    if not words:
        return text, None
    start, stop = words[0], words[-1] + 1
    if passages.pos[start] == "VERB" and passages.pos[stop - 1] in ("ADP", "PART", "ADV"):
        # "gave up" has its head first, and the lemma of "macht auf" has the particle already.
        verb, rest = passages.lemmas[start], passages.forms[start + 1 : stop]
        is_joined = verb.startswith(rest[-1]) and not passages.forms[start].startswith(rest[-1])
        return verb if is_joined else " ".join([verb, *rest]), "VERB"
    return passages.cite(start, stop), passages.word_class(stop - 1)


def read_words(rows: Iterable[Any], *, labelled: bool, pos: str | None = None) -> Iterator[Any]:
    """Rows with strings for their Tokens and Spans, whose class counts unless one is given."""
    n_needed = 2 + labelled
    for row in rows:
        is_row = isinstance(row, Sequence) and len(row) in (n_needed, n_needed + 1)
        if not is_row or not (isinstance(row[0], _IN_TEXT) or isinstance(row[1], _IN_TEXT)):
            yield row
            continue
        (x, of_x), (y, of_y) = map(read_word, row[:2])
        classes = {of_x, of_y} - {None}
        given = row[n_needed] if len(row) > n_needed else None
        shared = classes.pop() if len(classes) == 1 else None
        yield Pair(x, y, row[2] if labelled else None, given or pos or shared)


def _sentence_around(span: Span) -> Span:
    """A German verb finds its particle there."""
    doc = span.doc
    if not doc.has_annotation("SENT_START"):
        return span
    start = max(doc[span.start].sent.start, span.start - MAX_SENTENCE_TOKENS)
    return doc[start : min(doc[span.end - 1].sent.end, span.end + MAX_SENTENCE_TOKENS)]

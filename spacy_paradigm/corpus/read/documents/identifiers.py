"""Keep names from program code whole, which tokenizers cut and lemmatizers change."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ....lang.normalize import MAX_WORD_CHARS
from ....lang.tags import CODES
from ....lang.tokens import Paragraph, Tokens
from ....util.arrays import offsets_of

_NAME = re.compile(r"\w+(?:\.\w+)*")
# What tells `__init__`, `max_size` and `asyncio.Task` from words.
_CODE = re.compile(r"_[^\W_]|[^\W_]_|[a-z]{2}\.[A-Z][A-Za-z]")


def tag_with_identifiers(
    paragraphs: Sequence[Paragraph], tag: Callable[[Sequence[Paragraph]], Tokens]
) -> Tokens:
    """Tag the paragraphs, and make each identifier one noun whose lemma is its form."""
    # Numbered for the moment, so that paragraphs on one line can be told apart.
    tokens = tag([Paragraph(number, text) for number, (_, text) in enumerate(paragraphs)])
    _join(tokens)
    lines = np.array([line for line, _ in paragraphs], np.uint32)
    tokens.lines = lines[tokens.lines.astype(np.int64)]
    return tokens


def _join(tokens: Tokens) -> None:
    kept = np.ones(len(tokens.ids), bool)
    types: dict[str, int] = {}
    for first, last, name in list(_identifiers(tokens)):
        if name not in types:
            types[name] = tokens.add_type(name, name, CODES["NOUN"])
        tokens.ids[first], tokens.spaces[first] = types[name], tokens.spaces[last]
        kept[first + 1 : last + 1] = tokens.starts[first + 1 : last + 1] = False
    if tokens.heads is not None:
        places, targets = kept.cumsum(), np.arange(len(kept)) + tokens.heads
        tokens.heads = (places[targets] - places)[kept]
    tokens.keep(kept)


def _identifiers(tokens: Tokens) -> Iterator[tuple[int, int, str]]:
    """The first and last token of each, and its text."""
    # A chunk is a run of tokens with no space between them, within a paragraph.
    ends = tokens.spaces[:-1] | (tokens.lines[1:] != tokens.lines[:-1])
    bounds = np.append(0, np.flatnonzero(np.append(ends, True)) + 1)
    marked = np.array(["_" in form or "." in form for form in tokens.forms], bool)[tokens.ids]
    for chunk in np.unique(bounds.searchsorted(np.flatnonzero(marked), "right") - 1):
        start = int(bounds[chunk])
        forms = [tokens.forms[row] for row in tokens.ids[start : bounds[chunk + 1]]]
        text = "".join(forms)
        if not _CODE.search(text):
            continue
        offsets = offsets_of(np.array(list(map(len, forms)))).tolist()
        token_at = {offset: start + place for place, offset in enumerate(offsets)}
        for name in _NAME.finditer(text):
            aligned = name.start() in token_at and name.end() in token_at
            if aligned and _CODE.search(name[0]) and len(name[0]) <= MAX_WORD_CHARS:
                yield token_at[name.start()], token_at[name.end()] - 1, name[0]

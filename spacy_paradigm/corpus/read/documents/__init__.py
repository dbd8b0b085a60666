"""Documents, which are parsed whole and of which only the prose is indexed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ....errors import ForeignText, require
from ....lang.normalize import clean
from ....lang.tokens import Paragraph
from ....util.files import decode, plain_name
from ..formats import check_language, paragraphs_of

SUFFIXES = {
    "html": (".html", ".htm", ".xhtml", ".shtml"),
    "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".md.txt"),
    # Sphinx publishes a site's sources with ".txt" added.
    "rst": (".rst", ".rest", ".rst.txt"),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm"),
}
DOCUMENT_FORMATS = tuple(SUFFIXES)
_HTML_TAG = re.compile(r"</(p|div|span|a|b|i|em|strong|li|td|h\d)>|<br ?/?>", re.IGNORECASE)
_SAMPLED_PARAGRAPHS = 100
_EXTRA_PARSERS = {"pdf": "pdfminer", "docx": "mammoth"}


def document_format(path: Path) -> str | None:
    name = plain_name(path).lower()
    return next((format for format, ends in SUFFIXES.items() if name.endswith(ends)), None)


def check_parser(format: str, name: str) -> None:
    if format in _EXTRA_PARSERS:
        require(_EXTRA_PARSERS[format], "documents", name)


def in_language(paragraphs: list[Paragraph], lang: str, name: str) -> list[Paragraph]:
    """Refuse a document in another language, and drop the paragraphs left untranslated in one."""
    step = len(paragraphs) // _SAMPLED_PARAGRAPHS + 1
    check_language(" ".join(text for _, text in paragraphs[::step]).split(), lang, name)
    own = []
    for paragraph in paragraphs:
        with suppress(ForeignText):
            check_language(paragraph.text.split(), lang, name)
            own.append(paragraph)
    return own


def read_cell(text: str, line: int, name: str) -> Iterator[Paragraph]:
    """The paragraphs of a table's cell, which shops and help desks export as HTML."""
    if not _HTML_TAG.search(text):
        return paragraphs_of(text, line)
    from .html import read_html

    return (Paragraph(line, prose) for _, prose in read_html(clean(text), name))


def read_document(data: bytes, format: str, name: str, encoding: str) -> Iterator[Paragraph]:
    # Each parser is imported only by a process that meets its format.
    if format == "html":
        from .html import decode_html, read_html

        return read_html(clean(decode_html(data, name, encoding)), name)
    if format == "markdown":
        from .markdown import read_markdown

        return read_markdown(clean(decode(data, name, encoding)), name)
    if format == "rst":
        from .rst import read_rst

        return read_rst(clean(decode(data, name, encoding)), name)
    if format == "pdf":
        from .pdf import read_pdf

        return read_pdf(data, name)
    from .word import read_word

    return read_word(data, name)

"""PDF files with a text layer. A paragraph's page stands for its line."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTLayoutContainer, LTTextBox

from ....errors import ParadigmError
from ....lang.normalize import clean
from ....lang.tokens import Paragraph

# pdfminer reports every oddity of a font, which would bury our own messages.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

# Running heads and page numbers lie within this share of the page's top or bottom.
_MARGIN = 0.12
# A line that is shorter than this share of its box ends a paragraph.
_FULL_LINE = 0.75
_CODE_FONT = re.compile(r"mono|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_BULLET = re.compile("[•◦▪‣●■\uf0a7\uf0b7]\\s*")
_CONTENTS_LEADER = re.compile(r"(\. ?){6}")
_FINISHED = re.compile(r"[.!?:][\"'”“’»«)\]]*$")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)[-‐]\n(\w+)")
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie"}


class _Line(NamedTuple):
    text: str
    page: int
    font_size: int
    in_margin: bool
    is_code: bool
    is_full: bool
    opens_box: bool


def read_pdf(data: bytes, name: str) -> Iterator[Paragraph]:
    try:
        pages = extract_pages(io.BytesIO(data), laparams=LAParams(all_texts=True))
        lines = [line for number, page in enumerate(pages, 1) for line in _lines(page, number)]
    except Exception as error:  # A damaged or locked file fails in any way.
        cause = str(error)[:100] or type(error).__name__
        raise ParadigmError(f"{name} cannot be read as a PDF file: {cause}") from None
    if not lines:
        raise ParadigmError(f"{name} has no text layer. If it is a scan, run OCR on it first.")
    written = set(re.findall(r"\w+(?:-\w+)?", " ".join(line.text for line in lines).lower()))
    for page, text in _join(_prose(lines)):
        text = _BROKEN_WORD.sub(lambda word: _mend(word[1], word[2], written), text)
        if any(map(str.isalpha, text)):
            yield Paragraph(page, clean(text.replace("\xad\n", "")).replace("\n", " "))


def _boxes(container: LTLayoutContainer) -> Iterator[LTTextBox]:
    for item in container:
        if isinstance(item, LTTextBox):
            yield item
        elif isinstance(item, LTFigure):
            yield from _boxes(item)


def _lines(page: LTLayoutContainer, number: int) -> Iterator[_Line]:
    for box in _boxes(page):
        in_margin = box.y1 < _MARGIN * page.height or box.y0 > (1 - _MARGIN) * page.height
        for place, line in enumerate(box):
            text = _UNKNOWN_GLYPH.sub("", line.get_text()).strip()
            text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            if text:
                chars = [char for char in line if isinstance(char, LTChar)]
                yield _Line(
                    text,
                    number,
                    round(chars[len(chars) // 2].size),
                    in_margin,
                    is_code=all(map(_CODE_FONT.search, {char.fontname for char in chars})),
                    is_full=line.x1 - box.x0 > _FULL_LINE * box.width,
                    opens_box=place == 0,
                )


def _prose(lines: list[_Line]) -> Iterator[_Line]:
    """The lines less running heads, page numbers, tables of contents and code."""

    def without_numbers(line: _Line) -> str:
        return re.sub(r"\d+|^[ivx]+$", "", line.text).strip()

    in_margins = Counter(without_numbers(line) for line in lines if line.in_margin)
    typewritten = sum(line.is_code for line in lines) > 0.9 * len(lines)
    for line in lines:
        words = without_numbers(line)
        running = line.in_margin and (not words or in_margins[words] > 1)
        code = line.is_code and not typewritten
        if not (running or code or _CONTENTS_LEADER.search(line.text)):
            yield line


def _join(lines: Iterator[_Line]) -> Iterator[tuple[int, str]]:
    """Each paragraph's page, and its lines. A paragraph may go on in the next column or page."""
    paragraph: list[_Line] = []
    for line in lines:
        if paragraph and not _continues(paragraph[-1], line):
            yield _paragraph(paragraph)
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield _paragraph(paragraph)


def _paragraph(lines: list[_Line]) -> tuple[int, str]:
    return lines[0].page, _BULLET.sub("", "\n".join(line.text for line in lines))


def _continues(before: _Line, line: _Line) -> bool:
    if _BULLET.match(line.text) or abs(line.font_size - before.font_size) > 1:
        return False
    if not line.opens_box:
        return before.is_full
    # Table cells and headings are boxes too, but short ones.
    running_text = before.is_full and before.text.count(" ") > 3
    goes_on = line.text[0].islower() or not before.opens_box
    return running_text and goes_on and not _FINISHED.search(before.text)


def _mend(start: str, end: str, written: set[str]) -> str:
    """A word that a hyphen breaks at the end of a line, as the document writes it elsewhere."""
    if (start + end).lower() in written:
        return start + end
    if end in _CONJUNCTIONS:
        return f"{start}- {end}"
    own_hyphen = f"{start}-{end}".lower() in written or not (end[0].islower() and start.isalpha())
    return f"{start}-{end}" if own_hyphen else start + end

"""The prose of a web page. Markdown and Word files come here too, as HTML."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from ....errors import ParadigmError
from ....lang.tokens import Paragraph
from ....util.files import decode
from ..formats import paragraphs_of

# Holds the line of an element that was made from another format.
LINE = "data-source-line"

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | set(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section summary
    table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NO_PROSE = set(
    """annotation audio button canvas del dialog footer iframe label listing math menu nav noscript
    object pre rp rt script select style svg template textarea title video xmp""".split()  # noqa: SIM905
)
_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "doc-noteref"}
# Classes and ids that site generators give to the frame of a page, and to signatures and listings.
_FRAME = re.compile(
    r"(\w*[-_]|doc|top|side|main)?(nav|navbar|navigation|menu|breadcrumbs?|footer|banner|toc)"
    r"|nav(header|footer)|(nav|cookie)[-_].*|sphinxsidebar|(site-)?header|masthead|"
    r"toctree-wrapper|pagination|indextable|sig|programlisting",
    re.IGNORECASE,
)
_MARKS = {
    *("headerlink", "viewcode-link", "mw-editsection", "sr-only", "math"),
    *("footnote-reference", "footnote-backref", "footnote-back"),
}
_HIDDEN = re.compile(r"display\s*:\s*none")
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_SPACES = 5
_SPACE = re.compile(r"\s+")


def decode_html(data: bytes, name: str, encoding: str) -> str:
    """A page that declares its encoding is read in that, or as UTF-8 if it was saved so since."""
    if declared := _CHARSET.search(data[:4096]):
        label = declared[1].decode().lower()
        # As the HTML standard has it.
        label = "cp1252" if label in ("iso-8859-1", "latin1", "us-ascii") else label
        for own in "utf-8", label:
            with suppress(ParadigmError):
                return decode(data, name, own)
    return decode(data, name, encoding)


def read_html(text: str, name: str, *, converted: bool = False) -> Iterator[Paragraph]:
    # Browsers show what follows these end tags, and libxml2 drops it.
    text = re.sub(r"</(?:body|html)>", "", text, flags=re.IGNORECASE)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = etree.fromstring(text.encode() or b" ", parser)
    if faults := parser.error_log.filter_from_fatals():
        raise ParadigmError(f"{name}, line {faults[0].line}: {faults[0].message.strip()}")
    if page is not None:
        etree.strip_tags(page, etree.ProcessingInstruction)
        main = "*[self::main or @role='main']"
        for content in page.xpath(f"//{main}[not(ancestor::{main})]") or [page]:
            yield from _paragraphs(content, converted)


class _Block:
    """The text since the last bound of a block."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.parts: list[str] = []
        self.has_prose = False

    def add(self, text: str | None, *, linked: bool) -> None:
        if text:
            self.parts.append(_SPACE.sub(" ", text))
            self.has_prose = self.has_prose or not linked and bool(_LETTER.search(text))

    def paragraphs(self) -> Iterator[Paragraph]:
        text = "".join(self.parts).strip()
        # A block of nothing but links is a menu or a table of contents, unless it is a sentence.
        if self.has_prose or (text.endswith(".") and text.count(" ") >= _SENTENCE_SPACES):
            yield from paragraphs_of(text, self.line)


def _paragraphs(content: etree._Element, converted: bool) -> Iterator[Paragraph]:
    block, links, headings = _Block(1), 0, 0
    size = _text_size(content)
    walk = etree.iterwalk(content, events=("start", "end"))
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        if tag in _BLOCKS:
            yield from block.paragraphs()
            block = _Block(_line(element, block.line, converted) if opens else block.line)
            headings += (tag in _HEADINGS) * (1 if opens else -1)
        elif tag == "a" and element.get("href"):
            links += 1 if opens else -1
        elif opens and tag in ("br", "sup"):
            block.parts.append("\n" if tag == "br" else " " * (element.text or "").isdigit())
        if opens and element is not content and _is_no_prose(element, size):
            walk.skip_subtree()
        elif opens or element is not content:
            block.add(element.text if opens else element.tail, linked=links > 0 and not headings)
    yield from block.paragraphs()


def _line(element: etree._Element, earlier: int, converted: bool) -> int:
    """An element of a converted file has the line that it was given, or else the last one."""
    given = element.get(LINE, "")
    if given.isdecimal() and len(given) < 10:
        return int(given)
    return earlier if converted else element.sourceline or earlier


def _text_size(element: etree._Element) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _is_no_prose(element: etree._Element, page_size: int) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag in _NO_PROSE:
        return True
    if tag == "header":
        return not element.xpath("ancestor::*[self::article or self::section or self::main]|.//h1")
    if tag == "sup" and _is_note_mark(element):
        return True
    if not attributes:
        return False
    classes = attributes.get("class", "").split()
    if (
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or attributes.get("role") in _ROLES
        or not _MARKS.isdisjoint(classes)
        or _HIDDEN.search(attributes.get("style", ""))
    ):
        return True
    if tag not in _BLOCKS or tag in _HEADINGS or tag in ("body", "section", "article"):
        return False
    # A section's id is made from its title, which may well be "Navigation".
    names = classes if "section" in classes else [*classes, attributes.get("id", "")]
    if not any(map(_FRAME.fullmatch, names)):
        return False
    # A wrapper such as <div class="with-nav"> holds the text itself.
    return _text_size(element) < page_size / 2 or element.xpath("count(.//p|.//h1|.//h2) < 2")


def _is_note_mark(sup: etree._Element) -> bool:
    """A link to a footnote, or the number that a statute puts before each sentence."""
    numbers_sentence = (sup.text or "").isdigit() and (sup.tail or "")[:1].isupper()
    return numbers_sentence or bool(sup.xpath("a[@href]|parent::a[@href]"))

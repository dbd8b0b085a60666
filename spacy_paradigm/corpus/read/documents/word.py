"""Word files. A paragraph's number stands for its line."""

import io
from collections.abc import Iterator

import mammoth

from ....errors import ParadigmError
from ....lang.tokens import Paragraph
from .html import read_html

_STYLES = "\n".join(
    [f"p[style-name^='{style}'] => pre" for style in ("Source Code", "Code", "HTML Preformatted")]
    + [f"p[style-name^='{style}'] => nav" for style in ("toc ", "TOC ")]
)


def read_word(data: bytes, name: str) -> Iterator[Paragraph]:
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    except Exception as error:  # A damaged file fails in the ZIP, XML or Word layer, in any way.
        raise ParadigmError(f"{name} cannot be read as a Word file: {error}") from None
    for number, paragraph in enumerate(read_html(html, name, converted=True), 1):
        yield Paragraph(number, paragraph.text)

import gzip
import html
import io
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.corpus.read.documents import read_document
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import blank_component, sentences_of

PROSE = [
    "Buffers",
    "Set max_size for dogs & other animals.",
    "hot",
    "cold",
    "left cell",
    "right cell",
    "Mind the gap.",
]
HTML = """<!DOCTYPE html>
<html><head><title>Site</title><style>p {}</style><script>let a = "<p>x</p>";</script></head>
<body class="with-nav"><nav>Go home</nav><div class="breadcrumbs">You are here</div>
<ul><li><a href="a.html">Next page</a></ul><h1>Buffers<a class="headerlink" href="#">¶</a></h1>
<p>Set <code>max_size</code> for <a href="d.html">d<b>og</b>s</a>
&amp; other animals.<sup><a href="#n">1</a></sup><!-- a comment -->
<pre>print("code")</pre><ul><li>hot<li>cold</ul><p hidden>Secret</p>
<table><tr><td>left cell<td>right cell</table>
<div id="footer">Copyright by us</div></body></html><p>Mind the gap.
"""
MARKDOWN = """---
title: Site
---
# Buffers {#buffers}
Set `max_size` for [*dogs*](d.html "title")
&amp; other {term}`animals <animal>`.{% include a.html %} ![image](a.png)

```python
print("code")
```

    print("indented")

- hot
- [x] cold

| left cell | right cell |
|---|---|

!!! note ""
    Mind the gap.
"""
RST = """:orphan: yes

Buffers
=======
Set :attr:`~a.Buffer.max_size` for `dogs <d.html>`_
& other |them|.\\ [1]_

.. |them| replace:: *animals*
.. a comment
.. include:: included.txt
.. toctree::

   next-page

.. code-block:: python
   :linenos:

   print("code")

.. class:: Buffer(a, b)
           Buffer(a)
   :noindex:

   - hot
   - cold

   ========= ==========
   left cell right cell
   ========= ==========

   .. versionadded:: 3.1 Mind the
      gap.

::

   print("literal")
"""
ENGLISH = "This is one of the things that we have to do when they are not at home."
GERMAN = "Das ist eines der Dinge, die wir tun müssen, wenn sie nicht bei uns zu Hause sind."


def word_file():
    def paragraph(*runs):
        texts = "".join(f'<w:r><w:t xml:space="preserve">{run}</w:t></w:r>' for run in runs)
        return f"<w:p>{texts}</w:p>"

    cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in PROSE[4:6])
    body = [paragraph(text[:6], html.escape(text[6:])) for text in PROSE[:4]]
    body += [f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>", paragraph(PROSE[6])]
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{namespace}"><w:body>{"".join(body)}</w:body></w:document>',
        )
    return data.getvalue()


def pdf_file(*pages):
    with PdfPages(data := io.BytesIO()) as pdf:
        for texts in pages:
            figure = Figure((8, 11))
            for height, text, family in texts:
                figure.text(0.1, height, text, family=family)
            pdf.savefig(figure)
    return data.getvalue()


def read(content, format, encoding="utf-8"):
    data = content.encode() if isinstance(content, str) else content
    return [(line, " ".join(t.split())) for line, t in read_document(data, format, "a", encoding)]


def texts(*arguments):
    return [text for _, text in read(*arguments)]


def index(output, *paths, lang="en", fast=True):
    return index_files(paths, output, pack=installed_pack(lang), fast=fast)


@pytest.mark.parametrize(
    ("content", "format", "line"),
    [(HTML, "html", 5), (MARKDOWN, "markdown", 5), (RST, "rst", 5), (word_file(), "docx", 2)],
    ids=["html", "markdown", "rst", "docx"],
)
def test_only_the_prose_is_read(content, format, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "included.txt").write_text("Not to be read.")
    assert texts(content, format) == PROSE
    assert read(content, format)[1][0] == line
    if isinstance(content, str):
        assert read("\ufeff" + content.replace("\n", "\r\n"), format) == read(content, format)
        assert texts(content.replace("other ", "\x1b[32mot\xadher\0 "), format) == PROSE
        assert read(content.encode("utf-16"), format, "utf-16") == read(content, format)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("", []),
        ("<p>Frame</p><div role='main'>Text</div>tail", ["Text"]),
        ("<div class='with-nav'><h1>One</h1><p>Two</p></div>", ["One", "Two"]),
        (
            "<div class='section' id='menu'>Soup</div><p>A longer text</p>",
            ["Soup", "A longer text"],
        ),
        ("<h2><a href='#a'>Title</a></h2>", ["Title"]),
        ("<p>Apples<br>Pears<br>Plums</p>", ["Apples", "Pears", "Plums"]),
        ("<p>We saw dogs and<br>cats here.</p>", ["We saw dogs and cats here."]),
        ("<p>(1) <sup>1</sup>Der Hund. <sup>2</sup>Die Katze.", ["(1) Der Hund. Die Katze."]),
        ("<a href='a'><div>So this link is not closed.", ["So this link is not closed."]),
        ("<font>" * 300 + "Deep", ["Deep"]),
    ],
)
def test_the_shapes_of_pages(page, expected):
    assert texts(page, "html") == expected


def test_markdown_that_only_looks_like_markup_loses_nothing():
    assert texts("Use <title> here.\n\nMore.", "markdown") == ["Use here.", "More."]
    assert texts("---\nA rule above.\n\n---\n\nMore.", "markdown") == ["A rule above.", "More."]


@given(st.lists(st.text("ab<>&\"'ä;#", min_size=1), max_size=5), st.sampled_from(["p", "li"]))
def test_blocks_keep_their_text_and_never_run_together(blocks, tag):
    blocks = [f"x{block}" for block in blocks]
    assert texts("".join(f"<{tag}>{html.escape(b)}</{tag}>" for b in blocks), "html") == blocks


def test_a_page_is_read_in_the_encoding_that_it_declares():
    legacy, modern = (f'<meta charset="{name}"><p>„groß“' for name in ("ISO-8859-1", "utf-8"))
    for data in legacy.encode("cp1252"), legacy.encode(), modern.encode():
        assert texts(data, "html") == texts(data, "html", "cp1252") == ["„groß“"]
    with pytest.raises(ParadigmError, match="--encoding"):
        texts(modern.encode("cp1252"), "html")


def test_a_pdf_is_read_across_lines_and_pages():
    first = [
        (0.95, "The manual", "serif"),
        (0.8, "Animals", "serif"),
        (0.6, "print(code)", "monospace"),
        (0.3, "We saw many dogs and some other ani-\nmals, and all of them were very hot", "serif"),
        (0.05, "1", "serif"),
    ]
    second = [(0.95, "The manual", "serif"), (0.8, "or cold.", "serif"), (0.05, "2", "serif")]
    assert read(pdf_file(first, second), "pdf") == [
        (1, "Animals"),
        (1, "We saw many dogs and some other animals, and all of them were very hot or cold."),
    ]
    with pytest.raises(ParadigmError, match="no text layer"):
        read(pdf_file([]), "pdf")


@pytest.mark.parametrize("fast", [False, True])
def test_identifiers_stay_whole(tmp_path, fast):
    names = ["max_sizes", "__init__", "_private", "class_", "asyncio.Task"]
    page = f"<p>Use {', '.join(names)} (or <code>MAX_N</code>).<table><td>end_<td>_start</table>"
    (tmp_path / "a.html").write_text(page)
    index(tmp_path / "index", tmp_path / "a.html", fast=fast)
    tokens = {token[:2] for sentence in sentences_of(tmp_path / "index") for token in sentence}
    assert {(name, name) for name in [*names, "MAX_N", "end_", "_start"]} <= tokens


def test_a_folder_is_indexed_as_it_comes(tmp_path, paradigm):
    site = tmp_path / "site"
    files = {
        "page.html": HTML.encode(),
        "_sources/page.rst.txt": RST.encode(),
        "notes.md.gz": gzip.compress(f"It is hot or cold. {ENGLISH * 5}\n\n{GERMAN}".encode()),
        "empty.html": b"",
        "page.html~": HTML.encode() + b"old",
        "~$report.docx": b"\x05owner",
        "logo.PNG": b"\x89PNG\r\n",
        "style.css": b"p { color: red }",
        "data.json": b'{"name": "site"}',
        "broken.pdf": b"%PDF-1.7",
        "de.html": GERMAN.encode(),
        "de.txt": GERMAN.encode(),
    }
    for name, content in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(content)
    command = "index", "--lang", "en", "--fast", "--output", tmp_path / "index"
    result = paradigm(*command, site)
    for count in "Files indexed: 3", "2 (backups)", "1 (images", "4 (unreadable":
        assert count in result.stdout
    assert "Paragraphs in another language left out: 1." in result.stdout
    for name in "data.json", "broken.pdf", "de.html", "de.txt":
        assert name in result.stderr
    relations = blank_component()
    relations.attach(tmp_path / "index")
    assert relations.evidence("dog", "animal").count == relations.evidence("hot", "cold").count == 1
    assert "already there: 3" in paradigm(*command, site).stdout
    for name in "logo.PNG", "style.css", "broken.pdf", "de.html", "~$report.docx":
        assert name in paradigm(*command, site / name, code=1).stderr


def test_the_wrong_language_is_refused_and_can_be_put_right(tmp_path):
    (site := tmp_path / "site").mkdir()
    for number, text in enumerate([GERMAN] * 4 + ["Hallo"]):
        (site / f"{number}.html").write_text(f"<p>{number}. {text}")
    with pytest.raises(ParadigmError, match="4 of 5 files.* in 'de'"):
        index(tmp_path / "index", site)
    assert index(tmp_path / "index", site, lang="de").indexed == 5


def test_html_is_known_without_its_suffix(tmp_path):
    for name in "page", "page.html":
        (tmp_path / name).write_text(HTML)
        index(tmp_path / f"{name}.index", tmp_path / name)
    assert sentences_of(tmp_path / "page.index") == sentences_of(tmp_path / "page.html.index")


def test_a_missing_parser_and_a_huge_file_are_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pdfminer", None)
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 100)
    for name, message in ("a.pdf", r"a.pdf needs .*\[documents\]"), ("a.md", "a.md has over 100"):
        (tmp_path / name).write_text(MARKDOWN)
        with pytest.raises(ParadigmError, match=message):
            index(tmp_path / "index", tmp_path / name)

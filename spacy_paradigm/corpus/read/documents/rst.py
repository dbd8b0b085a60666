"""reStructuredText, with the directives and roles of Sphinx.

docutils reports those as unknown and quotes their source, which we then read. Registering them
instead would change docutils for the whole process.
"""

import re
import textwrap
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from ....errors import ParadigmError
from ....lang.tokens import Paragraph
from .sphinx import role_text

MAX_LINE_CHARS = 1_000_000
_SETTINGS = frontend.get_default_settings(Parser)
_SETTINGS.report_level = _SETTINGS.halt_level = utils.Reporter.SEVERE_LEVEL + 1
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = False
_SETTINGS.syntax_highlight = "none"
_SETTINGS.line_length_limit = MAX_LINE_CHARS

_PROSE = (nodes.paragraph, nodes.title, nodes.term, nodes.caption, nodes.rubric, nodes.line)
_NO_PROSE = (nodes.footnote_reference, nodes.citation_reference, nodes.math, nodes.image)
_DIRECTIVE = re.compile(r"\s*\.\. +(?:\w+:)?([\w-]+) ?::(.*)")
_CODE_DIRECTIVES = re.compile(
    r".*code.*|.*include|doctest|test\w+|toctree|index|productionlist|math|raw|highlight|graphviz"
    r"|digraph|uml|mermaid|ipython|plot|autosummary|parsed-literal|csv-table|meta|.*console.*"
)
# In these, prose may start on the directive's own line, or there after a version.
_TEXT_DIRECTIVES = re.compile(r"seealso|todo|impl-detail|(version\w+|deprecated.*)")
_VERSIONS = re.compile(r"^(\s+(\d\S*|next))+")
_ROLE = re.compile(r":[\w:.+-]+:`(.*)`", re.DOTALL)


def read_rst(text: str, name: str) -> Iterator[Paragraph]:
    if max(map(len, text.split("\n"))) > MAX_LINE_CHARS:
        raise ParadigmError(f"{name} has a line of over {MAX_LINE_CHARS:,} characters.")
    try:
        yield from _read(text, 0, {})
    except RecursionError:
        raise ParadigmError(f"{name} is nested too deeply to be read.") from None


def _read(text: str, lines_before: int, substitutions: dict[str, str]) -> Iterator[Paragraph]:
    document = utils.new_document("", _SETTINGS)
    Parser().parse(text, document)
    substitutions = substitutions | {
        key: _text(node, {}) for key, node in document.substitution_defs.items()
    }
    waiting: list[nodes.Node] = document.children[::-1]
    if waiting and not lines_before and isinstance(waiting[-1], nodes.field_list):
        waiting.pop()  # The file's metadata.
    line = 1
    while waiting:
        node = waiting.pop()
        if isinstance(node, nodes.system_message):
            for quoted in node.findall(nodes.literal_block):
                if body := _directive_body(quoted.astext()):
                    yield from _read(body, lines_before + node.get("line", line) - 1, substitutions)
        elif isinstance(node, _PROSE):
            # docutils gives a title the line of its underline.
            line = node.line - isinstance(node, nodes.title) if node.line else line
            if words := _text(node, substitutions).split():
                yield Paragraph(lines_before + max(line, 1), " ".join(words))
        elif isinstance(node, nodes.Element) and not isinstance(node, nodes.TextElement):
            waiting += reversed(node.children)


def _directive_body(source: str) -> str:
    """The prose in a directive, on the lines where it stood."""
    first, _, rest = source.partition("\n")
    found = _DIRECTIVE.match(first)
    if not found or _CODE_DIRECTIVES.fullmatch(found[1]):
        return ""
    if _TEXT_DIRECTIVES.fullmatch(found[1]):
        return f"{_VERSIONS.sub('', found[2]).strip()}\n{textwrap.dedent(rest)}"
    # Signatures and options last until the first empty line.
    head, _, body = source.partition("\n\n")
    return "\n" * (head.count("\n") + 2) + textwrap.dedent(body)


def _text(node: nodes.Node, substitutions: dict[str, str]) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.problematic):
        return _role_text(node.astext())
    if isinstance(node, nodes.substitution_reference):
        return substitutions.get(node["refname"], "")
    if isinstance(node, _NO_PROSE):
        return ""
    return "".join(_text(child, substitutions) for child in node.children)


def _role_text(source: str) -> str:
    role = _ROLE.fullmatch(source)
    return role_text(role[1]) if role else source.strip("`*|")

"""CommonMark, with the extensions of GitHub, MkDocs, MyST and Pandoc."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from ....lang.tokens import Paragraph
from .html import LINE, read_html
from .sphinx import role_text

_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable(["table", "strikethrough"])
    .use(admon_plugin)
    .use(deflist_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False)
    .use(footnote_plugin)
    .use(myst_role_plugin)
    .use(tasklists_plugin)
)
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+) *\n(?=\s*(#[^\n]*\n)*[\w\"-]+ ?[:=]).*?\n(\1|\.\.\.) *$", re.S | re.M
)
# Whole lines: the fences of containers, MyST's labels, and MDX's imports.
_DIRECTIVE_LINE = re.compile(r"^ *(:::.*|\([\w.-]+\)=|import .* from ['\"].*)$", re.MULTILINE)
# MyST fences its notes like code.
_NOTES = "note|tip|hint|warning|important|caution|seealso|admonition"
_MYST_NOTE = re.compile(rf"^(```+)\{{(?:{_NOTES})\}}(.*\n(?:(?!\1).*\n){{,100}})\1$", re.MULTILINE)
_TAB = re.compile(r'^( *)===(?= ")', re.MULTILINE)
_LIQUID_CODE = re.compile(r"^ *\{[%{<]+ */?(end)?highlight\b.*\} *$", re.MULTILINE)
_START_TAG, _END_TAG = re.compile(r"<(\w+)"), re.compile(r"</(\w+)")
# Template tags, attribute lists and GitHub's alerts.
_INLINE_MARKUP = re.compile(r"\{\{[^{}]*\}\}|\{[%#:.][^{}]*\}|\[![A-Z]+\]|\[TOC\]")


def read_markdown(text: str, name: str) -> Iterator[Paragraph]:
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _LIQUID_CODE.sub("```", _TAB.sub(r"\1!!! tab", _DIRECTIVE_LINE.sub("", text)))
    text = _MYST_NOTE.sub(r"\2", text)
    env: dict = {}
    tokens = _PARSER.parse(text, env)
    for token in tokens:
        _prepare(token)
    return read_html(_PARSER.renderer.render(tokens, _PARSER.options, env), name, converted=True)


def _prepare(token: Token) -> None:
    """Record the token's line, and take out the markup that the parser does not know."""
    if token.type == "html_block" and token.map:
        token.content = f'<hr {LINE}="{token.map[0] + 1}">{token.content}'
    elif token.nesting == 1 and token.map:
        token.attrSet(LINE, token.map[0] + 1)
    closed = set(_END_TAG.findall(token.content.lower()))
    for child in token.children or []:
        if child.type == "text":
            child.content = _INLINE_MARKUP.sub("", child.content)
        elif child.type == "html_inline" and (tag := _START_TAG.match(child.content.lower())):
            # A mention of <title> or <script> would swallow the rest of the file.
            if tag[1] not in closed and tag[1] not in ("br", "p", "li"):
                child.content = ""
        elif child.type == "myst_role":
            child.type, child.content = "text", role_text(child.content)

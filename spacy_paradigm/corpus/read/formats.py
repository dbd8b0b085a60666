"""Tell a corpus file's layout and language, and split its text into paragraphs."""

import html
import json
import re
from collections.abc import Iterator
from functools import cache

from spacy.util import get_lang_class

from ...errors import ForeignText, ParadigmError
from ...lang.normalize import clean
from ...lang.rules import RULES
from ...lang.tokens import Paragraph
from .columns import is_leipzig, refuse_columns
from .tagged.conllu import is_conllu
from .tagged.layout import is_vertical

TAGGED_FORMATS = ("conllu", "vertical", "docbin")
FORMATS = ("lines", "wrapped", "jsonl", "wiki", "leipzig", *TAGGED_FORMATS)
# The start of a file, from which its format is told.
SAMPLE_CHARS = 100_000
# The longest text that a tagger is given at once.
MAX_DOC_CHARS = 10_000
MAX_RECORD_CHARS = 50_000_000

_FINISHED = re.compile(r"[.!?…][\"'”“’»«)\]]*(\s|$)")
_OPEN_ENDS = (",", *(f" {word}" for rules in RULES.values() for word in rules.open_words))
_JSON_ARRAY = re.compile(r'\s*\[[\s\[]*(\{\s*"|"([^"\\\n]|\\.)*"\s*(,\s*["\d]|\]\s*(,|$)))')
_JSON_RECORD = re.compile(r'\s*\{\s*"')
_WIKI_FIELDS = {"id", "url", "title", "text"}
_MARKUP = re.compile(r"<(\?xml|!DOCTYPE|!--|[A-Za-z][\w:.-]*[\s>].*</)", re.DOTALL | re.IGNORECASE)
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!DOCTYPE\s+)?html[\s>]", re.IGNORECASE)
_BLOCK = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_SENTENCE_END = re.compile(r".*[^\W\d]{3}[.!?][\"”“»«)]? (?=[^a-zäöü])", re.DOTALL)
_RIVALS = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "ru", "sv")


def detect_format(sample: str, name: str, lang: str) -> str:
    """The format of a file that begins with `sample`."""
    lines = [line for line in whole_lines(sample)[:2000] if line.strip()]
    if not lines:
        return "lines"
    if _HTML.match(sample):
        return "html"
    # A comment or a code fence above the records does not make them prose.
    n_records = sum(bool(_JSON_RECORD.match(line)) for line in lines)
    if _JSON_RECORD.match(sample) or 3 * n_records >= len(lines):
        return "jsonl"
    if is_conllu(lines):
        return "conllu"
    if is_leipzig(list(map(clean, lines))):
        return "leipzig"
    if is_vertical(lines, lang):
        return "vertical"
    if lines[0].startswith("<doc id="):
        refuse_columns([line for line in lines if not line.startswith(("<doc ", "</"))], name)
        return "wiki"
    if _MARKUP.match(sample.lstrip()):
        raise ParadigmError(f"{name} is XML. Extract its text, or read it with --format html.")
    is_named_json = re.search(r"\.(nd)?jsonl?(\.\w+)?$", name)
    if _JSON_ARRAY.match(sample) or (is_named_json and sample.lstrip().startswith("[")):
        raise ParadigmError(f"{name} is one JSON array. Save it as JSON Lines, one record a line.")
    if is_named_json and sample.lstrip().startswith(("{", '"')):
        return "jsonl"
    refuse_columns(lines, name)
    return text_layout(sample)


def whole_lines(sample: str) -> list[str]:
    """The lines of a sample, less one that its end has cut."""
    lines = sample.split("\n")
    return lines[:-1] if len(sample) >= SAMPLE_CHARS and any(lines[:-1]) else lines


def text_layout(sample: str) -> str:
    """Whether line breaks end paragraphs ("lines") or fall within sentences ("wrapped")."""
    lines = [line.strip() for line in sample[:100_000].split("\n")]
    joints = [
        (line, after) for line, after in zip(lines, lines[1:], strict=False) if line and after
    ]
    # Headings and a table of contents say nothing about the running text.
    joints = [(line, after) for line, after in joints if line.count(" ") > 1 or after[0].islower()]
    if not joints or len(_FINISHED.findall(sample)) * 12 < len(joints):
        return "lines"
    width = sorted(len(line) for line, _ in joints)[len(joints) * 9 // 10]
    running = sum(
        not _FINISHED.search(line[-4:])
        and (after[0].islower() or len(line) > max(20, 0.7 * width) or line.endswith(_OPEN_ENDS))
        for line, after in joints
    )
    return "wrapped" if running >= 0.25 * len(joints) else "lines"


def split_paragraphs(
    text: str, format: str, first_line: int = 1, name: str = "", field: str = "text"
) -> Iterator[Paragraph]:
    if format == "jsonl":
        for number, line in enumerate(text.split("\n"), first_line):
            if line.strip():
                yield from paragraphs_of(_json_text(line, f"{name}, line {number}", field), number)
    elif format == "wrapped":
        text, number, done = clean(text.replace("\xad\n", "")), first_line, 0
        for block in _BLOCK.finditer(text):
            number += text.count("\n", done, block.start())
            done = block.start()
            yield Paragraph(number, block[0])
    else:
        # Most lines are clean, which is quick to tell of one line.
        for number, line in enumerate(map(clean, text.split("\n")), first_line):
            if format == "leipzig":
                line = line.split("\t", 1)[-1]
            elif format == "wiki":
                line = "" if line.startswith(("<doc id=", "</doc>")) else html.unescape(line)
            if line:
                yield Paragraph(number, line)


def paragraphs_of(text: str, line: int) -> Iterator[Paragraph]:
    """The paragraphs of one string, all credited to the same line."""
    layout = text_layout(text) if "\n" in text else "lines"
    return (Paragraph(line, paragraph.text) for paragraph in split_paragraphs(text, layout))


def last_break(text: str) -> int:
    """Where to cut text that has no paragraph break: after a sentence if possible."""
    sentence = _SENTENCE_END.match(text, max(0, len(text) - MAX_DOC_CHARS))
    return sentence.end() if sentence else text.rfind(" ") + 1 or len(text)


def _json_text(line: str, where: str, field: str) -> str:
    try:
        # Not srsly, which refuses a record that has NaN or a long number in any field.
        record = json.loads(line.lstrip("\ufeff"))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ParadigmError(
            f"{where}: not valid JSON ({error.args[0].partition(':')[0]})."
        ) from None
    if not isinstance(record, dict) or not isinstance(record.get(field, 0), str | None):
        raise ParadigmError(f"{where}: no text under '{field}'. Name the field with --text-field.")
    text = record[field] or ""
    # WikiExtractor escapes its text for HTML, even in JSON.
    return html.unescape(text) if record.keys() >= _WIKI_FIELDS else text


@cache
def _stop_words(lang: str) -> set[str]:
    return get_lang_class(lang).Defaults.stop_words


def check_language(words: list[str], lang: str, name: str) -> None:
    """Refuse text whose function words are clearly another language's."""
    words = [word.lower() for word in words[:5000] if word.isalpha()]

    def share(language: str) -> float:
        return sum(map(_stop_words(language).__contains__, words)) / len(words)

    if len(set(words)) < 12 or (own := share(lang)) > 0.25:
        return
    rival = max(_RIVALS, key=share)
    if share(rival) > 2 * own + 0.2:
        raise ForeignText(
            f"{name} looks like text in '{rival}', not '{lang}'. Set the language, or leave it out."
        )

"""Find corpus files and cut them into pieces of bounded size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import xxhash

from ...errors import ParadigmError
from ...util.files import open_text, plain_name, undecodable
from .documents import DOCUMENT_FORMATS, check_parser, document_format
from .formats import (
    FORMATS,
    MAX_RECORD_CHARS,
    SAMPLE_CHARS,
    check_language,
    detect_format,
    last_break,
    split_paragraphs,
    whole_lines,
)
from .tables import TABLE_FORMATS, read_column, table_format
from .tagged.layout import Layout, find_layout, words_of

# Resuming relies on the same file giving the same pieces, so this enters a source's hash.
PIECE_CHARS = 250_000
MAX_DOCUMENT_BYTES = 200_000_000
_SIGNATURES = {
    b"%PDF": "a PDF file",
    b"PK\x03\x04": "a Word, Office or ZIP file",
    b"\xd0\xcf\x11\xe0": "a Word or Office file",
    b"\x1f\x8b": "compressed, but not named .gz",
    b"\xfd7zXZ": "compressed, but not named .xz",
    b"{\\rtf": "an RTF file",
}
_LAST_BOUND = {
    "wrapped": re.compile(r".*\n[^\S\n]*\n", re.DOTALL),
    "conllu": re.compile(r".*\n[^\S\n]*\n", re.DOTALL),
    "vertical": re.compile(
        r".*\n(?:</(?:s|sent|sentence|satz)>|)\n|.*\n[.!?]\t[^\n]*\n", re.DOTALL
    ),
}


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str = "utf-8"
    text_field: str = "text"


@dataclass(frozen=True)
class Source:
    """`digest` is the hash of the content. Format 1 had `compressed_digest` in its place."""

    name: str
    digest: str = ""
    format: str = "strings"
    text_field: str = "text"
    path: Path | None = None
    encoding: str = "utf-8"
    compressed_digest: str = ""
    in_folder: bool = False
    layout: Layout | None = None


@dataclass(frozen=True)
class Piece:
    """Part of a source. `progress` is its share of the bytes on disk."""

    source: Source
    number: int
    first_line: int
    content: Any
    chars: int
    progress: int = 0


def open_source(path: Path, name: str, lang: str, options: ReadOptions) -> Source:
    """Check a file before any work is spent on it, and hash it."""
    known = *FORMATS, *DOCUMENT_FORMATS, *TABLE_FORMATS
    if options.format not in (None, *known):
        raise ParadigmError(f"Unknown format '{options.format}'. Choose from {', '.join(known)}.")
    format = options.format or ("docbin" if path.suffix == ".spacy" else document_format(path))
    format = format or table_format(path, name, options.text_field, options.encoding)
    layout = None
    if format in DOCUMENT_FORMATS:
        check_parser(format, name)
    elif format in TABLE_FORMATS:
        cells = read_column(path, name, format, options.text_field, options.encoding)
        check_language(" ".join(cell.text for cell in islice(cells, 200)).split(), lang, name)
    elif format != "docbin":
        with open_text(path, name, options.encoding) as (_, text):
            head = text.buffer.peek(512)  # type: ignore[attr-defined]
            if head[257:263] in (b"ustar\0", b"ustar ") or path.suffix in (".tgz", ".tbz2", ".txz"):
                raise ParadigmError(f"{name} is a tar archive. Unpack it, and index the folder.")
            for signature, kind in _SIGNATURES.items():
                if head.startswith(signature):
                    raise ParadigmError(f"{name} is {kind}. Save or extract it as plain text.")
            sample = text.read(SAMPLE_CHARS)
        if sample.count("\0") > len(sample) / 10:
            raise undecodable(name, options.encoding)
        format = format or detect_format(sample, name, lang)
        if format in ("conllu", "vertical"):
            lines = whole_lines(sample)
            layout = find_layout(lines, name, lang) if format == "vertical" else None
            sample = " ".join(words_of(lines, layout))
        elif format == "jsonl":
            records = sample[: sample.rfind("\n") + 1]
            paragraphs = split_paragraphs(records, format, 1, name, options.text_field)
            sample = " ".join(paragraph.text for paragraph in paragraphs)
        if format != "html":
            check_language(sample.split(), lang, name)
    settings = f"{format} {options.encoding} {options.text_field} {PIECE_CHARS}"
    with open_text(path, name, options.encoding) as (raw, text):
        digest = _hash(settings, text.buffer)  # type: ignore[attr-defined]
        raw.seek(0)
        compressed = _hash(settings, raw) if plain_name(path) != path.name else ""
    return Source(
        name,
        digest,
        str(format),
        options.text_field,
        path,
        options.encoding,
        compressed,
        layout=layout,
    )


def _hash(settings: str, file: IO[bytes]) -> str:
    digest = xxhash.xxh3_128(settings.encode())
    while block := file.read(1 << 20):
        digest.update(block)
    return digest.hexdigest()


def read_pieces(source: Source) -> Iterator[Piece]:
    assert source.path is not None
    if source.format == "docbin":
        size = source.path.stat().st_size
        yield Piece(source, 0, 1, source.path.resolve(), 2 * size, size)
        return
    if source.format in DOCUMENT_FORMATS:
        yield _document_piece(source, source.path)
        return
    if source.format in TABLE_FORMATS:
        yield from _table_pieces(source, source.path)
        return
    number, line, done, rest = 0, 1, 0, ""
    with open_text(source.path, source.name, source.encoding) as (raw, file):
        while text := rest + (block := file.read(max(PIECE_CHARS, len(rest)))):
            cut = _last_bound(text, source.format) if len(block) >= PIECE_CHARS else len(text)
            if not cut and len(text) > MAX_RECORD_CHARS:
                raise ParadigmError(
                    f"{source.name}, line {line}: a record of over {MAX_RECORD_CHARS:,} characters."
                )
            text, rest = text[:cut], text[cut:]
            if text:
                yield Piece(source, number, line, text, len(text), raw.tell() - done)
                number, line, done = number + 1, line + text.count("\n"), raw.tell()


def _document_piece(source: Source, path: Path) -> Piece:
    """The bytes of a document, for a worker to parse."""
    with open_text(path, source.name, source.encoding) as (raw, text):
        data = text.buffer.read(MAX_DOCUMENT_BYTES + 1)  # type: ignore[attr-defined]
        if len(data) > MAX_DOCUMENT_BYTES:
            raise ParadigmError(f"{source.name} has over {MAX_DOCUMENT_BYTES:,} bytes. Split it.")
        return Piece(source, 0, 1, data, len(data), raw.tell())


def _table_pieces(source: Source, path: Path) -> Iterator[Piece]:
    cells, chars, number, left = [], 0, 0, path.stat().st_size
    for cell in read_column(path, source.name, source.format, source.text_field, source.encoding):
        cells.append(cell)
        chars += len(cell.text) + 1
        if chars >= PIECE_CHARS:
            yield Piece(source, number, cells[0].line, cells, chars, min(chars, left))
            cells, chars, number, left = [], 0, number + 1, max(0, left - chars)
    if cells:
        yield Piece(source, number, cells[0].line, cells, chars, left)


def _last_bound(text: str, format: str) -> int:
    if format in _LAST_BOUND and (bound := _LAST_BOUND[format].match(text)):
        return bound.end()
    if format == "wrapped":
        return last_break(text.replace("\n", " "))
    return text.rfind("\n") + 1 or (0 if format == "jsonl" else last_break(text))

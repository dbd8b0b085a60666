"""Find corpus files and cut them into pieces of bounded size."""

import glob
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from ...errors import ParadigmError
from ...util.files import open_text, undecodable
from .formats import FORMATS, check_language, detect_format, last_break, split_paragraphs

# Resuming relies on the same file giving the same pieces, so this enters a source's hash.
PIECE_CHARS = 250_000
MAX_RECORD_CHARS = 50_000_000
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
    "vertical": re.compile(r".*\n(?:</s>|)\n|.*\n[.!?]\t[^\n]*\n", re.DOTALL),
}


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str = "utf-8"
    text_field: str = "text"


@dataclass(frozen=True)
class Source:
    name: str
    digest: str = ""
    format: str = "strings"
    text_field: str = "text"
    path: Path | None = None
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Piece:
    """Part of a source. `progress` is its share of the bytes on disk."""

    source: Source
    number: int
    first_line: int
    content: Any
    chars: int
    progress: int = 0


def list_files(paths: Iterable[Path], skip: Path) -> list[Path]:
    """The files given and those in the folders given, less hidden ones and the folder `skip`."""
    files = []
    for path in paths:
        if path.is_dir():
            # Unlike Path.rglob, this follows linked folders and leaves out hidden files.
            found = (path / name for name in sorted(glob.glob("**", root_dir=path, recursive=True)))  # noqa: PTH207
            files += [
                file
                for file in found
                if file.is_file()
                and not file.resolve().is_relative_to(skip.resolve())
                and file.name not in ("Thumbs.db", "desktop.ini")
            ]
        elif path.exists():
            files.append(path)
        else:
            raise ParadigmError(f"{path} does not exist.")
    if not files:
        raise ParadigmError("There are no files to index in the given folders.")
    return files


def open_source(path: Path, name: str, lang: str, options: ReadOptions) -> Source:
    """Check a file before any work is spent on it, and hash it."""
    if options.format not in (None, *FORMATS):
        raise ParadigmError(f"Unknown format '{options.format}'. Choose from {', '.join(FORMATS)}.")
    format = options.format or ("docbin" if path.suffix == ".spacy" else None)
    if format != "docbin":
        with open_text(path, name, options.encoding) as (_, text):
            head = text.buffer.peek(8)  # type: ignore[attr-defined]
            for signature, kind in _SIGNATURES.items():
                if head.startswith(signature):
                    raise ParadigmError(f"{name} is {kind}. Save or extract it as plain text.")
            sample = text.read(100_000)
        if sample.count("\0") > len(sample) / 10:
            raise undecodable(name, options.encoding)
        format = format or detect_format(sample, name, lang)
        if format in ("conllu", "vertical"):
            rows = [line.split("\t") for line in sample.split("\n") if "\t" in line]
            sample = " ".join(row[format == "conllu"] for row in rows)
        elif format == "jsonl":
            records = sample[: sample.rfind("\n") + 1]
            paragraphs = split_paragraphs(records, format, 1, name, options.text_field)
            sample = " ".join(paragraph.text for paragraph in paragraphs)
        check_language(sample.split(), lang, name)
    digest = xxhash.xxh3_128(
        f"{format} {options.encoding} {options.text_field} {PIECE_CHARS}".encode()
    )
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return Source(name, digest.hexdigest(), str(format), options.text_field, path, options.encoding)


def read_pieces(source: Source) -> Iterator[Piece]:
    assert source.path is not None
    if source.format == "docbin":
        size = source.path.stat().st_size
        yield Piece(source, 0, 1, source.path.resolve(), 2 * size, size)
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


def _last_bound(text: str, format: str) -> int:
    if format in _LAST_BOUND and (bound := _LAST_BOUND[format].match(text)):
        return bound.end()
    if format == "wrapped":
        return last_break(text.replace("\n", " "))
    return text.rfind("\n") + 1 or (0 if format == "jsonl" else last_break(text))

"""Open text files, plain or compressed."""

import codecs
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from smart_open.compression import compression_wrapper, get_supported_extensions

from ..errors import ParadigmError


@contextmanager
def open_text(path: Path, name: object, encoding: str) -> Iterator[tuple[IO[bytes], IO[str]]]:
    """The file on disk, and its text. "-" is standard input."""
    codec = _codec(encoding)
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as raw:
            yield raw, io.TextIOWrapper(compression_wrapper(raw, "rb", filename=path.name), codec)
    except UnicodeError:
        raise undecodable(name, encoding) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ParadigmError(f"{name} cannot be read: {error}") from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    with open_text(path, path, encoding) as (_, file):
        text = file.read()
    if "\0" in text:
        raise undecodable(path, encoding)
    return text


def decode(data: bytes, name: object, encoding: str) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), _codec(encoding)).read()
    except UnicodeError:
        raise undecodable(name, encoding) from None
    if text.count("\0") > len(text) / 10:
        raise undecodable(name, encoding)
    return text


def plain_name(path: Path) -> str:
    """The file's name before it was compressed."""
    return path.stem if path.suffix.lower() in get_supported_extensions() else path.name


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise ParadigmError(f"--encoding: Python knows no text encoding '{encoding}'.") from None


def undecodable(name: object, encoding: str) -> ParadigmError:
    return ParadigmError(
        f"{name} is not {encoding} text. Name its encoding with --encoding (encoding= in Python): "
        "Excel saves CSV as cp1252, and Unicode Text as utf-16."
    )

"""Open all that a run names: files, folders and standard input."""

import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import ForeignText, ParadigmError
from ...util.files import plain_name
from .documents import document_format
from .folders import kind_without_prose, list_files
from .formats import split_paragraphs
from .sources import ReadOptions, Source, open_source, read_pieces

# Files of these kinds are surely meant, so a fault in one stops the run even within a folder.
_CORPUS_SUFFIXES = (".txt", ".jsonl", ".conllu", ".conll", ".vert", ".vrt", ".spacy")


@dataclass
class Inputs:
    """`skipped` counts files without prose by kind. `refused` says why others cannot be read."""

    sources: list[Source] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    refused: dict[str, ParadigmError] = field(default_factory=dict)


def open_inputs(
    paths: Sequence[str | Path], output: Path, spool: Path, lang: str, options: ReadOptions
) -> Inputs:
    inputs = Inputs()
    for path in map(Path, paths):
        if str(path) == "-" or path.is_fifo() or path.is_char_device():
            copy = spool / str(len(inputs.sources))
            inputs.sources.append(_open_stream(path, copy, lang, options))
        elif path.is_dir():
            _add_folder(inputs, path.resolve(), output, lang, options)
        else:
            (file,) = list_files([path], output)
            if not options.format and (kind := kind_without_prose(file)):
                raise ParadigmError(
                    f"By its name, {file} is one of the {kind}. If it is text, give its --format."
                )
            inputs.sources.append(open_source(file, str(file.resolve()), lang, options))
    if not inputs.sources:
        raise ParadigmError("Name at least one file or folder to index.")
    return inputs


def _open_stream(path: Path, copy: Path, lang: str, options: ReadOptions) -> Source:
    # A stream is read twice, for its hash and for its text.
    stream = sys.stdin.buffer if str(path) == "-" else path.open("rb")
    with copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    source = open_source(copy, "standard input", lang, options)
    return replace(source, name=f"standard input {source.digest[:8]}")


def _check_first_record(source: Source) -> None:
    """A site's data files are JSON too, often on one line that is longer than the sample."""
    if source.format == "jsonl":
        text = next(read_pieces(source)).content
        next(split_paragraphs(text, source.format, 1, source.name, source.text_field), None)


def _add_folder(
    inputs: Inputs, folder: Path, output: Path, lang: str, options: ReadOptions
) -> None:
    sources, errors = [], {}
    for file in list_files([folder], output, inputs.skipped):
        try:
            source = open_source(file, str(file), lang, options)
            _check_first_record(source)
            sources.append(replace(source, in_folder=True))
        except ParadigmError as error:
            is_meant = plain_name(file).lower().endswith(_CORPUS_SUFFIXES) or document_format(file)
            if is_meant and not isinstance(error, ForeignText):
                raise
            errors[str(file)] = error
    if not sources:
        raise next(iter(errors.values()))
    inputs.sources += sources
    inputs.folders.append(folder)
    inputs.refused |= errors

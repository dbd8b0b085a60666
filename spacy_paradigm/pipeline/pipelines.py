"""Make, load and save the whole pipelines that the commands work with."""

import shutil
from pathlib import Path
from typing import Any

import spacy
import xxhash
from spacy.language import Language

from ..corpus.index import Index
from ..corpus.tag.model import DEFAULT_MODELS
from ..errors import ParadigmError
from ..util.installed import is_installed
from ..util.storage import replacing_folder
from .component import EXTENSION, STATE_FILE, ParadigmRelations

# `train` leaves the checksum of its work in this file, and replaces only what still matches it.
RECEIPT = ".written-by-train"


def read_config(path: Path | None) -> dict[str, Any]:
    """The component's settings in a config file."""
    if path is None:
        return {}
    if not path.is_file():
        raise ParadigmError(f"The config {path} does not exist.")
    components = spacy.util.load_config(path, interpolate=True).get("components", {})
    for block in components.values():
        if block.get("factory") == EXTENSION:
            return {key: value for key, value in block.items() if key != "factory"}
    raise ParadigmError(f"{path} has no component with the factory '{EXTENSION}'.")


def new_pipeline(
    index: Path | None, lang: str | None, config: Path | None
) -> tuple[Language, ParadigmRelations]:
    """The pipeline that tagged the index, or else the language's usual one, with the component."""
    if index is None and lang is None:
        raise ParadigmError("Name a corpus with --index, or train without one with --lang.")
    opened = Index.open(index, verify=False) if index else Index(str(lang))
    lang = lang or opened.lang
    names = [opened.tagger, DEFAULT_MODELS.get(lang, "")]
    name = next((name for name in names if name and is_installed(name)), None)
    nlp = spacy.load(name, exclude=[EXTENSION]) if name else _blank(lang)
    relations = _add_component(nlp, read_config(config))
    if index:
        relations.attach(index)
    return nlp, relations


def load_relations(
    pipeline: Path | None, lang: str | None, index: Path | None
) -> ParadigmRelations:
    """The component of a saved pipeline, or the starter model, without loading any tagger."""
    if pipeline is None:
        if lang is None and index is None:
            raise ParadigmError("Name a model: --pipeline DIR, or --lang en|de for the starter.")
        relations = _add_component(_blank(lang or Index.open(index or "", verify=False).lang), {})
    else:
        folder = pipeline
        if not pipeline.exists() and spacy.util.is_package(str(pipeline)):
            package = spacy.util.get_package_path(str(pipeline))
            folder = next(package.glob("*/config.cfg"), package / "config.cfg").parent
        states = sorted(folder.glob(f"*/{STATE_FILE}"))
        if not (folder / "config.cfg").is_file() or not states:
            raise ParadigmError(f"{pipeline} is not a saved pipeline with '{EXTENSION}'.")
        config = read_config(folder / "config.cfg")
        saved_lang = spacy.util.load_config(folder / "config.cfg")["nlp"]["lang"]
        if lang not in (None, saved_lang):
            raise ParadigmError(f"{pipeline} is for '{saved_lang}', not '{lang}'.")
        relations = _add_component(_blank(saved_lang), config)
        relations.from_disk(states[0].parent)
    if index is not None:
        relations.attach(index)
    return relations


def check_output(output: Path) -> None:
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        receipt = output / RECEIPT
        if not receipt.is_file() or receipt.read_text() != _checksum(output):
            raise ParadigmError(
                f"{output} was not written by train, or has been changed since. Choose another."
            )


def save_pipeline(nlp: Language, output: Path) -> None:
    """Replace an earlier pipeline in one step, keeping the files that the user put beside it."""
    check_output(output)
    with replacing_folder(output) as folder:
        nlp.to_disk(folder)
        (folder / RECEIPT).write_text(_checksum(folder))
        if (output / RECEIPT).exists():
            earlier = spacy.util.load_meta(output / "meta.json")["components"]
            for path in output.iterdir():
                if path.name not in earlier and not (folder / path.name).exists():
                    (shutil.copytree if path.is_dir() else shutil.copy2)(path, folder / path.name)  # type: ignore[operator]


def _checksum(folder: Path) -> str:
    checksum = xxhash.xxh3_64()
    for pattern in "meta.json", "config.cfg", f"*/{STATE_FILE}", "*/index/manifest.json":
        for path in sorted(folder.glob(pattern)):
            checksum.update(path.read_bytes())
    return checksum.hexdigest()


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError:
        raise ParadigmError(f"spaCy has no language '{lang}'.") from None


def _add_component(nlp: Language, config: dict[str, Any]) -> ParadigmRelations:
    relations = nlp.add_pipe(EXTENSION, config=config)
    assert isinstance(relations, ParadigmRelations)
    return relations

"""Find spaCy pipelines by name or path."""

from pathlib import Path
from typing import Any

import spacy

from ..errors import ParadigmError


def check_installed(name: str) -> None:
    if not is_installed(name):
        raise ParadigmError(
            f"The spaCy pipeline '{name}' is not installed. Run: python -m spacy download {name}"
        )


def is_installed(name: str) -> bool:
    return spacy.util.is_package(name) or (Path(name) / "config.cfg").exists()


def read_meta(name: str) -> dict[str, Any]:
    check_installed(name)
    folder = spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)
    return spacy.util.get_model_meta(folder)

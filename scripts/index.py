"""Bring each language's index up to date with its text."""

from dataclasses import asdict
from pathlib import Path

from spacy_paradigm.cli.index import build
from spacy_paradigm.corpus.index.manifest import Manifest
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.util.storage import write_json

from .inputs import INDEXES, read_inputs, run


def main() -> None:
    manifests = {}
    for inputs in read_inputs():
        if inputs.text != inputs.index:
            build(
                [Path(inputs.text)],
                Path(inputs.index),
                pack=installed_pack(inputs.lang),
                fast=inputs.fast,
                prune=True,
            )
        manifests[inputs.index] = asdict(Manifest.read(Path(inputs.index)))
    write_json(INDEXES, manifests)


if __name__ == "__main__":
    run(main)

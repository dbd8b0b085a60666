"""Package each trained pipeline without its corpus."""

from pathlib import Path

import spacy
from spacy.cli import package

from spacy_paradigm.pipeline.extensions import EXTENSION
from spacy_paradigm.util.scratch import Scratch

from .inputs import TRAINING, read_inputs, run


def main() -> None:
    output = Path("packages")
    output.mkdir(exist_ok=True)
    for inputs in read_inputs():
        nlp = spacy.load(TRAINING / inputs.lang)
        nlp.get_pipe(EXTENSION).drop_index()  # type: ignore[attr-defined]
        with Scratch() as folder:
            nlp.to_disk(folder)
            package(
                folder,
                output,
                name="paradigm",
                version="0.1.0",
                create_sdist=False,
                create_wheel=True,
                force=True,
            )


if __name__ == "__main__":
    run(main)

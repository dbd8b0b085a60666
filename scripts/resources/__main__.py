"""Rebuild all shipped data, in the order in which each part needs the last."""

import shutil
from pathlib import Path

from spacy_paradigm.lang.pack import DATA
from spacy_paradigm.util.storage import replacing_folder

from ..inputs import read_inputs, run
from . import lexicon, starter, vectors, weights, words


def main() -> None:
    for inputs in read_inputs():
        lang, index = inputs.lang, Path(inputs.index)
        # The parts fit only each other, so they replace the old pack together or not at all.
        with replacing_folder(DATA / lang) as folder:
            if (DATA / lang).exists():
                shutil.copytree(DATA / lang, folder, dirs_exist_ok=True)
            lexicon.main(lang, folder=folder)
            words.main(lang, [Path(inputs.text)], folder=folder)
            vectors.main(lang, index, folder=folder)
            weights.main(lang, index, folder=folder)
            starter.main(lang, index, folder=folder)


if __name__ == "__main__":
    run(main)

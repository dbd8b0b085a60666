"""Rebuild all shipped data, in the order in which each part needs the last."""

import shutil
from pathlib import Path

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.errors import require
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.terms.extraction import general_frequencies
from spacy_paradigm.util.storage import replacing_folder, write_state

from ..inputs import read_inputs, run, unquoted
from . import calibration, forms, lexicon, starter, vectors, weights, words

# A term that general text has less often counts as absent from it.
MIN_GENERAL_COUNT = 6
WORK = Path("training/encoder")


def optional(path: str) -> Path | None:
    return None if unquoted(path) == "none" else Path(unquoted(path))


def main(dictionaries: str = "none", drafts: str = "none", sentences: str = "none") -> None:
    """`drafts` holds the indexes in which the calibration's candidates were found.

    `sentences` has a folder for each language, of the texts that the reader's labels belong to.
    """
    for inputs in read_inputs():
        lang, index = inputs.lang, Path(inputs.index)
        # The parts fit only each other, so they replace the old pack together or not at all.
        with replacing_folder(DATA / lang) as folder:
            if (DATA / lang).exists():
                shutil.copytree(DATA / lang, folder, dirs_exist_ok=True)
            lexicon.main(lang, folder=folder)
            words.main(lang, [Path(inputs.text)], folder=folder)
            write_state(folder / "forms.bin", forms.build_forms(Pack.in_folder(lang, folder)))
            pack = Pack.in_folder(lang, folder)
            counts = general_frequencies(Index.open(index), pack, MIN_GENERAL_COUNT)
            write_state(folder / "general.bin", counts)
            vectors.main(lang, index, folder=folder)
            weights.main(lang, index, folder=folder)
            encoder = require("scripts.encoder.__main__", "resources")
            encoder.main(
                lang, WORK / lang, [index], dictionaries=optional(dictionaries), folder=folder
            )
            starter.main(lang, [index], folder=folder)
            if texts := optional(sentences):
                require("scripts.reader.__main__", "resources").main(lang, [texts / lang], folder)
    if indexes := optional(drafts):
        calibration.main(indexes)


if __name__ == "__main__":
    run(main)

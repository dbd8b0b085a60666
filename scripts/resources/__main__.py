"""Rebuild all shipped data, in the order in which each part needs the last."""

from pathlib import Path

from spacy_paradigm.lang.pack import installed_pack

from ..inputs import read_inputs, run
from . import lexicon, starter, vectors, weights, words


def main() -> None:
    for inputs in read_inputs():
        lang, index = inputs.lang, Path(inputs.index)
        lexicon.main(lang)
        words.main(lang, [Path(inputs.text)])
        installed_pack.cache_clear()
        vectors.main(lang, index)
        weights.main(lang, index)
        starter.main(lang, index)


if __name__ == "__main__":
    run(main)

"""Train a language's term encoder, and write it into its pack."""

from pathlib import Path

import numpy as np
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.normalize import word_keys
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.pairs.pair import unordered_keys
from spacy_paradigm.terms.typed import split_words
from spacy_paradigm.util.hashset import HashSet
from spacy_paradigm.util.storage import write_state

from .checkpoint import Checkpoint
from .examples import Examples
from .export import encoder_state
from .prepare import prepare
from .training import train

ORIGINS = {
    "en": ["conceptnet", "fallows", "model-labelled", "wiktionary", "wordnet"],
    "de": ["model-labelled", "openthesaurus", "wiktionary", "wordnet"],
}


def write_encoder(pack: Pack, work: Path, folder: Path) -> None:
    examples = Examples.read(work / "examples.npz")
    words = {word for text in examples.texts for word in split_words(text)}
    taught = unordered_keys(np.array(examples.texts, object)[examples.labelled])
    state = encoder_state(Checkpoint.read(work / "trained-student.pt"))
    state |= {"origins": ORIGINS[pack.lang], "taught": HashSet.of(taught).gaps}
    state["vocabulary"] = HashSet.of(word_keys(pack.forms.fold_all(list(words)))).gaps
    write_state(folder / "encoder.bin", state)


def main(
    lang: str,
    index: Path,
    work: Path,
    minutes: float = 12,
    dictionaries: Path | None = None,
    folder: Path | None = None,
) -> None:
    """`work` keeps each stage's result, and `minutes` is the time for all training."""
    folder = folder or DATA / lang
    pack = Pack.in_folder(lang, folder)
    if not (work / "trained-student.pt").exists():
        prepare(pack, Index.open(index), dictionaries, work)
        train(work, minutes)
    write_encoder(pack, work, folder)


if __name__ == "__main__":
    typer.run(main)

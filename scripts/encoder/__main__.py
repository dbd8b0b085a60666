"""Train a language's term encoder and term network, and write them into its pack."""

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
from .learner import DEVICE
from .prepare import write_examples, write_starting_weights
from .term_network import train_term_network
from .training import train

ORIGINS = {
    "en": ["conceptnet", "fallows", "model-labelled", "wiktionary", "wordnet"],
    "de": ["model-labelled", "openthesaurus", "wiktionary", "wordnet"],
}
GPU_MINUTES = 12
NETWORK_PAIRS = 4_000_000


def write_parts(pack: Pack, work: Path, folder: Path, network_pairs: int = NETWORK_PAIRS) -> None:
    """The term network, and the encoder if one was trained."""
    examples, origins = Examples.read(work / "examples.npz"), {"origins": ORIGINS[pack.lang]}
    network = train_term_network(pack, examples, network_pairs)
    write_state(folder / "term_network.bin", network | origins)
    if (trained := work / "trained-student.pt").exists():
        words = list({word for text in examples.texts for word in split_words(text)})
        taught = unordered_keys(np.array(examples.texts, object)[examples.labelled])
        state = encoder_state(Checkpoint.read(trained)) | origins
        state["taught"] = HashSet.of(taught).gaps
        state["vocabulary"] = HashSet.of(word_keys(pack.forms.fold_all(words))).gaps
        write_state(folder / "encoder.bin", state)


def main(
    lang: str,
    work: Path,
    indexes: list[Path],
    minutes: float | None = None,
    dictionaries: Path | None = None,
    folder: Path | None = None,
) -> None:
    """`work` keeps each stage's result. `minutes` is the time for all the encoder's training."""
    folder = folder or DATA / lang
    pack = Pack.in_folder(lang, folder)
    write_examples(pack, [Index.open(index) for index in indexes], dictionaries, work)
    if not (work / "trained-student.pt").exists():
        if minutes is None and DEVICE == "cpu":
            # In the same time, a CPU would replace a good encoder by a useless one.
            print(f"{lang}: there is no GPU, so the pack keeps its encoder.")
        else:
            write_starting_weights(lang, work)
            train(work, minutes or GPU_MINUTES)
    write_parts(pack, work, folder)


if __name__ == "__main__":
    typer.run(main)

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
from .prepare import prepare
from .term_network import train_term_network
from .training import train

ORIGINS = {
    "en": ["conceptnet", "fallows", "model-labelled", "wiktionary", "wordnet"],
    "de": ["model-labelled", "openthesaurus", "wiktionary", "wordnet"],
}
MINUTES = 12
NETWORK_PAIRS = 4_000_000


def write_parts(pack: Pack, work: Path, folder: Path, network_pairs: int = NETWORK_PAIRS) -> None:
    examples, origins = Examples.read(work / "examples.npz"), {"origins": ORIGINS[pack.lang]}
    words = list({word for text in examples.texts for word in split_words(text)})
    taught = unordered_keys(np.array(examples.texts, object)[examples.labelled])
    state = encoder_state(Checkpoint.read(work / "trained-student.pt")) | origins
    state["taught"] = HashSet.of(taught).gaps
    state["vocabulary"] = HashSet.of(word_keys(pack.forms.fold_all(words))).gaps
    write_state(folder / "encoder.bin", state)
    network = train_term_network(pack, examples, network_pairs)
    write_state(folder / "term_network.bin", network | origins)


def main(
    lang: str,
    work: Path,
    indexes: list[Path],
    minutes: float = MINUTES,
    dictionaries: Path | None = None,
    folder: Path | None = None,
) -> None:
    """`work` keeps each stage's result. `minutes` is the time for all training, meant for a GPU."""
    folder = folder or DATA / lang
    pack = Pack.in_folder(lang, folder)
    if not (work / "trained-student.pt").exists():
        prepare(pack, [Index.open(index) for index in indexes], dictionaries, work)
        train(work, minutes)
    write_parts(pack, work, folder)


if __name__ == "__main__":
    typer.run(main)

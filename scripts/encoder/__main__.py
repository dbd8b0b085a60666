"""Train a language's term encoder and term network, and write them into its pack."""

from pathlib import Path

import numpy as np
import torch
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.normalize import word_keys
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.pairs.pair import unordered_keys
from spacy_paradigm.terms.typed import split_words
from spacy_paradigm.util.hashset import HashSet
from spacy_paradigm.util.storage import State, write_state

from .examples import Examples
from .export import encoder_state
from .network import Checkpoint
from .prepare import gather
from .pretrained import MODELS, convert
from .term_network import train_term_network
from .training import Reader, train_pairs, train_vectors

ORIGINS = {
    "en": ["conceptnet", "fallows", "model-labelled", "wiktionary", "wordnet"],
    "de": ["model-labelled", "openthesaurus", "wiktionary", "wordnet"],
}
PAIRS, SYNONYMS, NETWORK_PAIRS = 420_000, 20_000, 2_304_000


def train_encoder(checkpoint: Checkpoint, examples: Examples, pack: Pack, pairs: int) -> State:
    torch.manual_seed(0)
    read = Reader(checkpoint)
    train_pairs(checkpoint, examples, read, pairs)
    train_vectors(checkpoint, examples, read, min(pairs, SYNONYMS))
    words = list({word for text in examples.texts for word in split_words(text)})
    taught = unordered_keys(np.array(examples.texts, object)[examples.labelled])
    return encoder_state(checkpoint) | {
        "origins": ORIGINS[pack.lang],
        "taught": HashSet.of(taught).gaps,
        "vocabulary": HashSet.of(word_keys(pack.forms.fold_all(words))).gaps,
    }


def main(
    lang: str,
    index: Path,
    dictionaries: Path | None = None,
    pairs: int = PAIRS,
    folder: Path | None = None,
) -> None:
    """`pairs` is how many the encoder is trained on: about 350 a second on one core."""
    folder = folder or DATA / lang
    pack = Pack.in_folder(lang, folder)
    examples = gather(pack, Index.open(index), dictionaries)
    checkpoint = convert(*MODELS[lang], examples.texts + examples.variants)
    write_state(folder / "encoder.bin", train_encoder(checkpoint, examples, pack, pairs))
    network = train_term_network(pack, examples, NETWORK_PAIRS * pairs // PAIRS)
    write_state(folder / "term_network.bin", network | {"origins": ORIGINS[lang]})


if __name__ == "__main__":
    typer.run(main)

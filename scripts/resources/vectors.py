"""Join and compress an lg pipeline's vectors and a sentence encoder's, for dictionary forms."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import typer
from sklearn.decomposition import PCA
from spacy.vocab import Vocab

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.errors import require
from spacy_paradigm.lang.normalize import OTHER
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.lang.tags import CODES, WORD_CLASS
from spacy_paradigm.lang.vectors import Vectors, unit
from spacy_paradigm.util.arrays import Array
from spacy_paradigm.util.storage import write_state

from ..downloads import LARGE_MODELS, fetch_package
from .lexicon import read_lists

# Words, and the dimensions kept of the pipeline's vectors and of the encoder's.
SIZES = {"en": (88_000, 232, 160), "de": (100_000, 224, 112)}
ENCODERS = {
    "en": "sentence-transformers/all-mpnet-base-v2",
    "de": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
ENCODER_SHARE = {"en": 0.45, "de": 0.4}
AFFIXES = {
    "en": {
        "prefixes": "un in non dis mis re de over under out anti",
        "suffixes": "ness less ful ly er ish able ment ing ed ive ity ation al ic y",
        "endings": ",e,y",
    },
    "de": {
        "prefixes": "un nicht ver be ent er zer miss an auf aus ab bei ein mit nach vor weg zu um",
        "suffixes": "heit keit igkeit ung er in lich ig isch bar los haft d t e chen ieren",
        "endings": ",e,en,n",
    },
}
# Names are frequent in a corpus, but seldom asked about.
NAME_WEIGHT = 0.05
_WORD = re.compile(r"[^\W\d_]{2,}(-[^\W\d_]+)?")


def encode(words: list[str], name: str) -> Array:
    """Each word on its own through a sentence encoder."""
    torch, transformers = require("torch", "transformer"), require("transformers", "transformer")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name, dtype=torch.bfloat16)
    table = np.zeros((len(words), model.config.hidden_size), np.float32)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    with torch.no_grad():
        for rows in np.array_split(order, len(words) // 256):
            batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
            states = model(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
            table[rows] = states.sum(dim=1).numpy()
    return table


def reduce(table: Array, width: int, whitening: float) -> Array:
    """Principal components, each divided by a power of its spread."""
    pca = PCA(width, svd_solver="covariance_eigh")
    return unit(pca.fit_transform(unit(table)) / pca.singular_values_**whitening)


def main(lang: str, index: Path, folder: Path | None = None) -> None:
    folder = folder or DATA / lang
    vocab = Vocab().from_disk(
        next(fetch_package(LARGE_MODELS[lang]).glob("site-packages/*/*/vocab"))
    )
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    table = Pack.in_folder(lang, folder).words
    assert table is not None
    classes: dict[str, Counter[int]] = defaultdict(Counter)
    for segment in Index.open(index).segments:
        types = segment.types
        counts = segment.type_counts * np.where(types.pos == CODES["PROPN"], NAME_WEIGHT, 1)
        columns = types.lemmas.tolist(), WORD_CLASS[types.pos].tolist(), counts.tolist()
        for lemma, word_class, count in zip(*columns, strict=True):
            # English has one spelling a word, but German tells arm from Arm.
            lower = not lemma.isupper() and lemma.lower() in rows and (lang == "en" or word_class)
            classes[lemma.lower() if lower else lemma][word_class] += count

    def is_inflected(word: str) -> bool:
        readings = [reading for reading in table.readings(word) if reading[0] == word]
        total = sum(frequency for *_, frequency in readings)
        own = sum(frequency for _, lemma, _, frequency in readings if lemma.lower() == word.lower())
        if total:
            return own < 0.02 * total and own < 20
        guessed = any(lemma != word and lemma in rows for _, lemma, _, _ in readings)
        return guessed and classes[word].total() < 1

    def is_wanted(word: str) -> bool:
        if word in classes and classes[word].total() >= 3:
            return True
        other_case = word.swapcase()[0] + word[1:]
        recased = other_case in classes and classes[other_case].total() >= 3
        return not recased and (word.islower() or (lang == "de" and word.istitle()))

    listed = {word for line in read_lists(lang) for word in line.left + line.right}
    words = [
        word
        for word in rows
        if _WORD.fullmatch(word) and (word in listed or is_wanted(word) and not is_inflected(word))
    ]
    # The corpus's frequency and the pipeline's own order each get a say.
    by_corpus = sorted(words, key=lambda word: -classes[word].total())
    places = {word: place for place, word in enumerate(by_corpus)}
    by_pipeline = {word: place for place, word in enumerate(sorted(words, key=rows.__getitem__))}
    words.sort(key=lambda word: places[word] + 0.3 * by_pipeline[word])
    kept = set(sorted(words, key=lambda word: word not in listed)[: SIZES[lang][0]])
    words = [word for word in words if word in kept]
    bits = [
        sum(
            1 << c
            for c, n in classes[word].items()
            if c != OTHER and n >= 0.1 * classes[word].total()
        )
        for word in words
    ]
    data = np.asarray(vocab.vectors.data)[[rows[word] for word in words]]
    _, split, width = SIZES[lang]
    parts = reduce(data, split, 0.25), reduce(encode(words, ENCODERS[lang]), width, 0.5)
    joined = np.hstack(
        [parts[0] * (1 - ENCODER_SHARE[lang]) ** 0.5, parts[1] * ENCODER_SHARE[lang] ** 0.5]
    )
    state = Vectors.compress(words, joined, np.array(bits, np.uint8)).state
    affixes = {name: re.split("[ ,]", listed) for name, listed in AFFIXES[lang].items()}
    state |= {"split": split, "affixes": affixes, "compounds": lang == "de"}
    write_state(folder / "vectors.bin", state)
    print(f"{lang}: {len(words):,} of {len(places):,} words")


if __name__ == "__main__":
    typer.run(main)

"""The best words in one relation to a word."""

from itertools import compress

import numpy as np

from ..corpus.index import Index
from ..errors import ParadigmError
from ..features.lexicon import neighbourhoods
from ..lang.normalize import CLASS_BITS, CLASSES, OFFSET_BITS, OTHER
from ..lang.vectors import Vectors
from ..lang.wordtable import WordTable
from ..models.classifier import Classifier
from ..pairs.pair import Pair, Prediction, read_label
from ..terms.entries import Entry, addresses
from ..util.arrays import Array

NEAREST, FROM_CORPUS, FROM_LEXICON = 50, 25, 20
MIN_COSINE = 0.25
SAMPLES = 400
WINDOW = np.array([-4, -3, -2, 2, 3, 4])


def related(
    classifier: Classifier, word: str, relation: str, n: int, pos: str | None
) -> list[Prediction]:
    """Classify the word against its neighbours in the vectors, the lexicon and the corpus."""
    relation, labels = read_label(relation), classifier.model.labels
    reverse = relation == "hyponym" and relation not in labels and "hypernym" in labels
    if relation not in labels and not reverse:
        raise ParadigmError(f"The model has no label '{relation}'. It has {', '.join(labels)}.")
    if n < 1:
        raise ParadigmError(f"n must be at least 1, not {n}.")
    batch = classifier.batch([Pair(word, word, pos=pos)])
    entry, _, word_class = batch.entries[0]
    name, pack = batch.names[0, 0], classifier.pack
    number = CLASSES.index(word_class) if word_class else None
    found = pack.vectors.nearest(batch.vectors[0, 0], number, max(NEAREST, 3 * n))
    found += _corpus_neighbours(classifier.index, entry, number)
    near, concepts = neighbourhoods(pack.lexicon, [name])
    reach = near.get(f"{relation}s", near["word"])
    if relation == "antonym":
        reach = reach.plus(near["antonyms of synonyms"])
    elif relation == "hypernym":
        reach = reach.plus(pack.lexicon.step(concepts["grandparents"], "members"))
    listed = pack.lexicon.words.tolist(reach.strongest(max(FROM_LEXICON, n)).node)
    found += _of_usual_senses(pack.vectors, batch.vectors[0, 0], listed, number)
    candidates = {other.lower(): _as_written(other, pack.words, number) for other in found}
    decided = classifier.corrections.partners_of(word, entry.lemma, word_class)
    # A partner may be of another word class than the word's usual one.
    pairs = [Pair(word, other, pos=pos) for other in decided]
    pairs += [Pair(word, other, pos=word_class) for other in candidates.values()]
    predictions = classifier.classify([pair.swapped() for pair in pairs] if reverse else pairs)
    seen, best = {word.lower(), entry.lemma.lower(), name.lower()}, []
    for prediction in sorted(predictions, key=lambda p: -p.score):
        prediction = prediction.swapped() if reverse else prediction
        spellings = {prediction.y.lower(), prediction.lemmas[1].lower()}
        if prediction.label == relation and not spellings & seen:
            seen |= spellings
            best.append(prediction)
    return best[:n]


def _of_usual_senses(
    vectors: Vectors, vector: Array, words: list[str], word_class: int | None
) -> list[str]:
    """A lexicon also lists what goes with rare senses, such as travel for the verb to dog."""
    cosines = vectors.lookup(words) @ vector
    rows = np.array([vectors.row(word) for word in words], np.int64)
    classes = np.append(vectors.state["classes"], np.uint8(0))[rows]
    fits = (classes == 0) | (True if word_class is None else classes >> word_class & 1 > 0)
    return list(compress(words, fits & ((cosines >= MIN_COSINE) | (cosines == 0))))


def _as_written(word: str, table: WordTable | None, word_class: int | None) -> str:
    """Vectors and lexicon are blind to case, but the word table knows Monday and das Essen."""
    spellings = [
        (frequency, lemma)
        for _, lemma, found, frequency in (table.readings(word) if table else ())
        if frequency and found == word_class and lemma.lower() == word.lower()
    ]
    return max(spellings)[1] if spellings else word


def _corpus_neighbours(index: Index, entry: Entry, word_class: int | None) -> list[str]:
    """Words of the same class that stand a few tokens away unusually often."""
    keys = [np.zeros(0, np.uint64)]
    for segment in index.segments:
        found = addresses(segment, [entry])[0][:: entry.frequency // SAMPLES + 1]
        places = segment.positions(found)[:, None] + WINDOW + (entry.size - 1) * (WINDOW > 0)
        sentence = (found >> OFFSET_BITS)[:, None]
        inside = (places >= segment.sentences[sentence]) & (
            places < segment.sentences[sentence + 1]
        )
        keys.append(segment.types.entry_keys[segment.tokens[places[inside]] >> 1])
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    classes = distinct & CLASS_BITS
    wanted = classes != OTHER if word_class is None else classes == word_class
    distinct, counts = distinct[wanted], counts[wanted]
    strength = counts / np.sqrt(index.counts(distinct) + 20)
    return index.lemmas(distinct[np.argsort(-strength, kind="stable")[:FROM_CORPUS]])

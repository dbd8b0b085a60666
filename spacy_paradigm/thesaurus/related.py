"""The best terms in one relation to a word."""

from collections import Counter
from itertools import compress

import numpy as np

from ..corpus.index import Index
from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..features.glossary import glossary_of
from ..features.lexicon import neighbourhoods
from ..lang.lexicon import Reach
from ..lang.normalize import OTHER, TERM_CLASSES
from ..lang.pack import Pack
from ..lang.wordtable import WordTable
from ..models.classifier import Classifier
from ..pairs.pair import Pair, Prediction, read_label
from ..terms.entries import resolve
from ..terms.heads import heads_of
from ..terms.nearby import nearby_terms
from ..util.arrays import Array

NEAREST, FROM_CORPUS, FROM_LEXICON = 30, 25, 20
MIN_COSINE = 0.3
# The weight of a path in the lexicon that joins two words' first senses.
MIN_SENSE_WEIGHT = 0.6


def related(
    classifier: Classifier, word: str, relation: str, n: int, pos: str | None
) -> list[Prediction]:
    """Classify the word against its neighbours in the pack and in the corpus."""
    relation, labels = read_label(relation), classifier.model.labels
    reverse = relation == "hyponym" and relation not in labels and "hypernym" in labels
    if relation not in labels and not reverse:
        raise ParadigmError(f"The model has no label '{relation}'. It has {', '.join(labels)}.")
    if n < 1:
        raise ParadigmError(f"n must be at least 1, not {n}.")
    batch = classifier.batch([Pair(word, word, pos=pos)])
    (entry, _, word_class), name = batch.entries[0], batch.names[0, 0]
    candidates = {other.lower(): other for other in _candidates(batch, relation, n)}
    decided = classifier.corrections.partners_of(word, entry.lemma, word_class)
    # A partner may be of another word class than the word's usual one.
    pairs = [Pair(word, other, pos=pos) for other in decided]
    pairs += [Pair(word, other, pos=word_class) for other in candidates.values()]
    predictions = classifier.classify([pair.swapped() for pair in pairs] if reverse else pairs)
    fold = classifier.pack.forms.fold
    seen, best = {fold(word), fold(entry.lemma), fold(name)}, []
    for prediction in sorted(predictions, key=lambda p: -p.score):
        prediction = prediction.swapped() if reverse else prediction
        spellings = {fold(prediction.y), fold(prediction.lemmas[1])}
        if prediction.label == relation and not spellings & seen:
            seen |= spellings
            best.append(prediction)
    return best[:n]


def _candidates(batch: Batch, relation: str, n: int) -> list[str]:
    (entry, _, pos), pack, term = batch.entries[0], batch.pack, batch.terms[0, 0]
    word_class = TERM_CLASSES.index(pos) if pos else None
    in_vectors = None if word_class == OTHER else word_class
    words = pack.vectors.nearest(batch.vectors[0, 0], in_vectors, max(NEAREST, 3 * n))
    words += _from_lexicon(batch, relation, in_vectors, max(FROM_LEXICON, n))
    found = [_as_written(word, pack.words, word_class) for word in words]
    stated = Counter(t for t, label in glossary_of(pack).neighbours(term, pos) if label == relation)
    found += [other for other, _ in stated.most_common(max(FROM_LEXICON, n))]
    found += heads_of(term, pack) if relation == "hypernym" else []
    written = nearby_terms(batch.index, pack, entry, word_class, max(FROM_CORPUS, n))
    cited = resolve(batch.index, pack, [(text, text, pos) for text in written])
    return [pair.x.shown for pair in cited] + found


def _from_lexicon(batch: Batch, relation: str, word_class: int | None, n: int) -> list[str]:
    """A lexicon also lists what goes with rare senses, such as "go after" for the verb to dog."""
    lexicon, vectors = batch.pack.lexicon, batch.pack.vectors
    senses = lexicon.step(lexicon.start([name := batch.names[0, 0]]), "concepts")
    if word_class is not None:
        # The lexicon has no word classes, but all words of one sense must share one.
        members = lexicon.step(senses._replace(start=np.arange(len(senses.node))), "members")
        fits = _may_be(lexicon.words.tolist(members.node), word_class, batch.pack)
        kept = ~np.isin(np.arange(len(senses.node)), members.start[~fits])
        senses = Reach(*(column[kept] for column in senses))
    near, concepts = neighbourhoods(lexicon, [name], senses)
    reach = near.get(f"{relation}s", near["word"])
    if relation == "antonym":
        reach = reach.plus(near["antonyms of synonyms"])
    elif relation == "hypernym":
        reach = reach.plus(lexicon.step(concepts["grandparents"], "members"))
    reach = reach.strongest(n)
    words = lexicon.words.tolist(reach.node)
    rows = np.array([vectors.row(word) for word in words], np.int64)
    cosines = vectors.lookup(words) @ batch.vectors[0, 0]
    # Without a vector of its own, only the rank of its senses speaks for a word.
    usual = np.where(rows >= 0, cosines >= MIN_COSINE, reach.weight >= MIN_SENSE_WEIGHT)
    usual |= ~batch.has_vectors[0]
    return list(compress(words, usual))


def _may_be(terms: list[str], word_class: int, pack: Pack) -> Array:
    rows = np.array([pack.vectors.row(term) for term in terms], np.int64)
    listed = np.append(pack.vectors.state["classes"], np.uint8(0))[rows]
    read = resolve(Index(pack.lang), pack, [(term, term, None) for term in terms])
    guessed = [" " not in p.x.text or p.pos in (None, TERM_CLASSES[word_class]) for p in read]
    return np.where(listed > 0, listed >> word_class & 1 > 0, np.array(guessed, bool))


def _as_written(word: str, table: WordTable | None, word_class: int | None) -> str:
    """Vectors and lexicon are blind to case, but the word table knows Monday and das Essen."""
    spellings = [
        (frequency, lemma)
        for _, lemma, found, frequency in (table.readings(word) if table else ())
        if frequency and found == word_class and lemma.lower() == word.lower()
    ]
    return max(spellings)[1] if spellings else word

"""What a careful user would write without this package."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
import tantivy
from spacy.language import Language

STEMMERS = {"en": "english", "de": "german"}


def count_patterns(
    sentences: Iterable[Sequence[str]], pairs: Iterable[tuple[str, str]], markers: set[str]
) -> dict[tuple[str, str], tuple[Counter[str], Counter[str]]]:
    """One pass over lemmatised sentences, which looks closely only where a pair meets."""
    partners = defaultdict(set)
    for x, y in pairs:
        partners[x].add(y)
    firsts = set(partners)
    counts: dict = defaultdict(lambda: (Counter(), Counter()))
    for lemmas in sentences:
        present = set(lemmas)
        for x in firsts & present:
            for y in partners[x] & present:
                patterns, found = counts[x, y]
                of_y = [place for place, lemma in enumerate(lemmas) if lemma == y]
                for i in (place for place, lemma in enumerate(lemmas) if lemma == x):
                    for j in of_y:
                        first, last = "XY" if i < j else "YX"
                        gap = lemmas[min(i, j) + 1 : max(i, j)]
                        patterns[" ".join([first, *gap, last])] += 1
                        for marker in markers.intersection(gap):
                            found[f"{first} {marker} {last}"] += 1
    return counts


def lemmatise(nlp: Language, lines: list[str]) -> Iterable[list[str]]:
    return ([t.lemma_ for t in sentence] for doc in nlp.pipe(lines) for sentence in doc.sents)


def lookup_pipeline(lang: str) -> Language:
    """spaCy's quickest way to lemmas."""
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    return nlp


def search_index(text: Path, lang: str, folder: str) -> None:
    """Tantivy with one indexing thread: stems with their positions, and each paragraph stored."""
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="stems")
    index = tantivy.Index(schema.build(), folder)
    words = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    stems = words.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.stemmer(STEMMERS[lang]))
    index.register_tokenizer("stems", stems.build())
    writer = index.writer(heap_size=500_000_000, num_threads=1)
    with text.open(encoding="utf-8") as lines:
        for line in lines:
            writer.add_document(tantivy.Document(text=line))
    writer.commit()
    writer.wait_merging_threads()


def trimmed_pipeline(name: str) -> Language:
    nlp = spacy.load(name, exclude=["ner", "parser"])
    nlp.enable_pipe("senter")
    return nlp


def count_tokens(nlp: Language, lines: list[str]) -> int:
    return sum(map(len, nlp.pipe(lines)))

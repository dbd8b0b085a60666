"""Train a pack's reader on the model-labelled sentences that a folder of texts holds.

The labels know a sentence or paragraph only by its hash, since we may not ship the text.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

import numpy as np
import spacy
import xxhash
from spacy.tokens import Doc

from spacy_paradigm.corpus.read.folders import list_files
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.util.files import read_text
from spacy_paradigm.util.storage import write_state

from ..inputs import run
from .lessons import Listed, make_lessons
from .training import Sentences, reader_state, train

LABELLED = Path(__file__).parents[2] / "assets" / "model_labelled" / "stated"
# Where the labelled sentences were cut from their paragraphs.
SENTENCE_END = re.compile(r"(?<=[a-zäöüß)]{3}[.!?])\s+(?=[A-ZÄÖÜ])")
MIN_FOUND_SHARE = 0.75
# Every so many texts are read again as a pipeline without a tagger, or a parser, gives them.
UNTAGGED_STEP, UNPARSED_STEP = 5, 11
# A factor on all odds, with which nine in ten relations of held-out sentences are right.
LIFTS = {"de": 2.2}


def main(lang: str, texts: list[Path], folder: Path | None = None) -> None:
    """`texts` are .txt files or folders, with one paragraph a line."""
    folder, relations = folder or DATA / lang, read_labels(lang)
    found = dict(sorted(find_texts(texts, relations)))
    summary = f"The texts hold {len(found)} of the {len(relations)} labelled ones"
    if len(found) < MIN_FOUND_SHARE * len(relations):
        raise ParadigmError(f"{summary}. docs/annotation.md names their sources.")
    print(summary)
    docs = list(spacy.load(DEFAULT_MODELS[lang]).pipe(found.values()))
    untagged = spacy.blank(lang).pipe(doc.text for doc in docs[::UNTAGGED_STEP])
    docs += [*untagged, *map(without_parse, docs[::UNPARSED_STEP])]
    listed = [
        Listed(number, *relation)
        for number, doc in enumerate(docs)
        for relation in relations[digest(doc.text)]
    ]
    sentences = Sentences(make_lessons(docs, listed, Pack.in_folder(lang, folder)))
    network = train(sentences, np.arange(len(sentences.lengths)))
    state = reader_state(network, sentences) | {"lift": LIFTS.get(lang, 1)}
    write_state(folder / "reader.bin", state)


def read_labels(lang: str) -> dict[str, list[list[str]]]:
    """The x, y and label of each relation, by its text's hash. A hash alone states none."""
    relations: dict[str, list[list[str]]] = defaultdict(list)
    with (LABELLED / f"{lang}.tsv").open(encoding="utf-8", newline="") as file:
        for text, *relation in list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]:
            relations[text] += [relation] if relation else []
    return dict(relations)


def find_texts(paths: list[Path], wanted: Container[str]) -> Iterator[tuple[str, str]]:
    """The paragraphs and sentences whose hashes are wanted, each after its hash."""
    for file in list_files(paths, Path()):
        for line in read_text(file).split("\n") if ".txt" in file.suffixes else ():
            hashed = ((digest(text), text) for text in {line, *SENTENCE_END.split(line)})
            yield from (entry for entry in hashed if entry[0] in wanted)


def digest(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode())


def without_parse(doc: Doc) -> Doc:
    """Also without entities, which such pipelines mostly lack too."""
    kept = ["LEMMA", "TAG", "POS", "MORPH", "SENT_START"]
    bare = Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc])
    return bare.from_array(kept, doc.to_array(kept))  # type: ignore[arg-type]


if __name__ == "__main__":
    run(main)

"""The running text of nltk_data, as one paragraph a line."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spacy_paradigm.corpus.read.formats import split_paragraphs, text_layout

MIN_WORDS = 5
_NOVELS = ("austen-*", "chesterton-*", "edgeworth-*", "melville-*", "bryant-*", "carroll-*")
_EUROPARL = {"name": "Europarl (Philipp Koehn)", "license": "Free for research use"}
SOURCES = {
    "en": [
        _EUROPARL,
        {"name": "Project Gutenberg novels", "license": "Public domain"},
        {"name": "State of the Union addresses", "license": "Public domain"},
        {"name": "ABC Rural and Science News 2006", "license": "None stated in nltk_data"},
    ],
    "de": [
        _EUROPARL,
        {"name": "COMTRANS (Reinhard Rapp)", "license": "Distributed by NLTK with permission"},
        {"name": "Universal Dependency Treebanks 2.0 (Google)", "license": "CC BY-NC-SA 3.0"},
    ],
}


def sample_text(corpora: Path, lang: str, words: int) -> str:
    """Distinct paragraphs in a seeded random order, up to so many words."""
    found = _english(corpora) if lang == "en" else _german(corpora)
    paragraphs = list(
        dict.fromkeys(" ".join(p) for p in map(str.split, found) if len(p) >= MIN_WORDS)
    )
    order = np.random.default_rng(0).permutation(len(paragraphs))
    sizes = np.array([paragraphs[row].count(" ") + 1 for row in order])
    return "".join(f"{paragraphs[row]}\n" for row in order[sizes.cumsum() <= words])


def _english(corpora: Path) -> Iterator[str]:
    patterns = ["abc/*.txt", "state_union/*.txt", *(f"gutenberg/{name}" for name in _NOVELS)]
    for path in (path for pattern in patterns for path in sorted(corpora.glob(pattern))):
        text = path.read_text("latin-1").replace("_", "")
        yield from (paragraph.text for paragraph in split_paragraphs(text, text_layout(text)))
    for path in sorted(corpora.glob("europarl_raw/english/*")):
        yield from map(_untokenise, path.read_text("utf-8").split("\n"))


def _german(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("europarl_raw/german/*")):
        yield from map(_untokenise, path.read_text("utf-8").split("\n"))
    for path in sorted(corpora.glob("comtrans/alignment-de-*.txt")):
        # Each record is a German sentence, its translation and their alignment.
        yield from map(_untokenise, path.read_text("latin-1").split("\n")[::3])
    for path in sorted(corpora.glob("universal_treebanks_v20/std/de/*.conll")):
        for sentence in path.read_text("utf-8").strip().split("\n\n"):
            yield _untokenise(" ".join(row.split("\t")[1] for row in sentence.split("\n")))


def _untokenise(line: str) -> str:
    return re.sub(r" (?=[,.;:!?)])|(?<=\() |(?<=\w') (?=s\b)", "", line)

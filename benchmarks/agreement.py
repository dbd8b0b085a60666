"""How often fast tagging agrees with the model on the content words of a text."""

from pathlib import Path

import numpy as np

from scripts.inputs import run
from spacy_paradigm.corpus.read.formats import split_paragraphs
from spacy_paradigm.corpus.tag.fast import FastTagger
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS, ModelTagger
from spacy_paradigm.lang.normalize import OTHER, word_keys
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.lang.rules import finish
from spacy_paradigm.lang.tags import WORD_CLASS
from spacy_paradigm.lang.tokens import Tokens
from spacy_paradigm.util.files import read_text

CHARS = 1_500_000


def by_place(tokens: Tokens, lang: str) -> dict[tuple[int, int], tuple[int, int]]:
    """Each token's lemma and word class, under its end and length in the text without spaces."""
    finish(tokens, lang)
    sizes = np.array([len(form.replace(" ", "")) for form in tokens.forms])[tokens.ids]
    readings = zip(
        word_keys(tokens.lemmas)[tokens.ids], WORD_CLASS[tokens.pos][tokens.ids], strict=True
    )
    return dict(zip(zip(sizes.cumsum(), sizes, strict=True), readings, strict=True))


def main(text: Path, lang: str) -> None:
    paragraphs = list(split_paragraphs(read_text(text)[:CHARS], "lines"))
    taggers = (
        ModelTagger.load(DEFAULT_MODELS[lang], installed_pack(lang)),
        FastTagger(installed_pack(lang)),
    )
    model, fast = (by_place(tagger(paragraphs), lang) for tagger in taggers)
    # A word that is tokenised differently counts as wrong.
    same = [
        [a == b for a, b in zip(reading, fast.get(place, (None, None)), strict=True)]
        for place, reading in model.items()
        if reading[1] != OTHER
    ]
    print(
        "{:,} content words: {:.1%} of lemmas, {:.1%} of classes".format(
            len(same), *np.mean(same, 0)
        )
    )


if __name__ == "__main__":
    run(main)

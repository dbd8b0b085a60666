from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.pipeline.pipelines import read_config

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"
SECRET = "Quillfeather"

_PAIRS = {
    "antonym": "hot/cold big/small fast/slow wet/dry rich/poor old/young strong/weak heavy/light",
    "synonym": "car/automobile sofa/couch gift/present shop/store road/street job/work film/movie",
    "hypernym": "dog/animal oak/tree apple/fruit hammer/tool chair/furniture trout/fish elm/tree",
    "unrelated": "river/pencil cloud/wallet spoon/valley carpet/moon engine/sugar ladder/cheese",
}
_SENTENCES = {
    "antonym": ["It is either {} or {}.", "The town was {} but never {}."],
    "synonym": ["We saw a {}, also called a {}.", "They want the {} (or {}) today."],
    "hypernym": ["He bought a {} and other {}.", "She knows that a {} is a kind of {}."],
    "unrelated": ["We found the {} when we looked at the {}."],
}


def labelled_corpus():
    pairs = [(*pair.split("/"), label) for label, text in _PAIRS.items() for pair in text.split()]
    lines = [sentence.format(x, y) for x, y, label in pairs for sentence in _SENTENCES[label]]
    return "\n".join(
        [*lines, f"Then {SECRET} hid the hot purple key under the cold stone.\n"]
    ), pairs


def blank_component(lang="en", config=None):
    settings = read_config(CONFIGS / f"{config}.cfg") if config else {}
    return spacy.blank(lang).add_pipe("paradigm_relations", config=settings)


def make_doc(vocab, *sentences):
    """Sentences of `lemma` or `lemma/POS` tokens. A bare lemma of one letter is a noun."""
    tokens = [(n, *t.partition("/")[::2]) for s in sentences for n, t in enumerate(s.split())]
    words = [word for _, word, _ in tokens]
    pos = [
        pos or ("NOUN" if word[0] in "abcdefgh" and not word[1:2].isalpha() else "ADP")
        for _, word, pos in tokens
    ]
    return Doc(vocab, words, lemmas=words, pos=pos, sent_starts=[n == 0 for n, _, _ in tokens])


def sentences_of(folder):
    """Everything that an index holds, whatever its order and segments."""
    found = []
    for segment in Index.open(folder).segments:
        rows, types = segment.tokens >> 1, segment.types
        tokens = list(
            zip(
                types.forms.tolist(rows),
                types.lemmas.tolist(rows),
                types.pos[rows].tolist(),
                strict=True,
            )
        )
        bounds = segment.sentences.tolist()
        found += [
            tuple(tokens[start:stop]) for start, stop in zip(bounds, bounds[1:], strict=False)
        ]
    return sorted(found)


def snapshot(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }

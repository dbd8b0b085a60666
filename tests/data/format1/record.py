"""Save a pipeline of every kind, and record its scores, in `pipelines.tar.xz`.

This ran in a checkout of version 0.1.0, the last to write format 1.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import spacy
import srsly

PAIRS = {
    "en": {
        "antonym": "hot/cold big/small wet/dry rich/poor buy/sell "
        "happy/unhappy day/night rise/fall",
        "synonym": "car/automobile sofa/couch gift/present shop/store begin/start quick/fast",
        "hypernym": "dog/animal oak/tree apple/fruit hammer/tool trout/fish violin/instrument",
        "hyponym": "bird/sparrow flower/tulip vehicle/truck metal/copper drink/tea",
    },
    "de": {
        "antonym": "heiß/kalt groß/klein nass/trocken reich/arm kaufen/verkaufen Tag/Nacht",
        "synonym": "Auto/Wagen Sofa/Couch Geschenk/Präsent beginnen/anfangen schnell/rasch",
        "hypernym": "Hund/Tier Eiche/Baum Apfel/Obst Hammer/Werkzeug Rotwein/Wein Forelle/Fisch",
        "hyponym": "Vogel/Spatz Blume/Tulpe Metall/Kupfer Getränk/Tee",
    },
}
SENTENCES = {
    "en": {
        "antonym": ["It is either {} or {}.", "They said {} but never {}.", "It was {}, not {}."],
        "synonym": ["We saw a {}, also called a {}.", "They said {} and therefore {}."],
        "hypernym": ["He has a {} or some other {}.", "A {} is good because it is a {}."],
        "hyponym": ["Take a {} such as the {}.", "I like any {}, especially the {}."],
    },
    "de": {
        "antonym": ["Es heißt entweder {} oder {}.", "Sie sagt {}, aber nie {}."],
        "synonym": ["Wir sagen {}, auch {} genannt.", "Es heißt {}, also {}."],
        "hypernym": ["Er hat {} und anderes {}.", "Ein {} ist gut, weil es ein {} ist."],
        "hyponym": ["Nimm {} wie zum Beispiel {}.", "Ich mag {}, insbesondere {}."],
    },
}
UNSEEN = {
    "en": "warm cool cat pine honest dishonest open close river pencil zorblatt",
    "de": "warm kühl Katze Kiefer ehrlich unehrlich öffnen schließen Fluss Zorblatt",
}


def block(name, **settings):
    return {"@misc": f"spacy_paradigm.{name}.v1", **settings}


def from_config(name):
    return spacy.util.load_config(f"configs/{name}.cfg")["components"]["paradigm_relations"][
        "model"
    ]


def without_kernel(model):
    """That group's state is most of a pipeline's size, and the default models have it."""
    return model | {"features": {k: v for k, v in model["features"].items() if k != "kernel"}}


def record(folder, lang, kind, model=None, labels=None):
    draw = random.Random(0)
    pairs = [(*p.split("/"), label) for label, text in PAIRS[lang].items() for p in text.split()]
    words = sorted({word for pair in pairs for word in pair[:2]}) + UNSEEN[lang].split()
    others = [tuple(draw.sample(words, 2)) for _ in range(150)]
    frames = [frame for listed in SENTENCES[lang].values() for frame in listed]
    text = [frame.format(x, y) for x, y, label in pairs for frame in SENTENCES[lang][label]]
    text += [draw.choice(frames).format(*pair) for pair in others[:100] * 2]
    queries = [pair[:2] for pair in pairs] + [pair[1::-1] for pair in pairs] + others

    nlp = spacy.blank(lang)
    relations = nlp.add_pipe("paradigm_relations", config={"model": model})
    relations.collect(text, fast=True)
    training = [pair for pair in pairs if pair[2] in (labels or PAIRS[lang])]
    if kind == "adapted":
        made_up = ["antonym", "synonym", "hypernym", "unrelated", "meronym", "rhyme"]
        training = [(*pair, label) for pair, label in zip(others, made_up, strict=False)]
    if kind == "own":
        relations.use(markers={"but": "contrast", "because": "cause"}, lexicon=pairs[::2])
    if kind == "meronym":
        training = [(x, y, label.replace("synonym", "meronym")) for x, y, label in training]
    if kind != "untrained":
        relations.fit(training, from_starter=kind == "adapted")
    nlp.to_disk(folder / f"{lang}-{kind}")
    return {"training": training, "scores": scores(folder / f"{lang}-{kind}", queries)}


def scores(pipeline, queries):
    relations = spacy.load(pipeline).get_pipe("paradigm_relations")
    return [(p.x, p.y, p.scores) for p in relations.classify_pairs(queries)]


def main(output):
    kinds = [
        *((lang, kind) for lang in PAIRS for kind in ("untrained", "adapted")),
        *((lang, n, from_config(n)) for lang in PAIRS for n in ("patterns", "markers", "combined")),
        ("en", "default", None, ["antonym", "hypernym", "hyponym"]),
        ("de", "default", None, ["antonym", "hypernym"]),
        ("en", "no_lexicon", without_kernel(from_config("no_lexicon"))),
        ("en", "own", without_kernel(from_config("default"))),
        ("en", "meronym", without_kernel(from_config("default"))),
        ("en", "tree", block("Comparison", kind="tree", features=block("PatternCounts"))),
        ("en", "knn", block("Comparison", kind="knn", features=block("MarkerCounts"))),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        recorded = {f"{kind[0]}-{kind[1]}": record(folder, *kind) for kind in kinds}
        srsly.write_json(folder / "recorded.json", recorded)
        shutil.make_archive(str(Path(output) / "pipelines"), "xztar", folder)


if __name__ == "__main__":
    main(sys.argv[1])

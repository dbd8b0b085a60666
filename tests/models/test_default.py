import numpy as np
import pytest
import spacy

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.features import encoder
from spacy_paradigm.features.catalog import GROUPS
from spacy_paradigm.features.group import FeatureGroup
from spacy_paradigm.models.stacked import Stacked
from spacy_paradigm.pairs.pair import INVERSE, Pair
from spacy_paradigm.pipeline.pipelines import read_config
from spacy_paradigm.pipeline.registry import make_model
from tests.helpers import CONFIGS, blank_component, labelled_corpus

PAIRS = labelled_corpus()[1]
EVERYDAY = {
    "en": "cheap/expensive/antonym big/large/synonym dog/animal/hypernym fruit/apple/hyponym "
    "Monday/Tuesday/cohyponym cat/dog/cohyponym coffee/cup/unrelated",
    "de": "heiß/kalt/antonym anfangen/beginnen/synonym Hunde/tier/hypernym Obst/Apfel/hyponym "
    "Montag/Dienstag/cohyponym Kaffee/Tasse/unrelated Gurke/Gemüse/hypernym klauen/stehlen/synonym",
}


@pytest.mark.parametrize("lang", EVERYDAY)
def test_the_starter_answers_alike_for_both_orders(lang):
    relations = blank_component(lang)
    for x, y, label in (row.split("/") for row in EVERYDAY[lang].split()):
        forward, backward = relations.classify(x, y), relations.classify(y, x)
        assert (forward.label, backward.label) == (label, INVERSE.get(label, label))
        assert backward.swapped().scores == pytest.approx(forward.scores, abs=1e-4)
        assert sum(forward.scores.values()) == pytest.approx(1)
    for pair in ("xqzzy", "blorptang"), ("xqzzy", "Hotel"), ("xqzzy", "unxqzzy"):
        assert (relations.classify(*pair).label, relations.classify(*pair).sources) == (None, ())


def test_the_starter_labels_new_terms_by_their_patterns(english):
    english.collect(
        ["Zorbles and other plimvats are sold here.", "We need plimvats such as zorbles."]
        + ["Many plimvats, including zorbles, break.", "A zorble is a kind of plimvat."]
    )
    prediction = english.classify("zorble", "plimvat")
    assert prediction.label == "hypernym"
    assert not {"vectors", "lexicon"} & set(prediction.sources)


def test_a_small_corpus_does_not_turn_a_word_into_another():
    relations = blank_component("de")
    relations.collect(["Die Farbe des Dachs ist rot.", "Der Fuchs schläft."], fast=True)
    assert relations.classify("Fuchs", "Dachs").label == "cohyponym"


def test_corrections_hold_exactly_and_survive_saving():
    relations = blank_component()
    relations.fit(
        [("cat", "dog", "antonym"), ("xqzzy", "blorp", "HYP"), ("wheel", "car", "part")],
        from_starter=True,
    )
    relations = blank_component().from_bytes(relations.to_bytes())
    queries = [("dogs", "cats"), ("blorp", "xqzzy"), ("wheel", "car"), ("big", "large")]
    assert [p.label for p in relations.classify_pairs(queries)] == [
        "antonym",
        "hyponym",
        "part",
        "synonym",
    ]


def test_training_says_what_is_doubtful():
    relations = blank_component()
    rows = [p for p in PAIRS if p[2] != "unrelated"] + [
        ("Cold", "hot", "SYN"),
        ("a", "b", "unknown"),
    ]
    with pytest.warns() as caught:
        relations.fit(rows)
    text = " ".join(str(warning.message) for warning in caught)
    assert "1 pairs labelled 'unknown'" in text and "1 pairs have contradictory" in text
    assert "No training pair is 'unrelated'" in text
    assert relations.labels == ("antonym", "hypernym", "synonym")
    with pytest.raises(ParadigmError, match="at least two labels"):
        relations.fit(PAIRS[:3])


def test_training_is_seeded_and_does_without_its_corpus(workspace):
    first, second = blank_component(), blank_component()
    for relations in first, second:
        relations.attach(workspace / "index")
        relations.fit(PAIRS)
    assert first.to_bytes() == second.to_bytes()
    assert "patterns" in first.classify("hot", "cold").sources
    first.drop_index()
    prediction = first.classify("happy", "sad")
    assert prediction.label == "antonym" and "patterns" not in prediction.sources


def test_the_configs_match_the_built_in_default():
    def groups(name):
        model = make_model(name and read_config(CONFIGS / f"{name}.cfg")["model"])
        return {key: type(group) for key, group in model.features.items()}, model.origins(pack)

    pack = blank_component().classifier.pack
    assert groups("default") == groups(None)
    assert "wordnet" in groups("default")[1] and not groups("no_lexicon")[1]
    assert groups("transformer")[0].keys() - groups("default")[0].keys() == {"encoder"}


@pytest.mark.parametrize(
    "name", ["association", "frames", "distribution", "form", "vectors", "lexicon"]
)
def test_mirroring_a_group_equals_exchanging_the_words(name):
    relations = blank_component()
    relations.collect([labelled_corpus()[0]] * 6, fast=True)
    pairs = [Pair(*pair) for pair in [*PAIRS, ("unhappy", "happy")]]
    model, batch = make_model(None), relations.classifier.batch(pairs)
    model.groups = {name: GROUPS[name]()}
    mirrored = model.extract_swapped(batch, model.extract(batch))[name]
    direct = GROUPS[name]().extract(relations.classifier.batch([p.swapped() for p in pairs]))
    assert mirrored.keys() == direct.keys()
    for column, values in direct.items():
        assert np.isfinite(values).any()
        np.testing.assert_allclose(mirrored[column], values, atol=1e-5)


def test_the_kernels_short_cut_equals_the_kernel():
    group, batch = (
        GROUPS["kernel"](),
        blank_component().classifier.batch([Pair(*p) for p in PAIRS]),
    )
    group.fit(batch.take(range(0, len(batch), 2)), sorted(set(batch.labels)))
    pairs = group.represent(batch)
    direct = group.kernel(pairs, group.state["examples"]) @ group.state["weights"]
    np.testing.assert_allclose(group.predict(pairs), direct, atol=1e-5)


def test_own_lexicon_and_vectors(tmp_path):
    nlp, relations = spacy.blank("nl"), blank_component("nl")
    for number, word in enumerate(dict.fromkeys(word for pair in PAIRS for word in pair[:2])):
        nlp.vocab.set_vector(word, np.random.default_rng(number).normal(size=7).astype("f"))
    nlp.to_disk(tmp_path / "vectors")
    relations.use(lexicon=[*PAIRS, ("heet", "koud", "antonym")], vectors=str(tmp_path / "vectors"))
    relations.fit(PAIRS)
    relations = blank_component("nl").from_bytes(relations.to_bytes())
    assert (
        relations.classify("heet", "koud").label,
        relations.classify("heet", "koud").sources,
    ) == ("antonym", ("lexicon",))
    assert "vectors" in relations.classify("hot", "dog").sources


def test_the_encoder_ignores_a_tokenizers_own_padding():
    tokenizers = pytest.importorskip("tokenizers")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"hot": 1, "/": 2, "cold": 3}))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.enable_padding(length=128)
    batch = blank_component().classifier.batch([Pair("hot", "cold")])
    assert encoder._encode(tokenizer, batch) == [[1, 2, 3]]


def test_a_fine_tuned_encoder_is_saved_whole(tmp_path):
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *{w: 0 for p in PAIRS for w in p[:2]}]
    sizes = {
        "hidden_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "intermediate_size": 8,
    }
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(
        tmp_path
    )
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    settings = read_config(CONFIGS / "transformer.cfg")
    settings["model"]["features"]["encoder"]["name"] = str(tmp_path)
    first, second = (
        spacy.blank("en").add_pipe("paradigm_relations", config=settings) for _ in "12"
    )
    with pytest.warns(UserWarning, match="learned nothing"):
        first.fit(PAIRS)
    (tmp_path / "model.safetensors").unlink()
    assert second.from_bytes(first.to_bytes()).classify("hot", "cold") == first.classify(
        "hot", "cold"
    )
    assert "encoder" in first.explain("hot", "cold").prediction.sources


def test_a_users_column_names_are_never_rewritten():
    class Length(FeatureGroup):
        def extract(self, batch):
            return {"MAX & X-ray": [len(pair.x) for pair in batch.pairs]}

    model, batch = Stacked({"own": Length()}), blank_component().classifier.batch([Pair("a", "bb")])
    assert model.extract_swapped(batch, model.extract(batch)) == {"own": {"MAX & X-ray": [2]}}

import shutil

import pytest
import spacy
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from scripts.downloads import install_model
from spacy_paradigm.cli import app
from spacy_paradigm.lang import pack
from tests.helpers import labelled_corpus

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def real_models():
    install_model("en_core_web_sm")
    install_model("de_core_news_sm")


@pytest.fixture(scope="session")
def taggers(real_models):
    return {"en": spacy.load("en_core_web_sm"), "de": spacy.load("de_core_news_sm")}


def with_component(nlp):
    yield nlp.add_pipe("paradigm_relations")
    nlp.remove_pipe("paradigm_relations")


@pytest.fixture
def english(taggers):
    yield from with_component(taggers["en"])


@pytest.fixture
def german(taggers):
    yield from with_component(taggers["de"])


@pytest.fixture(scope="session")
def paradigm():
    def run(*args, code=0, stdin=None):
        result = CliRunner().invoke(app, list(map(str, args)), input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture(scope="session")
def workspace(tmp_path_factory, paradigm):
    """A small corpus, its index, labelled pairs and a pipeline trained on them. Read-only."""
    folder = tmp_path_factory.mktemp("workspace")
    text, pairs = labelled_corpus()
    (folder / "corpus.txt").write_text(text)
    (folder / "pairs.tsv").write_text("".join("\t".join(pair) + "\n" for pair in pairs))
    paradigm("index", folder / "corpus.txt", "--lang", "en", "--output", folder / "index")
    paradigm(
        "train", folder / "pairs.tsv", "--index", folder / "index", "--output", folder / "pipeline"
    )
    return folder


@pytest.fixture
def swap_pack(tmp_path_factory, monkeypatch):
    """Install a copy of a language's pack that a function has changed, as a later release would."""

    def swap(lang, change):
        data = tmp_path_factory.mktemp("data")
        change(shutil.copytree(pack.DATA / lang, data / lang))
        monkeypatch.setattr(pack, "DATA", data)
        pack.installed_pack.cache_clear()

    yield swap
    pack.installed_pack.cache_clear()

"""The one step that uses the network."""

from pathlib import Path

import xxhash

from spacy_paradigm.corpus.index.manifest import NAME
from spacy_paradigm.corpus.read.folders import list_files
from spacy_paradigm.corpus.read.formats import TAGGED_FORMATS
from spacy_paradigm.corpus.read.sources import ReadOptions, open_source
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.util.installed import is_installed
from spacy_paradigm.util.storage import write_whole

from .default_text import SOURCES, sample_text
from .downloads import install_model, nltk_corpora
from .inputs import CORPUS, INDEXES, Inputs, run, unquoted, write_inputs

DEFAULT = "default"
WORDNET = {"name": "WordNet 3.0 (Princeton University)", "license": "WordNet 3.0 License"}
WIKTIONARY = {
    "name": "Extended Open Multilingual Wordnet (Bond and Foster)",
    "license": "CC BY-SA 3.0",
}


def fetch(lang: str, corpus: str, pairs: str, words: int, per_cell: int, fast: bool) -> Inputs:
    if DEFAULT in (corpus, pairs) and lang not in SOURCES:
        raise ParadigmError(f"There is no default data for '{lang}'. Set corpus and pairs.")
    sources = []
    if corpus == DEFAULT:
        text, index = CORPUS / "text" / f"{lang}-{words}.txt", CORPUS / lang
        if not text.exists():
            text.parent.mkdir(parents=True, exist_ok=True)
            write_whole(text, [sample_text(nltk_corpora(), lang, words).encode()])
        sources += SOURCES[lang]
    else:
        # Each corpus has its own index, so that trying another loses no work.
        text = Path(corpus.replace("{lang}", lang)).expanduser().resolve()
        index = CORPUS / f"{lang}-{xxhash.xxh32_hexdigest(bytes(text))}"
    if fast:
        index = index.with_name(f"{index.name}-fast")
    files = list_files([text], index)
    if (text / NAME).exists():
        index = text
    elif not fast and lang in DEFAULT_MODELS and not _is_tagged(files[0], lang):
        install_model(DEFAULT_MODELS[lang])
    labelled = None if pairs == DEFAULT else str(Path(pairs.replace("{lang}", lang)).expanduser())
    if labelled:
        files += list_files([Path(labelled)], index)
    else:
        nltk_corpora()
        sources += [WORDNET, WIKTIONARY][: 1 + (lang == "de")]
    stats = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    stamp = xxhash.xxh64_hexdigest(repr(stats).encode())
    if not (index / NAME).exists():
        # Without this, weasel would skip the step that builds the missing index.
        INDEXES.unlink(missing_ok=True)
    return Inputs(lang, str(text), str(index), labelled, per_cell, fast, sources, stamp)


def _is_tagged(path: Path, lang: str) -> bool:
    if is_installed(DEFAULT_MODELS[lang]):
        return False
    return open_source(path, str(path), lang, ReadOptions()).format in TAGGED_FORMATS


def main(langs: str, corpus: str, pairs: str, words: int, pairs_per_cell: int, fast: bool) -> None:
    langs, corpus, pairs = map(unquoted, (langs, corpus, pairs))
    codes = langs.replace(",", " ").split()
    if len(codes) > 1 and any(path != DEFAULT and "{lang}" not in path for path in (corpus, pairs)):
        raise ParadigmError(
            "Name the language of your files with --vars.lang, such as --vars.lang en."
        )
    CORPUS.mkdir(exist_ok=True)
    write_inputs([fetch(lang, corpus, pairs, words, pairs_per_cell, fast) for lang in codes])


if __name__ == "__main__":
    run(main)

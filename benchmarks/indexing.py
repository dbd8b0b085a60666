"""From text to a finished index. Rates are tokens a second, on one core unless they say so."""

import tempfile
from pathlib import Path
from typing import Any

import spacy

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.lang.pack import installed_pack

from . import peers
from .measure import Corpus, command, rate, seconds
from .queries import sample_pairs


def build(corpus: Corpus, text: Path, **settings: Any) -> tuple[int, float]:
    """Tokens and seconds through Python, loading the tagger included."""
    output = tempfile.mkdtemp(dir=corpus.folder)
    time = seconds(
        index_files, [text], output, pack=installed_pack(corpus.lang), workers=1, **settings
    )
    return Index.open(output).n_tokens, time


def build_by_command(corpus: Corpus, text: Path, *options: object) -> tuple[Index, float, float]:
    output = tempfile.mkdtemp(dir=corpus.folder)
    time, memory = command("index", text, "--lang", corpus.lang, "--output", output, *options)
    return Index.open(output), time, memory


def with_model(corpus: Corpus) -> None:
    name, pairs = DEFAULT_MODELS[corpus.lang], sample_pairs(corpus.lang)
    lines, text = corpus.sample(150_000), corpus.file(150_000)
    whole = seconds(peers.count_patterns, peers.lemmatise(spacy.load(name), lines), pairs, set())
    bare = seconds(peers.count_tokens, peers.trimmed_pipeline(name), lines)
    tokens, time = build(corpus, text)
    work = "`index_files` with the model, 150,000 words"
    corpus.row(work, rate(tokens, time), f"`sm` and a loop: {rate(tokens, whole)}", whole / time)
    corpus.row("The same", rate(tokens, time), f"trimmed tagger: {rate(tokens, bare)}", bare / time)
    index, one, _ = build_by_command(corpus, corpus.file(2_500_000), "--workers", 1)
    _, two, memory = build_by_command(corpus, corpus.file(2_500_000), "--workers", 2)
    result = f"{rate(index.n_tokens, two)}, {memory:.2f} GB a worker"
    peer = f"one worker: {rate(index.n_tokens, one)}"
    corpus.row("`index`, two workers, 2.5 million words", result, peer, one / two)


def fast(corpus: Corpus) -> None:
    lookup = seconds(peers.count_tokens, peers.lookup_pipeline(corpus.lang), corpus.sample(10**6))
    tokens, time = build(corpus, corpus.file(10**6), fast=True)
    peer = f"lookup lemmatizer: {rate(tokens, lookup)}"
    corpus.row("`index_files`, fast, 1 million words", rate(tokens, time), peer, lookup / time)
    index, one, memory = build_by_command(corpus, corpus.file(), "--fast", "--workers", 1)
    result, size = f"{rate(index.n_tokens, one)}, {memory:.2f} GB", index.n_tokens
    corpus.row(f"`index --fast`, {size:,} tokens", result, peer, size / one * lookup / tokens)
    index, two, memory = build_by_command(corpus, corpus.file(), "--fast", "--workers", 2)
    result = f"{rate(size, two)}, {memory:.2f} GB a worker"
    corpus.row("The same, two workers", result, f"one worker: {rate(size, one)}", one / two)
    arrays = [a for s in index.segments for a in (s.tokens, s.postings, s.sentences, s.lines)]
    without = sum(array.nbytes for array in arrays) / size
    corpus.row("Bytes a token", f"{without:.1f}; {index.n_bytes / size:.1f} with the vocabulary")


def already_tagged(corpus: Corpus) -> None:
    nlp = peers.trimmed_pipeline(DEFAULT_MODELS[corpus.lang])
    docs = list(nlp.pipe(corpus.sample(200_000))) * 5
    relations: Any = nlp.add_pipe("paradigm_relations")
    corpus.row("`collect` on Docs", rate(sum(map(len, docs)), seconds(relations.collect, docs)))
    sentences = [[t for t in s if not t.is_space] for doc in docs for s in doc.sents]
    layouts = {
        "CoNLL-U": "{0}\t{1.text}\t{1.lemma_}\t{1.pos_}\t{1.tag_}\t_\t_\t_\t_\t_\n",
        "vertical": "{1.text}\t{1.tag_}\t{1.lemma_}\n",
    }
    for name, layout in layouts.items():
        rows = ("".join(layout.format(*row) for row in enumerate(s, 1)) for s in sentences)
        (corpus.folder / name).write_text("\n".join(rows), "utf-8")
        corpus.row(f"`index_files`, {name}", rate(*build(corpus, corpus.folder / name)))

"""From text to a finished index. Rates are tokens a second, on one core unless they say so."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import spacy

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.lang.pack import installed_pack

from . import peers
from .measure import Corpus, command, cpu_seconds, rate, seconds
from .queries import sample_pairs


def build(corpus: Corpus, text: Path) -> tuple[int, float]:
    """Tokens and seconds through Python, loading the tagger included."""
    output = mkdtemp(dir=corpus.folder)
    time = seconds(index_files, [text], output, pack=installed_pack(corpus.lang), workers=1)
    return Index.open(output).n_tokens, time


def build_by_command(corpus: Corpus, text: Path, *options: object) -> tuple[Index, float, float]:
    output = mkdtemp(dir=corpus.folder)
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
    """Each side reads the same text, in CPU time. 13 million words are about 80 MB."""
    for words in 1_000_000, 13_000_000:
        text, (ours, theirs) = corpus.file(words), (mkdtemp(dir=corpus.folder) for _ in range(2))
        pack = installed_pack(corpus.lang)
        time = cpu_seconds(index_files, [text], ours, pack=pack, fast=True, workers=1)
        tokens, nlp = Index.open(ours).n_tokens, peers.lookup_pipeline(corpus.lang)
        times = {
            "lookup lemmatizer": cpu_seconds(peers.count_tokens, nlp, corpus.sample(words)),
            "Tantivy": cpu_seconds(peers.search_index, text, corpus.lang, theirs),
        }
        for name, other in times.items():
            work = f"`index_files`, fast, {tokens:,} tokens"
            corpus.row(work, rate(tokens, time), f"{name}: {rate(tokens, other)}", other / time)


def fast_command(corpus: Corpus) -> None:
    index, one, memory = build_by_command(corpus, corpus.file(), "--fast", "--workers", 1)
    size = index.n_tokens
    corpus.row(f"`index --fast`, {size:,} tokens", f"{rate(size, one)}, {memory:.2f} GB")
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

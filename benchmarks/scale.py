"""Append ten copies of the corpus to one index, each with word forms of its own."""

import re

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.pipeline.pipelines import load_relations

from .measure import Corpus, command, latency, seconds
from .queries import sample_pairs

COPIES = 10
# About one token in a hundred.
_RENAMED = re.compile(r" ([bgkBGK][a-z]{8})")


def scale(corpus: Corpus) -> None:
    text, output = corpus.file().read_text("utf-8"), corpus.folder / "large"
    for number in range(1, COPIES + 1):
        path = corpus.folder / f"copy-{number}.txt"
        path.write_text(_RENAMED.sub(rf" {chr(96 + number)}q\1", text), "utf-8")
        time, memory = command("index", path, "--lang", corpus.lang, "--fast", "--output", output)
        # A copy that was deleted would pass for renamed and edited, and its text would be replaced.
        path.write_text("")
        index = Index.open(output, verify=False)
        work = f"`index --fast`, up to {index.n_tokens:,} tokens in {len(index.segments)} segments"
        corpus.row(work, f"{time:.0f} s, {memory:.2f} GB a worker")
    relations, pairs = load_relations(None, corpus.lang, None), sample_pairs(corpus.lang)
    corpus.row("Opening that index", f"{seconds(relations.attach, output):.2f} s")
    corpus.row("`evidence` there", latency(relations.evidence, pairs[:1000]))
    corpus.row("`classify` there", latency(relations.classify, pairs[1000:2000]))

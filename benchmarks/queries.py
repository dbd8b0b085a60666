"""Answers from the index of the whole corpus."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from scripts.resources.starter_pairs import from_lexicon
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.pipeline.pipelines import load_relations

from . import peers
from .measure import Corpus, command, latency, rate, seconds

COMMONEST_VERBS = {"en": ("be", "have"), "de": ("sein", "werden")}
LONG_TERM = 12
SEARCHES = {
    "en": ("neither X nor Y", "X and other Y", "X ,? such as Y", "X and Y"),
    "de": ("weder X noch Y", "X und andere Y", "X ,? wie Y", "X und Y"),
}


@cache
def labelled_pairs(lang: str) -> list[Pair]:
    """Pairs of all labels from the lexicon, in which frequent words are the likelier."""
    pairs = list(
        {row[:2]: Pair(*row) for row in from_lexicon(installed_pack(lang), 16_000)}.values()
    )
    return [pairs[row] for row in np.random.default_rng(0).permutation(len(pairs))]


def sample_pairs(lang: str) -> list[tuple[str, str]]:
    return [pair[:2] for pair in labelled_pairs(lang)[:8000]]


def lemmatised_sentences(index: Index) -> Iterator[list[str]]:
    for segment in index.segments:
        lemmas = np.array(segment.types.lemmas.tolist(), object)[segment.tokens >> 1].tolist()
        bounds = segment.sentences.tolist()
        yield from (lemmas[start:stop] for start, stop in zip(bounds, bounds[1:], strict=False))


def evidence(corpus: Corpus) -> None:
    relations, pairs = load_relations(None, corpus.lang, None), sample_pairs(corpus.lang)
    corpus.row("Opening the index", f"{seconds(relations.attach, corpus.index):.2f} s")
    markers = set(relations.classifier.pack.markers.relations)
    one_pass = seconds(
        peers.count_patterns, list(lemmatised_sentences(relations.index)), pairs, markers
    )
    time = seconds(relations.evidence_pairs, pairs)
    peer = f"one pass in Python: {one_pass:.1f} s"
    corpus.row("`evidence_pairs`, 8,000 pairs", f"{time:.2f} s", peer, one_pass / time)
    corpus.row("`evidence`", latency(relations.evidence, pairs[:2000]))
    verbs = COMMONEST_VERBS[corpus.lang]
    corpus.row(
        "`evidence` of the two commonest verbs", f"{seconds(relations.evidence, *verbs):.2f} s"
    )


def searches(corpus: Corpus) -> None:
    relations = load_relations(None, corpus.lang, corpus.index)
    for pattern in SEARCHES[corpus.lang]:
        time = seconds(lambda typed: relations.search(typed)[:100], pattern)
        corpus.row(f"`search`, the first 100 of `{pattern}`", f"{time:.2f} s")


def new_phrases(lang: str, size: int) -> list[tuple[str, str]]:
    """Pairs of the glossary's phrases and long compounds, no term twice."""
    terms = [term for term in installed_pack(lang).glossary.terms if len(term) > LONG_TERM]
    rows = np.random.default_rng(0).choice(len(terms), (size, 2), replace=False)
    return [(terms[x], terms[y]) for x, y in rows.tolist()]


def starter(corpus: Corpus) -> None:
    pairs, file = sample_pairs(corpus.lang), corpus.folder / "asked.tsv"
    relations = load_relations(None, corpus.lang, corpus.index)
    corpus.row("The starter's first answer", f"{seconds(relations.classify, *pairs[0]):.2f} s")
    corpus.row("`classify`", latency(relations.classify, pairs[:200]))
    corpus.row("`related`", latency(relations.related, [pair[:1] for pair in pairs[:40]]))
    phrases, encoder = new_phrases(corpus.lang, 2000), relations.classifier.pack.encoder
    assert encoder is not None
    for where, asked in (
        ("no corpus", load_relations(None, corpus.lang, None)),
        ("corpus", relations),
    ):
        for name, rows in ("words", pairs), ("new phrases", phrases):
            # Each run reads its terms anew.
            encoder._states.clear()
            time = seconds(asked.classify_pairs, rows)
            corpus.row(f"`classify_pairs`, {name}, {where}", rate(len(rows), time))
    file.write_text("".join(f"{x}\t{y}\n" for x, y in pairs[:5000]), "utf-8")
    time, memory = command("classify", file, "--lang", corpus.lang)
    corpus.row("The command `classify`, 5,000 pairs, no corpus", f"{time:.1f} s, {memory:.2f} GB")


def models(corpus: Corpus) -> None:
    relations, pairs = load_relations(None, corpus.lang, corpus.index), sample_pairs(corpus.lang)
    training = labelled_pairs(corpus.lang)[8000:13000]
    # A model with hyponyms looks at each pair in both orders.
    one_way = [pair.swapped() if pair.label == "hyponym" else pair for pair in training]
    for name, rows in ("without", one_way), ("with", training):
        relations.fit(rows)
        time = seconds(relations.classify_pairs, pairs)
        corpus.row(f"`classify_pairs`, trained {name} hyponyms", rate(8000, time))
    file, pipeline = corpus.folder / "pairs.tsv", corpus.folder / "pipeline"
    file.write_text("".join(f"{p.x}\t{p.y}\t{p.label}\n" for p in training), "utf-8")
    for work, *arguments in (
        ("`train`, 5,000 pairs", "train", file, "--index", corpus.index, "--output", pipeline),
        ("`classify`, 5,000 pairs", "classify", file, "--pipeline", pipeline),
        ("`explain`", "explain", *pairs[0], "--pipeline", pipeline),
        ("`discover`", "discover", "--index", corpus.index),
    ):
        corpus.row(f"The command {work}", "{:.1f} s, {:.1f} GB".format(*command(*arguments)))

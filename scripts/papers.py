"""Repeat the experiments of both papers on the built indexes."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

from scripts.experiments import control, paper2013, paper2014, study
from scripts.experiments.report import write_report
from scripts.experiments.targets import Target, sample_targets, scaled_bands
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.evaluation.runs import format_table
from spacy_paradigm.evaluation.splits import prepare
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import Pair, read_class, read_term
from spacy_paradigm.terms.entries import resolve
from spacy_paradigm.util.files import read_text

from .downloads import nltk_corpora
from .fetch import DEFAULT
from .inputs import METRICS, read_inputs, run, unquoted
from .prepare import draw_pairs
from .wordnet import ORIGINS, read_wordnet

UNRELATED_TASK_PAIRS = 500
MIN_PAIRS = 75


def read_senses(lang: str, table: str) -> list[Target]:
    """The user's table of word, word class, senses and semantic class, or else WordNet's."""
    if table != DEFAULT:
        path = Path(table.replace("{lang}", lang))
        targets = []
        for line, row in enumerate(csv.reader(io.StringIO(read_text(path)), "excel-tab"), 1):
            word, pos, senses, kind = (cell.strip() for cell in [*row, "", "", "", ""][:4])
            if senses.isdigit() and int(senses):
                targets.append(Target(read_term(word), str(read_class(pos)), int(senses), kind))
            elif any(row) and line > 1:
                raise ParadigmError(
                    f"{path}, line {line}: expected a word, its class and its senses."
                )
        return targets
    synsets = read_wordnet(nltk_corpora(), lang).values() if lang in ORIGINS else []
    ranked = sorted(
        (rank, word, s.pos, s.semantic_class) for s in synsets for word, rank in s.words.items()
    )
    counts = Counter((word, pos) for _, word, pos, _ in ranked)
    first = {(word, pos): kind for _, word, pos, kind in reversed(ranked)}
    return [Target(*key, counts[key], str(kind)) for key, kind in first.items() if key[0].isalpha()]


def target_section(words: list[Target], index: Index) -> study.Section:
    entries = resolve(
        index, installed_pack(index.lang), [(word.word, word.word, word.pos) for word in words]
    )
    counted = [
        word._replace(frequency=entry.frequency if entry.lemma == word.word else 0)
        for word, (entry, _, _) in zip(words, entries, strict=True)
    ]
    bands = scaled_bands(index.n_tokens)
    rows = [
        [
            pos,
            f"from {bands[band - 1]:.0f}",
            ("1", "2", "3 or more")[senses - 1],
            ", ".join(t.word for t in found),
        ]
        for (pos, band, senses), found in sample_targets(counted, bands).items()
    ]
    note = "Words to collect pairs for. The paper's frequency bands are scaled to this corpus."
    header = ["Word class", "Frequency", "Senses", "Targets"]
    return {"title": "2013, section 3: target sample", "note": note, "header": header, "rows": rows}


def experiments(pairs: list[Pair], index: Index, words: list[Target]) -> list[study.Section]:
    # Without strengths, every pair would count as given only once.
    kept = prepare(pairs, 2 if any(pair.strength != 1 for pair in pairs) else 1)
    related = [pair for pair in kept if pair.label in study.RELATIONS]
    if len(related) < MIN_PAIRS or len({pair.label for pair in related}) < 2:
        raise ParadigmError(
            f"The experiments need {MIN_PAIRS} synonyms, antonyms and hypernyms, but "
            f"{len(related)} are left after dropping weak and ambiguous pairs."
        )
    batch = study.with_classes(related, index)
    senses: dict[tuple[str, str | None], int] = {(w.word.lower(), w.pos): w.senses for w in words}
    sections = paper2013.experiments(batch, senses)
    sections[0]["note"] = (
        f"{len(pairs) - len(kept)} rows were weak, repeated or under two relations."
    )
    sections += paper2014.experiments(batch)
    return [*sections, study.learning_curve(batch), *study.telling(batch)]


def without_pairs(index: Index, words: list[Target]) -> list[study.Section]:
    """The experiments that do not depend on the labelled pairs."""
    sections = [target_section(words, index)]
    if index.lang in ORIGINS:
        nouns = [pair for pair in draw_pairs(index, UNRELATED_TASK_PAIRS) if pair.pos == "NOUN"]
        sections.append(paper2014.against_unrelated(study.with_classes(nouns, index)))
    return sections


def main(senses: str) -> None:
    chapters, senses = {}, unquoted(senses)
    for inputs in read_inputs():
        index, pairs = Index.open(inputs.index), read_pairs(inputs.split("all"))
        heading = f"{inputs.lang}: {index.n_tokens:,} tokens, tagged by {index.tagger}"
        words = read_senses(inputs.lang, senses)
        chapters[heading] = experiments(pairs, index, words) + without_pairs(index, words)
        if clean := control.clean_pairs(inputs.lang):
            chapters[f"{inputs.lang}: {control.NOTE}"] = experiments(clean, index, words)
    for heading, sections in chapters.items():
        for section in sections:
            if "three-way" in section["title"]:
                print(f"\n{heading}\n{section['title']}\n{format_table(section['scores'])}")
    METRICS.mkdir(exist_ok=True)
    (METRICS / "papers.json").write_text(json.dumps(chapters), "utf-8")
    note = "The experiments of Schulte im Walde and Köper 2013, and Roth and Schulte im Walde 2014."
    write_report(METRICS / "papers.html", "The two papers, repeated", note, chapters)
    print(f"\nAll tables and figures are in {METRICS / 'papers.html'}.")


if __name__ == "__main__":
    run(main)

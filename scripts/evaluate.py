"""Train each model on the training pairs, and score it on the held-out ones."""

import json
from pathlib import Path
from typing import Any

from scripts.experiments import study
from scripts.experiments.report import write_report
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.runs import Outcome, evaluate, format_table, report
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.group import Columns, FeatureGroup
from spacy_paradigm.features.vectors import VectorSimilarity
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.models.classifier import Classifier
from spacy_paradigm.models.stacked import Stacked
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pipeline.pipelines import read_config
from spacy_paradigm.pipeline.registry import make_model

from .inputs import METRICS, Inputs, read_inputs, run

MEETING = "Held-out pairs that meet in a sentence"
DEMONSTRATION = "A demonstration on WordNet pairs, so models that read a lexicon are not scored."


class Cosine(FeatureGroup):
    """The baseline: all that plain embeddings say about a pair."""

    parts = VectorSimilarity.parts

    def extract(self, batch: Batch) -> Columns:
        return {"cosine": VectorSimilarity().extract(batch)["cosine"]}


def run_models(inputs: Inputs, index: Index) -> dict[str, list[Outcome]]:
    train, dev = read_pairs(inputs.split("train")), read_pairs(inputs.split("dev"))
    blank = Classifier.blank(installed_pack(inputs.lang))
    names = [
        "patterns",
        *["markers", "combined"] * bool(blank.pack.markers.names),
        "no_lexicon",
    ]
    if not any(pair.origin for pair in dev):
        names.append("default")
    models = {name: make_model(read_config(Path(f"configs/{name}.cfg"))["model"]) for name in names}
    if blank.pack.vectors.words:
        models = {"cosine baseline": Stacked({"cosine": Cosine()})} | models
    return {
        name: evaluate(Classifier(index, blank.pack, model).fit(train), dev)
        for name, model in models.items()
    }


def score_meeting_pairs(runs: dict[str, list[Outcome]], index: Index) -> dict[str, Any]:
    """Each model's scores on the pairs for which the papers' models have any evidence."""
    pairs = [outcome.pair for outcome in runs["patterns"]]
    met = study.meeting_pairs(Batch(pairs, index, installed_pack(index.lang)))
    kept = {name: [o for o in outcomes if o.pair in met] for name, outcomes in runs.items()}
    return {name: study.scores(outcomes) for name, outcomes in kept.items() if outcomes}


def main() -> None:
    results, chapters, text, note = {}, {}, [], ""
    for inputs in read_inputs():
        index = Index.open(inputs.index)
        runs = run_models(inputs, index)
        scores, met = {name: report(runs[name]) for name in runs}, score_meeting_pairs(runs, index)
        results[inputs.lang] = {name: scores[name] | {"meeting": met.get(name)} for name in runs}
        heading = f"{inputs.lang}: {index.n_tokens:,} tokens, tagged by {index.tagger}"
        sections = [
            {"title": "Held-out pairs", "scores": scores, "matrices": list(scores)},
            {"title": MEETING, "scores": met},
        ]
        if "markers" in scores:
            batch = study.with_classes(read_pairs(inputs.split("all")), index)
            sections += [
                *study.sweeps(batch, fine=False),
                study.learning_curve(batch),
                *study.telling(batch),
            ]
        chapters[heading] = sections
        text += [heading, format_table(scores), ""]
        text += [MEETING, format_table(met), ""] if met else ["No held-out pair meets.", ""]
        note = note if inputs.pairs else DEMONSTRATION
    METRICS.mkdir(exist_ok=True)
    write_report(METRICS / "report.html", "Paradigmatic relations", note, chapters)
    (METRICS / "results.json").write_text(json.dumps(results), "utf-8")
    text += [note, f"The full report is {METRICS / 'report.html'}."]
    (METRICS / "results.txt").write_text("\n".join(text), "utf-8")


if __name__ == "__main__":
    run(main)

"""Train on one pair file and score on another: each config, and the default less some evidence."""

from pathlib import Path
from typing import Any

from scripts.inputs import run
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.runs import evaluate, report
from spacy_paradigm.features.catalog import GROUPS
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.models.classifier import Classifier
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pipeline.pipelines import read_config
from spacy_paradigm.pipeline.registry import make_model

SHOWN = ("related_rows_f1", "all_rows_f1", "weighted_f1")


def read_model(name: str) -> dict[str, Any]:
    return read_config(Path(f"configs/{name}.cfg"))["model"]


def without(block: dict[str, Any], *names: str) -> dict[str, Any]:
    return block | {"features": {n: g for n, g in block["features"].items() if n not in names}}


def ablations() -> dict[str, dict[str, Any]]:
    default = read_model("default")
    reads = {name: GROUPS[name]().reads for name in default["features"]}
    return {
        f"default, less the {kind}": without(default, *(n for n in reads if reads[n] == kind))
        for kind in ("corpus", "lexicon", "encoder")
    }


def main(
    train: Path,
    dev: Path,
    index: Path,
    configs: str = "patterns,markers,combined,no_lexicon,default",
    ablate: bool = False,
) -> None:
    corpus, training, held_out = Index.open(index), read_pairs(train), read_pairs(dev)
    blocks = {name: read_model(name) for name in configs.split(",")}
    print("| Model | Related rows | All rows | All labels | ECE |\n|---|---|---|---|---|")
    for name, block in (blocks | (ablations() if ablate else {})).items():
        classifier = Classifier.blank(installed_pack(corpus.lang), make_model(block)).with_index(
            corpus
        )
        result = report(evaluate(classifier.fit(training), held_out))
        cells = ["{:.3f} ({:.3f}-{:.3f})".format(result[n], *result["intervals"][n]) for n in SHOWN]
        print(f"| {name} | {' | '.join(cells)} | {result['ece']:.3f} |", flush=True)


if __name__ == "__main__":
    run(main)

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ParadigmError
from .common import Code, Columns, Encoding, IndexDir, Lang, Pairs, Pipeline, open_source

_OPENING = '{"created_by": "spacy_paradigm"'


def main(
    pairs: Pairs,
    more_configs: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    config: Annotated[list[Path] | None, typer.Option(help="Config files or names")] = None,
    folds: Annotated[int | None, typer.Option(help="Folds to cross-validate [default: 5]")] = None,
    lexical: Annotated[
        bool, typer.Option("--lexical", help="Keep the test pairs' words out of training")
    ] = False,
    seed: Annotated[int, typer.Option(help="The seed of the folds", min=0)] = 0,
    output: Annotated[Path | None, typer.Option(help="Write all results as JSON")] = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
) -> None:
    """Score a model on labelled pairs, or cross-validate configs on them."""
    from ..evaluation.runs import cross_validate, evaluate, format_table, report
    from ..evaluation.splits import lexical_splits, random_splits
    from ..models.classifier import training_pairs
    from ..pairs.files import read_pairs
    from ..pipeline.pipelines import read_config
    from ..pipeline.registry import make_model
    from ..util.storage import write_whole

    if more_configs and not config:
        raise ParadigmError(f"Unexpected argument {more_configs[0]}.")
    if output and output.exists() and output.read_bytes()[: len(_OPENING)] not in _OPENING.encode():
        raise ParadigmError(f"{output} exists and was not written by evaluate. Choose another.")
    rows = read_pairs(pairs, encoding=encoding, columns=columns)
    classifier = open_source(pipeline, lang, index, code).classifier
    if config or folds or lexical:
        if pipeline:
            raise ParadigmError(
                "Cross-validation trains its own models, so it takes no --pipeline."
            )
        batch = classifier.batch(training_pairs(rows))
        splits = (lexical_splits if lexical else random_splits)(batch.pairs, folds or 5, seed)
        paths = [*(config or []), *(more_configs or [])]
        blocks = {path.stem: read_config(path).get("model") for path in paths} or {"default": None}
        if len(blocks) < len(paths):
            raise ParadigmError("Two configs have the same name. Rename one.")
        runs = {name: cross_validate(make_model(b), batch, splits) for name, b in blocks.items()}
    else:
        runs = {pipeline.name if pipeline else "starter": evaluate(classifier, rows)}
    results = {name: report(outcomes) for name, outcomes in runs.items()}
    print(format_table(results))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_whole(output, [f'{_OPENING}, "results": {json.dumps(results)}}}\n'.encode()])

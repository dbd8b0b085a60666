from pathlib import Path
from typing import Annotated

import typer

from ..errors import ParadigmError
from .common import Code, Columns, Encoding, Pairs, import_code, note


def main(
    pairs: Pairs,
    output: Annotated[Path, typer.Option(help="Where to save the pipeline")],
    index: Annotated[Path | None, typer.Option(help="The index of the corpus")] = None,
    lang: Annotated[
        str | None, typer.Option(help="The language, to train without a corpus")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A config file, or a name such as patterns")
    ] = None,
    from_starter: Annotated[
        bool, typer.Option("--from-starter", help="Adapt the starter model to these pairs")
    ] = False,
    with_index: Annotated[
        bool, typer.Option("--with-index", help="Copy the corpus text into the pipeline")
    ] = False,
    no_index: Annotated[
        bool, typer.Option("--no-index", help="Save no reference to the index")
    ] = False,
    markers: Annotated[Path | None, typer.Option(help="Your own discourse markers")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Labelled pairs as your own lexicon")] = None,
    vectors: Annotated[str | None, typer.Option(help="A pipeline whose vectors to use")] = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
) -> None:
    """Train a model on labelled pairs, and save it as a spaCy pipeline."""
    from ..pairs.files import read_pairs
    from ..pipeline.output import check_output, save_pipeline
    from ..pipeline.pipelines import new_pipeline

    if from_starter and config:
        raise ParadigmError("--from-starter adapts the starter model, so it takes no --config.")
    if with_index and (no_index or not index):
        raise ParadigmError("--with-index needs --index, and cannot go with --no-index.")
    import_code(code)
    check_output(output, None if with_index else index)
    rows = read_pairs(pairs, encoding=encoding, columns=columns)
    if len({row.label for row in rows}) < 2 and not from_starter:
        raise ParadigmError(f"{pairs}: every pair is '{rows[0].label}'. Training needs two labels.")
    nlp, relations = new_pipeline(index, lang, config, embed=with_index)
    own_lexicon = read_pairs(lexicon, encoding=encoding) if lexicon else None
    relations.use(markers=markers, lexicon=own_lexicon, vectors=vectors, encoding=encoding)
    relations.fit(rows, from_starter=from_starter)
    if no_index:
        relations.drop_index()
    save_pipeline(nlp, output)
    print(f"{output}: trained on {len(rows):,} pairs; labels {', '.join(relations.labels)}.")
    if with_index:
        note("The pipeline holds the whole corpus text. Hand it on only if you may.")

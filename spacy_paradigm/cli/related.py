from typing import Annotated

import typer

from .common import Code, IndexDir, Lang, Pipeline, Pos, note, open_source, print_predictions


def main(
    word: str,
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    relation: Annotated[str, typer.Option(help="One of the model's labels")] = "synonym",
    n: Annotated[int, typer.Option("--n", "-n", help="How many words at most")] = 10,
    pos: Pos = None,
    code: Code = None,
) -> None:
    """List the best words in one relation to a word, as TSV."""
    found = open_source(pipeline, lang, index, code).related(word, relation, n, pos=pos)
    print_predictions(found)
    if not found:
        note(f"Found no {relation} of '{word}'.")

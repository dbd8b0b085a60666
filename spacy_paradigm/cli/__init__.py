"""`python -m spacy paradigm`. Every spaCy command imports this, so the commands import late."""

import typer
from spacy.cli import app as spacy_app

from . import (
    classify,
    concordance,
    discover,
    evaluate,
    explain,
    export,
    index,
    patterns,
    related,
    search,
    terms,
    train,
)
from .common import Command, reporting

app = typer.Typer(
    name="paradigm",
    help="Tell synonyms, antonyms and hypernyms apart.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
_MODELS = index, train, classify, evaluate, explain, related, discover, export
_EVIDENCE = terms, concordance, search, patterns
for _module in *_MODELS, *_EVIDENCE:
    app.command(_module.__name__.rpartition(".")[2], cls=Command)(reporting(_module.main))
spacy_app.add_typer(app, name="paradigm")

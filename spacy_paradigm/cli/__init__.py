"""`python -m spacy paradigm`. Every spaCy command imports this, so the commands import late."""

import typer
from spacy.cli import app as spacy_app

from . import classify, discover, evaluate, explain, export, index, related, train
from .common import reporting

app = typer.Typer(
    name="paradigm",
    help="Tell synonyms, antonyms and hypernyms apart.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for _module in index, train, classify, evaluate, explain, related, discover, export:
    app.command(_module.__name__.rpartition(".")[2])(reporting(_module.main))
spacy_app.add_typer(app, name="paradigm")

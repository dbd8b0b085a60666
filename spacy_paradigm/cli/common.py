"""Options and behaviour that the commands share."""

import functools
import gc
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import ParadigmError, ParadigmWarning

if TYPE_CHECKING:
    from ..pairs.pair import Prediction
    from ..pipeline.component import ParadigmRelations

Pairs = Annotated[Path, typer.Argument(help="TSV, CSV, .xlsx or JSON Lines; - for standard input")]
Pipeline = Annotated[Path | None, typer.Option(help="A trained pipeline")]
Lang = Annotated[str | None, typer.Option(help="Use the starter model of this language: en or de")]
IndexDir = Annotated[Path | None, typer.Option(help="Use this index as the corpus")]
Corpus = Annotated[Path, typer.Option(help="The index of the corpus")]
Code = Annotated[Path | None, typer.Option(help="A Python file that registers your own functions")]
Encoding = Annotated[str, typer.Option(help="The encoding of the input files")]
Columns = Annotated[
    str | None,
    typer.Option(help="The pair file's columns, by heading or number: x=Term,y=Other,label=3"),
]
Pos = Annotated[str | None, typer.Option(help="NOUN, VERB, ADJ or ADV")]


def note(message: object) -> None:
    """One line on standard error, free of terminal control characters."""
    print(printable(" ".join(str(message).split())), file=sys.stderr)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


class Command(TyperCommand):
    """Refuses an option that is given twice, of which Click would keep only the last value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not option.multiple and not getattr(option, "is_flag", False):
                note(f"Error: {option.opts[0]} is given {count} times, but takes one value.")
                raise typer.Exit(1)
        return super().parse_args(ctx, args)


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Show warnings and the user's errors as single lines."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        from configparser import Error as ConfigSyntaxError

        from catalogue import RegistryError
        from confection import ConfigValidationError

        # Or each full collection, and the one at exit, would walk all that spaCy has imported.
        gc.freeze()
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8")
        with warnings.catch_warnings():
            warnings.simplefilter("always", ParadigmWarning)
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            try:
                command(*args, **kwargs)
                sys.stdout.flush()
            except BrokenPipeError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            except (
                ParadigmError,
                OSError,
                ConfigValidationError,
                ConfigSyntaxError,
                SyntaxError,
            ) as error:
                note(f"Error: {error}")
                raise typer.Exit(1) from None
            except RegistryError as error:
                note(
                    f"Error: {str(error).split(' If you')[0]} Load your own functions with --code."
                )
                raise typer.Exit(1) from None

    return run


def import_code(code: Path | None) -> None:
    from spacy.util import import_file

    if code is not None:
        import_file("paradigm_user_code", code)


def open_source(
    pipeline: Path | None, lang: str | None, index: Path | None, code: Path | None
) -> "ParadigmRelations":
    from ..pipeline.pipelines import load_relations

    import_code(code)
    return load_relations(pipeline, lang, index)


def open_corpus(index: Path) -> "ParadigmRelations":
    return open_source(None, None, index, None)


def print_predictions(predictions: Iterable["Prediction"]) -> None:
    from ..pairs.files import PREDICTION_COLUMNS, prediction_row, write_table

    write_table(sys.stdout, PREDICTION_COLUMNS, map(prediction_row, predictions))

"""The `regiosite` command."""

import io
import sys
from typing import Annotated

import typer

from regiosite import __version__
from regiosite.cli import (
    conditions,
    curate,
    data,
    descriptors,
    evaluate,
    explain,
    export,
    models,
    predict,
    pretrain,
    reproduce,
    serve,
    train,
)
from regiosite.errors import RegiositeError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # reagents and SMILES are full of square brackets
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    predict.predict,
    explain.explain,
    conditions.conditions,
    serve.serve,
    train.train,
    evaluate.evaluate,
    curate.curate,
    export.export,
    pretrain.pretrain,
    descriptors.descriptors,
    models.models,
    data.data,
    reproduce.reproduce,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"regiosite {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Which C-H bond of a molecule will react, and how sure that is.

    \b
    Try:  regiosite predict "Cc1cccc(Cl)c1" --reaction borylation
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe is otherwise in the ANSI code page, which has no α
    try:
        app()
    except RegiositeError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else "."))

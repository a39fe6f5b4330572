"""`regiosite export`."""

from pathlib import Path
from typing import Annotated

import typer

from regiosite.cli import options
from regiosite.cli.terminal import show_table
from regiosite.cli.train import TableArgument, read_and_report
from regiosite.errors import RegiositeError


def export(
    table: TableArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="A folder without such files.")],
    task: Annotated[
        str, typer.Option(metavar="NAME", help="classification, yield, product or mixed.")
    ] = "classification",
    aromatic: Annotated[bool, typer.Option("--aromatic", help="Only aromatic C-H are candidates.")] = False,
    seed: options.Seed = 0,
    headers: options.Headers = None,
    sheet: options.Sheet = None,
) -> None:
    """Write a table as a T5Chem data folder, split 80/10/10.

    \b
    regiosite export my_reactions.xlsx --task yield -o data
    """
    from regiosite.formats.t5chem import PARTS, part_of
    from regiosite.workflows.t5chem_export import export

    if output.is_file() or any(part_of(output, part) for part in PARTS):
        raise RegiositeError(f"{output} already holds data. Name a new folder.")
    examples = read_and_report(table, headers, sheet).examples
    counts = export(examples, output, task.lower(), aromatic, seed)
    rows = [[part, f"{reactions:,}", f"{lines:,}"] for part, (reactions, lines) in counts.items()]
    show_table(["Part", "Reactions", "Lines"], rows, ("Reactions", "Lines"))
    if unfit := len(examples) - sum(reactions for reactions, _ in counts.values()):
        print(f"{unfit:,} reactions were left out, as they lack what this task needs.")
    print(f"Wrote {output}.")

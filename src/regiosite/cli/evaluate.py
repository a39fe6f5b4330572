"""`regiosite evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from regiosite.cli import options
from regiosite.cli.terminal import progress_bar, say, show_table
from regiosite.cli.train import TableArgument, read_and_report
from regiosite.errors import RegiositeError


def evaluate(
    table: TableArgument,
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A method, or NAME:setting=value,... May be repeated.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="substrate (the default), scaffold, source, random, 80/10/10 or column:NAME."
        ),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, max=1000, metavar="N", help="Not for column: each value is a fold.")] = 5,
    repeats: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Each with other folds and seeds.")] = 1,
    test: Annotated[str | None, typer.Option(metavar="TABLE", help="Train on all of TABLE and test on this.")] = None,
    seed: options.Seed = 0,
    headers: options.Headers = None,
    sheet: options.Sheet = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="For the predictions and a report.")
    ] = None,
) -> None:
    """Measure methods on reactions that they were not trained on, beside a trivial baseline.

    \b
    regiosite evaluate my_reactions.xlsx --split source -o report
    regiosite evaluate my_reactions.xlsx --split column:ligand
    """
    from regiosite.formats.t5chem import part_of
    from regiosite.methods import method_class
    from regiosite.workflows.evaluation import BASELINE, commonest_conditions, run_trials
    from regiosite.workflows.evaluation_report import FILES, write_report
    from regiosite.workflows.figures import figure_rows, figure_tables
    from regiosite.workflows.splits import Split, make_splits

    if test and split:
        raise RegiositeError("Give --split or --test, not both.")
    if not split and not test and (part := part_of(Path(table), "test")):
        test = str(part)
    if output and output.exists():
        for name in FILES:
            options.check_output(output / name, table, test)
    methods = {}
    for text in method or ["default"]:
        name, _, pairs = text.partition(":")
        methods[text] = (name, options.read_settings(pairs.split(",") if pairs else []))
        method_class(name)(seed, **methods[text][1])

    examples = read_and_report(table, headers, sheet).examples
    if test:
        tested = read_and_report(test, headers).examples
        splits = [Split(Path(test).name, examples, tested, repeat) for repeat in range(repeats)]
    else:
        splits = make_splits(examples, split or "substrate", folds, repeats, seed)
    if not any(example.major for one in splits for example in one.tested):
        raise RegiositeError("No reaction to test on has a product or a site.")
    with progress_bar() as progress:
        trials = {text: run_trials(splits, *chosen, seed, progress) for text, chosen in methods.items()}
    trials[BASELINE] = run_trials(splits, BASELINE)

    standard = commonest_conditions(examples)
    figures = list(figure_rows(trials, standard))
    if output:
        how = f"tested on {Path(test).name}" if test else f"{split or 'substrate'} split"
        write_report(output, f"{Path(table).name}, {how}", trials, figures)
        say(f"Wrote {', '.join(FILES)} in {output}.")
    for heading, (header, *rows) in figure_tables(figures).items():
        print(f"\n{heading}")
        show_table(header, rows)
    print(f"\nIn brackets: 95% intervals. Standard conditions: {standard.describe()}.")

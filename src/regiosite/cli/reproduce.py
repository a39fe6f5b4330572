"""`regiosite reproduce`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from regiosite.cli.data import FromFolder, fetch
from regiosite.cli.terminal import progress_bar, say, show_table
from regiosite.cli.train import read_and_report
from regiosite.errors import RegiositeError


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="mtgnn or t5chem.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the tables and pictures.")],
    repeats: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Each with other folds and seeds.")] = 3,
    external: Annotated[
        str | None, typer.Option(metavar="TABLE", help="For mtgnn: further reactions, which are only ever tested on.")
    ] = None,
    rxnfp: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="For t5chem: RXNFP's weights, to add those baselines.")
    ] = None,
    folder: FromFolder = None,
) -> None:
    """Run a paper's comparisons again, on its own data.

    Three repeats take an hour or two on one core. Each finished fit is kept in FOLDER, so the same command resumes
    a run that was cut short.

    \b
    regiosite reproduce mtgnn -o study
    regiosite reproduce t5chem -o study
    """
    if paper not in ("mtgnn", "t5chem"):
        raise RegiositeError(f"There is no study of {paper!r} to reproduce. There are: mtgnn, t5chem.")
    if (external and paper != "mtgnn") or (rxnfp and paper != "t5chem"):
        raise RegiositeError("--external is for mtgnn only, and --rxnfp for t5chem only.")
    if output.is_file():
        raise RegiositeError(f"{output} is a file; the output must be a folder.")
    tables = _mtgnn(output, repeats, external, folder) if paper == "mtgnn" else _t5chem(output, repeats, rxnfp, folder)
    for name, rows in tables.items():
        print(f"\n{name.capitalize()}")
        show_table(list(rows[0]), [[_cell(heading, value) for heading, value in row.items()] for row in rows])
    say(f"Wrote these tables, each prediction and two pictures in {output}.")


def _mtgnn(output: Path, repeats: int, external: str | None, folder: Path | None) -> dict[str, list[dict[str, Any]]]:
    from regiosite.methods import method_class

    method_class("mtgnn")  # names the extra, if it is missing
    from regiosite.formats.datasets.catalogue import data_set
    from regiosite.formats.datasets.labelled import read_data_set
    from regiosite.workflows.mtgnn_study.study import Study

    tested = [example for example in read_and_report(external).examples if example.major] if external else []
    if external and not tested:
        raise RegiositeError("No external reaction has a product or a site.")
    fetch(["ruthenium"], folder)
    paths = data_set("ruthenium").paths()
    study = Study.of_paper(paths["DG.csv"], paths["RX.csv"])
    with progress_bar() as progress:
        return study.reproduce(read_data_set("ruthenium").examples, tested, repeats, output, progress)


def _t5chem(output: Path, repeats: int, rxnfp: Path | None, folder: Path | None) -> dict[str, list[dict[str, Any]]]:
    from regiosite.formats.datasets.labelled import read_data_set
    from regiosite.workflows.t5chem_study.study import Study

    fetch(["roche-paper"], folder)
    with progress_bar() as progress:
        return Study(repeats, rxnfp=rxnfp).reproduce(read_data_set("roche-paper").examples, output, progress)


def _cell(heading: str, value: Any) -> str:
    if isinstance(value, float) and "seconds" not in heading:
        return f"{value:.3f}"
    return "" if value is None else str(value)

"""`regiosite pretrain`."""

from pathlib import Path
from typing import Annotated

import typer

from regiosite.cli import options
from regiosite.cli.data import FromFolder, fetch
from regiosite.cli.terminal import progress_bar
from regiosite.errors import missing_extra


def pretrain(
    stage: Annotated[str, typer.Argument(metavar="STAGE", help="molecules, then reactions, then sites.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the checkpoint.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Molecules or reactions. By default the public set."),
    ] = None,
    base: Annotated[
        str, typer.Option(metavar="FOLDER", help="Start from this; or from a shipped base, named as its stage.")
    ] = "none",
    size: Annotated[str, typer.Option(metavar="NAME", help="Without a base: small or paper.")] = "small",
    epochs: Annotated[int, typer.Option(min=1, max=1000, metavar="N")] = 1,
    augment: Annotated[bool, typer.Option("--augment", help="Spell each molecule anew each time.")] = False,
    rate: Annotated[float, typer.Option(min=0, max=1, metavar="X", help="The peak learning rate.")] = 0.004,
    batch_tokens: Annotated[int, typer.Option(min=1, metavar="N", help="Tokens in a step.")] = 3500,
    seed: options.Seed = 0,
    device: Annotated[str, typer.Option(metavar="NAME", help="cpu, cuda, or auto: a GPU if there is one.")] = "auto",
    folder: FromFolder = None,
    headers: options.Headers = None,
    sheet: options.Sheet = None,
) -> None:
    """Pretrain a base model for the t5 methods. Repeat the command to resume a run that was cut short.

    \b
    regiosite pretrain molecules --size paper --augment -o first
    regiosite pretrain reactions --base first --augment -o second
    regiosite pretrain sites --base second --augment -o third
    regiosite train my_reactions.xlsx --method t5-classify --set base=third -o mine.model
    """
    from regiosite.formats.datasets.pretraining import public_texts
    from regiosite.formats.unlabelled import structure_texts

    try:
        from regiosite.workflows.pretraining import Plan, pretrain
    except ModuleNotFoundError as error:
        raise missing_extra("Pretraining", "t5") from error

    plan = Plan(stage.lower(), base, size, epochs, augment, rate, batch_tokens, seed)
    if not files:
        fetch(["pretraining"], folder)
    texts = structure_texts(files, options.reading_hints(headers, sheet)) if files else public_texts()
    with progress_bar() as progress:
        record = pretrain(plan, texts, output, device, progress)
    left_out = ", ".join(f"{count:,} ({reason})" for reason, count in record["left_out"].items())
    kind = "reactions" if plan.stage == "reactions" else "molecules"
    print(f"Learned from {record['items']:,} {kind}. Left out: {left_out or 'none'}.")
    print(f"Wrote {output} after {record['steps']:,} steps, at a loss of {record['final_loss']:.3f}.")

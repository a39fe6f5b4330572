"""A training table as one of T5Chem's data folders."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from regiosite.chem.reaction import Example
from regiosite.errors import RegiositeError
from regiosite.formats.t5chem import PARTS, write_folder
from regiosite.methods.candidates import (
    Target,
    candidate_reactions,
    group_of,
    observed_groups,
    site_targets,
)
from regiosite.workflows.splits import eighty_ten_ten

TASKS = ("classification", "yield", "product", "mixed")


def export(
    examples: Sequence[Example], folder: Path, task: str, aromatic: bool, seed: int
) -> dict[str, tuple[int, int]]:
    """Returns the reactions and the lines written in each part. With `aromatic`, only aromatic C–H are candidates."""
    if task not in TASKS:
        raise RegiositeError(f"There is no task {task!r}. There are: {', '.join(TASKS)}.")
    groups = observed_groups(examples)
    parts = {
        part: [lines for example in found if (lines := list(_lines(example, groups, task, aromatic)))]
        for part, found in zip(PARTS, eighty_ten_ten(examples, seed), strict=True)
    }
    if not any(parts.values()):
        raise RegiositeError(f"No reaction has what the {task} task needs: a site{' and a yield' * (task == 'yield')}.")
    write_folder(folder, {part: [line for lines in found for line in lines] for part, found in parts.items()})
    return {part: (len(found), sum(map(len, found))) for part, found in parts.items()}


def _lines(example: Example, groups: Mapping[str, str], task: str, aromatic: bool) -> Iterator[tuple[str, str]]:
    reaction, substrate = example.reaction, example.reaction.substrate
    sites = [
        n
        for n, atoms in enumerate(substrate.sites)
        if not aromatic or substrate.mol.GetAtomWithIdx(atoms[0]).GetIsAromatic()
    ]
    if not set(example.major) <= set(sites):
        return  # with its site left out, it would read as a reaction that failed
    texts = candidate_reactions(reaction, example.group or group_of(reaction, groups))
    if task in ("classification", "yield"):
        target: Target = "site_yield" if task == "yield" else "reactivity"
        if (values := site_targets(example, target)) is not None:
            yield from ((texts[n], f"{100 * values[n]:.1f}" if task == "yield" else f"{values[n]:.0f}") for n in sites)
        return
    for site in example.major:
        start, reagents, product = texts[site].split(">")
        yield f"{'Product:' * (task == 'mixed')}{'.'.join(filter(None, [start, reagents]))}>>", product
        if task == "mixed":
            yield f"Reactants:{product}", start
            if reagents:
                yield f"Reagents:{start}>>{product}", reagents

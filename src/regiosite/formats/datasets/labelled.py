"""Each public set as labelled reactions, with the rows that are unfit to learn from set aside by name."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from regiosite.chem.components import read_component
from regiosite.chem.products import incoming_group
from regiosite.chem.reaction import Example
from regiosite.errors import RegiositeError
from regiosite.formats.datasets import jensen, plates, ruthenium, sobo
from regiosite.formats.datasets.catalogue import data_set
from regiosite.formats.examples import Table, read_examples
from regiosite.formats.reading import read_records
from regiosite.formats.records import Problem, Record

LOWEST_YIELD = 30.0  # percent; below it the reported product may not be the major one
_ELECTROPHILES = ("*F", "*Cl", "*Br", "*I", "*[N+](=O)[O-]", "*S(=O)(=O)O")


def _only_file(paths: dict[str, Path]) -> Iterable[Record]:
    (path,) = paths.values()
    return read_records(path)


def _literature_fault(example: Example) -> str:
    conditions = example.reaction.conditions
    if not conditions.catalyst and conditions.partner != read_component("BBr3"):
        return "The catalyst is not recorded."
    return _yield_fault(example)


def _yield_fault(example: Example) -> str:
    if not example.major or (example.yield_percent or 0) < LOWEST_YIELD:
        return f"The yield is missing or under {LOWEST_YIELD:.0f}%."
    return ""


def _patent_fault(example: Example) -> str:
    if example.group not in _ELECTROPHILES:
        return "Not a halogenation, nitration or sulfonation; the other partners hide mapping errors."
    if example.group != incoming_group(example.reaction.conditions.partner):
        return "The partner does not deliver the group that the product shows."
    return ""


_READERS: dict[str, Callable[[dict[str, Path]], Iterable[Record]]] = {
    "roche-literature": _only_file,
    "roche-paper": _only_file,
    "roche-plates": plates.read,
    "sobo": sobo.read,
    "ruthenium": ruthenium.read,
    "patents": _only_file,
    "jensen": jensen.read,
    "minisci": _only_file,
}
_FAULTS = {"roche-literature": _literature_fault, "roche-paper": _yield_fault, "patents": _patent_fault}


def read_data_set(name: str) -> Table:
    """Example ids are `set:id`, so that a model's precedents lead back to their rows."""
    entry = data_set(name)
    if entry.name not in _READERS:
        raise RegiositeError(f"The {entry.name} set holds molecules, not reactions.")
    read = read_examples(_READERS[entry.name](entry.paths()))
    table = Table(problems=read.problems, notes=read.notes)
    for example in read.examples:
        if entry.name in _FAULTS and (fault := _FAULTS[entry.name](example)):
            table.problems.append(Problem(example.line, example.id, fault))
        else:
            table.examples.append(replace(example, id=f"{entry.name}:{example.id}"))
    return _one_row_per_product(table) if entry.name == "roche-paper" else table


def _one_row_per_product(table: Table) -> Table:
    """The first row of each, without its minor isomers."""
    kept: dict[tuple[str, tuple[int, ...]], Example] = {}
    for example in table.examples:
        first = kept.setdefault((example.reaction.substrate.key, example.major), example)
        if first is not example:
            table.problems.append(Problem(example.line, example.id, f"Line {first.line} has the same product."))
    return Table([replace(example, shares={}) for example in kept.values()], table.problems, table.notes)

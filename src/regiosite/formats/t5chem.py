"""T5Chem's data folders: for each of train, val and test, a `.source` and a `.target` file with matching lines."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from regiosite.errors import RegiositeError
from regiosite.formats.reaction_smiles import reaction_scheme
from regiosite.formats.records import Outcome, Record, Tell
from regiosite.formats.results import writing
from regiosite.formats.schemes import resolve
from regiosite.formats.text import text_lines

PARTS = ("train", "val", "test")
SUFFIXES = (".source", ".target")

_OTHER_TASKS = ("Reactants:", "Reagents:")  # in a mixed folder; they repeat the reactions of its Product: lines
_PREFIXES = ("Product:", "Classification:", "Yield:")


class Line(NamedTuple):
    number: int
    source: str
    target: str


def part_of(folder: Path, part: str) -> Path | None:
    """Its `.source` file, if it has one."""
    found = (
        (path for path in sorted(folder.iterdir()) if path.name.lower() == f"{part}.source") if folder.is_dir() else ()
    )
    return next(iter(found), None)


def t5chem_records(path: Path, labels: bool, tell: Tell) -> Iterator[Record]:
    """`path` is either file of a pair. The lines for one substrate's candidate products make one record."""
    files = {one.suffix.lower(): one for one in path.parent.iterdir() if one.stem.lower() == path.stem.lower()}
    for suffix in SUFFIXES[: 1 + labels]:
        if suffix not in files:
            raise RegiositeError(f"{path.name} needs {path.stem}{suffix} beside it.")
    source, target = files[".source"], files[".target"] if labels else None
    are_classes = not target or all(line in ("0", "1", "0.0", "1.0") for _, line in text_lines(target))
    if any(line.startswith(_OTHER_TASKS) for _, line in text_lines(source)):
        tell(f"{source.name} mixes tasks; its Reactants: and Reagents: lines are passed over.")
    for lines in _reactions(_paired(source, target)):
        yield _record(lines, are_classes)


def write_folder(folder: Path, parts: Mapping[str, list[tuple[str, str]]]) -> None:
    """Each part's sources and targets."""
    folder.mkdir(parents=True, exist_ok=True)
    for part, pairs in parts.items():
        for side, suffix in enumerate(SUFFIXES):
            with writing(folder / f"{part}{suffix}") as file:
                file.writelines(f"{pair[side]}\n" for pair in pairs)


def _paired(source: Path, target: Path | None) -> Iterator[Line]:
    if target and (counts := [sum(1 for _ in text_lines(one)) for one in (source, target)])[0] != counts[1]:
        raise RegiositeError(
            f"{source.name} has {counts[0]:,} lines and {target.name} has {counts[1]:,}; they must match."
        )
    for (number, text), (_, answer) in zip_longest(
        text_lines(source), text_lines(target) if target else (), fillvalue=(0, "")
    ):
        if not text.startswith(_OTHER_TASKS):
            yield Line(number, text.partition(":")[2] if text.startswith(_PREFIXES) else text, answer)


def _reactions(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Runs of lines that differ only in their products."""
    run: dict[str, Line] = {}
    opening = ""
    for line in lines:
        start, _, product = line.source.rpartition(">")
        if run and (start != opening or product in run or not product):
            yield list(run.values())
            run = {}
        opening, run[product] = start, line
    if run:
        yield list(run.values())


def _record(lines: list[Line], are_classes: bool) -> Record:
    first = lines[0]
    scheme = reaction_scheme(first.source)
    if scheme is None:
        return Record(first.number, error="The line is not a reaction SMILES with two > signs.")
    if not first.target:
        return Record(first.number, scheme=scheme)
    if not scheme.products:
        return Record(first.number, scheme=replace(scheme, products=(first.target,)))
    amounts = {line.source.rpartition(">")[2]: _amount(line.target) for line in lines}
    if not all(0 <= amount <= 100 for amount in amounts.values()):
        return Record(
            first.number, error="A target of this reaction is neither a class (0 or 1) nor a yield in percent."
        )
    formed = sorted(filter(amounts.__getitem__, amounts), key=amounts.__getitem__, reverse=True)
    # One product is enough to tell the substrate from the other reactants.
    record = resolve(Record(first.number, scheme=replace(scheme, products=tuple(formed[:1]) or scheme.products)))
    if not formed:
        return replace(record, outcomes=(), works_text="no")
    if not are_classes:
        return replace(record, outcomes=tuple(Outcome(one, yield_text=f"{amounts[one]:f}%") for one in formed))
    return replace(record, outcomes=tuple(Outcome(one, share=1.0 if formed[1:] else None) for one in formed))


def _amount(text: str) -> float:
    with suppress(ValueError):
        return float(text.removesuffix("%").replace(",", "."))
    return -1

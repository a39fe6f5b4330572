"""Ways to hold reactions out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regiosite.chem.reaction import ROLES, Example
from regiosite.errors import RegiositeError
from regiosite.methods.folds import GROUPINGS, grouped_folds

SPLITS = ("random", *GROUPINGS, "80/10/10", "column:NAME")
MAX_VALUES = 200  # of a column whose values are left out in turn


@dataclass(frozen=True)
class Split:
    label: str
    training: Sequence[Example]
    tested: Sequence[Example]
    repeat: int = 0  # also added to the seed
    groups: Sequence[str] = ()  # for each tested example, what it is not independent of; by default its substrate


def make_splits(examples: Sequence[Example], name: str, folds: int = 5, repeats: int = 1, seed: int = 0) -> list[Split]:
    if name.startswith("column:"):
        return leave_each_out(examples, _column(examples, name.removeprefix("column:")), repeats)
    if name == "80/10/10":
        parts = [eighty_ten_ten(examples, seed + repeat) for repeat in range(repeats)]
        # The part for validation goes unused, since no method here picks an epoch.
        return [Split("test", training, tested, repeat) for repeat, (training, _, tested) in enumerate(parts)]
    if name not in SPLITS:
        raise RegiositeError(f"There is no split {name!r}. There are: {', '.join(SPLITS)}.")
    keys = list(map(str, range(len(examples)))) if name == "random" else list(map(GROUPINGS[name], examples))
    if len(set(keys)) < 2:
        raise RegiositeError(f"The {name} split needs at least two different values of {name}.")
    splits = []
    for repeat in range(repeats):
        labels = [str(fold + 1) for fold in grouped_folds(keys, folds, seed + repeat)]
        splits += _by_label(examples, labels, repeat, keys if name != "random" else [])
    return splits


def leave_each_out(examples: Sequence[Example], values: Sequence[str], repeats: int = 1) -> list[Split]:
    if not 2 <= len(set(values)) <= MAX_VALUES:
        raise RegiositeError(f"To leave each value out there must be 2 to {MAX_VALUES}, not {len(set(values))}.")
    return [split for repeat in range(repeats) for split in _by_label(examples, values, repeat, [])]


def eighty_ten_ten(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example], list[Example]]:
    """The T5Chem paper's random parts: for training, validation and testing."""
    shuffled = [examples[index] for index in np.random.default_rng(seed).permutation(len(examples))]
    tenth = math.ceil(len(examples) / 10)
    return shuffled[2 * tenth :], shuffled[tenth : 2 * tenth], shuffled[:tenth]


def _by_label(examples: Sequence[Example], labels: Sequence[str], repeat: int, keys: Sequence[str]) -> list[Split]:
    splits = []
    for label in sorted(set(labels)):
        held = np.array(labels) == label
        training, tested = ([examples[i] for i in np.flatnonzero(side).tolist()] for side in (~held, held))
        groups = [keys[i] for i in np.flatnonzero(held).tolist()] if keys else []
        splits.append(Split(label, training, tested, repeat, groups))
    return splits


def _column(examples: Sequence[Example], name: str) -> list[str]:
    if name.lower() in ROLES:  # by substance, however it is spelled
        return [getattr(example.reaction.conditions, name.lower()).name for example in examples]
    headers = {header.casefold(): header for example in examples for header in example.columns}
    if name.casefold() not in headers:
        raise RegiositeError(f"The table has no column {name!r}. Its columns: {', '.join(headers.values())}.")
    return [example.columns.get(headers[name.casefold()], "") for example in examples]

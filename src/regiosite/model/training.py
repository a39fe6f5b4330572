"""From a table to a model."""

import hashlib
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from regiosite.chem.reaction import Example
from regiosite.errors import RegiositeError
from regiosite.files import STANDARD_INPUT, on_disk
from regiosite.formats.datasets.catalogue import DATA_SETS
from regiosite.formats.examples import Table, read_examples
from regiosite.formats.headers import NO_HINTS, Hints
from regiosite.formats.layouts import table_records
from regiosite.formats.reading import read_records
from regiosite.methods import method_class
from regiosite.methods.base import Scores
from regiosite.methods.candidates import observed_groups
from regiosite.methods.folds import GROUPINGS, grouped_folds
from regiosite.methods.precedents import Precedents
from regiosite.methods.top_site import top_site_scores
from regiosite.model.model import Card, Model
from regiosite.model.scope import Scope
from regiosite.progress import Progress, silent

MIN_REACTIONS = 10
MIN_SUBSTRATES = 3

TableLike = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def train(
    table: TableLike,
    method: str = "default",
    seed: int = 0,
    *,
    headers: Mapping[str, str] | None = None,
    sheet: str | None = None,
    **settings: Any,
) -> Model:
    """Learn from a file, a DataFrame or a list of dicts. Rows that cannot be used are in the model's `problems`.

    `headers` names columns that are not recognised, as in `{"substrate": "Edukt"}`.
    """
    read = read_table(table, Hints(headers or {}, sheet))
    if read.problems:
        first = read.problems[0]
        warnings.warn(f"{len(read.problems)} rows could not be used; see model.problems. First, {first}", stacklevel=2)
    return train_on(read, table, method, seed, settings)


def read_table(table: TableLike, hints: Hints = NO_HINTS) -> Table:
    """A path, `-` for standard input, a public set's name, or rows in memory."""
    if isinstance(table, str) and table in DATA_SETS and not Path(table).is_file():
        from regiosite.formats.datasets.labelled import read_data_set

        return read_data_set(table)
    if isinstance(table, str | os.PathLike):
        notes: list[str] = []
        with on_disk(table) as path:
            read = read_examples(read_records(path, hints, notes.append))
        read.notes += notes
        return read
    rows = table.to_dict("records") if hasattr(table, "to_dict") else list(table)
    header = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[_cell(row.get(name)) for name in header] for row in rows]
    return read_examples(table_records(enumerate([list(map(str, header)), *cells], 1), hints))


def train_on(
    table: Table, origin: TableLike, method: str, seed: int, settings: Mapping[str, Any], progress: Progress = silent
) -> Model:
    """`fit`, with the table's provenance and a held-out score on the card."""
    model = fit(table.examples, method, seed, settings, progress)
    model.problems = table.problems
    model.card.scores = model.card.scores or _held_out(table.examples, method, seed, settings, progress)
    data: dict[str, Any] = {"name": "a table in memory", "reactions": len(table.examples)}
    if isinstance(origin, str | os.PathLike):
        path = Path("standard input" if str(origin) == STANDARD_INPUT else origin)
        model.card.name, data["name"] = path.stem, path.name
        if path.is_file():
            with path.open("rb") as file:
                data["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
    model.card.data = [data]
    return model


def fit(
    examples: Sequence[Example],
    method: str = "default",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Model:
    if not 0 <= seed < 2**31:
        raise RegiositeError(f"The seed must be from 0 to {2**31 - 1}.")
    learner = method_class(method)(seed, **(settings or {}))
    sited = [example for example in examples if example.major]
    _require_enough(sited)
    scores = learner.fit(examples, progress)
    standard = Counter(example.reaction.conditions for example in sited).most_common(1)[0][0]
    return Model(
        method, learner, standard, Precedents.of(sited), Scope.of(sited), observed_groups(sited), Card(scores=scores)
    )


def _cell(value: Any) -> str:
    from rdkit import Chem

    if isinstance(value, Chem.Mol):
        return Chem.MolToSmiles(value)
    return "" if value is None or str(value) in ("nan", "<NA>") else str(value)


def _require_enough(sited: Sequence[Example]) -> None:
    choices = [example for example in sited if len(example.major) < len(example.reaction.substrate.sites)]
    substrates = len({example.reaction.substrate.key for example in choices})
    if len(choices) < MIN_REACTIONS or substrates < MIN_SUBSTRATES:
        raise RegiositeError(
            f"The table is too small to learn from: it has {len(choices)} usable reactions on {substrates} substrates, "
            f"and needs at least {MIN_REACTIONS} on {MIN_SUBSTRATES}. A usable one has a product or a site, "
            "and a substrate with more than one kind of C–H."
        )


def _held_out(
    examples: Sequence[Example], method: str, seed: int, settings: Mapping[str, Any], progress: Progress
) -> Scores:
    """For a method that scores nothing itself: a second fit, without a fifth of the substrates."""
    sited = [example for example in examples if example.major]
    folds = grouped_folds(list(map(GROUPINGS["substrate"], sited)), 5, seed)
    tested = [example for example, fold in zip(sited, folds, strict=True) if fold == folds.max()]
    learner = method_class(method)(seed, **settings)
    kept = [example for example, fold in zip(sited, folds, strict=True) if fold != folds.max()]
    learner.fit(kept, progress)
    reactions = [example.reaction for example in tested]
    estimates = learner.predict(reactions, Precedents.of(kept).nearness(reactions))
    right = [int(e.probabilities.argmax()) in example.major for e, example in zip(estimates, tested, strict=True)]
    return {"substrate": top_site_scores(np.array(right), np.array([e.probabilities.max() for e in estimates]))}

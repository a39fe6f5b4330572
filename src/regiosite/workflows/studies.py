"""What the papers' studies share: named settings, a key for each finished fit, and tables of results."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import joblib

from regiosite import __version__
from regiosite.files import replacing
from regiosite.formats.results import save_rows
from regiosite.methods import method_class
from regiosite.workflows.evaluation import Trial
from regiosite.workflows.splits import Split

Row = dict[str, Any]


@dataclass(frozen=True)
class Variant:
    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    def fingerprint(self, split: Split, *more: Any) -> str:
        """Of the inputs that decide a fit's result."""
        settings = {**method_class(self.method).defaults, **self.settings}
        settings = {name: value.read_bytes() if isinstance(value, Path) else value for name, value in settings.items()}
        rows = [
            repr([(e.reaction.substrate.key, [part.key for part in e.reaction.conditions], e.major) for e in side])
            for side in (split.training, split.tested)
        ]
        return joblib.hash([__version__, self.method, repr(settings), rows, split.repeat, *more])


class Tested(Protocol):
    @property
    def trials(self) -> list[Trial]: ...


def trials_in(runs: Iterable[Tested]) -> list[Trial]:
    return [trial for run in runs for trial in run.trials]


def save_table(path: Path, rows: Iterable[Row]) -> list[Row]:
    """Returns the rows as written, rounded."""
    rounded = [{name: _cell(value) for name, value in row.items()} for row in rows]
    if rounded:
        save_rows(rounded, list(rounded[0]), path)
    return rounded


def save_pictures(folder: Path, pictures: Mapping[str, bytes]) -> None:
    for name, data in pictures.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(data)


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    return None if math.isnan(value) else round(float(value), 4)

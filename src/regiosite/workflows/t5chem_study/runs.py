"""One model trained and tested on one split, remembered on disk so that the study can resume."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from regiosite.chem.written import Written
from regiosite.files import replacing
from regiosite.methods.base import Estimate
from regiosite.model.training import fit
from regiosite.workflows.evaluation import Trial, estimates, trials_of
from regiosite.workflows.splits import Split
from regiosite.workflows.studies import Variant
from regiosite.workflows.t5chem_study.protocols import sobo_examples


@dataclass(frozen=True)
class Run:
    trials: list[Trial]
    sobo: list[Estimate]
    seconds: float  # of processor time, to fit


def run(variant: Variant, split: Split, cache: Path) -> Run:
    path = cache / f"{variant.fingerprint(split)}.json"
    if not path.is_file():
        started = time.process_time()
        model = fit(split.training, variant.method, split.repeat, variant.settings)
        seconds = time.process_time() - started
        answers = list(map(vars, estimates(model, [*split.tested, *sobo_examples()])))
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps({"seconds": seconds, "answers": answers}, default=lambda array: array.tolist()))
    saved = json.loads(path.read_bytes())
    found, tested = list(map(_estimate, saved["answers"])), len(split.tested)
    return Run(trials_of(split, found[:tested]), found[tested:], saved["seconds"])


def _estimate(fields: dict[str, Any]) -> Estimate:
    written = fields.pop("written")
    arrays: dict[str, Any] = {
        name: np.array(value) if isinstance(value, list) else value for name, value in fields.items()
    }
    return Estimate(**arrays, written=written and tuple(map(Written._make, written)))

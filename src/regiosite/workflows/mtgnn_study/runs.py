"""One model trained and tested on one split, remembered on disk so that a study can resume."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from regiosite.descriptors.learned import shipped_network
from regiosite.files import replacing
from regiosite.methods.base import Estimate
from regiosite.methods.mtgnn.base import MechanisticMethod
from regiosite.model.training import fit
from regiosite.workflows.evaluation import Trial, estimates, trials_of
from regiosite.workflows.splits import Split
from regiosite.workflows.studies import Variant


@dataclass(frozen=True)
class Run:
    split: Split
    arrays: Mapping[str, np.ndarray]  # as `_measure` names them

    @property
    def trials(self) -> list[Trial]:
        ends = np.cumsum([len(example.reaction.substrate.sites) for example in self.split.tested])
        return trials_of(self.split, list(map(Estimate, np.split(self.arrays["probabilities"], ends[:-1]))))

    @property
    def attention(self) -> list[np.ndarray]:
        """For each training reaction."""
        ends = np.cumsum([example.reaction.substrate.mol.GetNumAtoms() for example in self.split.training])
        return np.split(self.arrays["attention"], ends[:-1])


def run(variant: Variant, split: Split, cache: Path, inspect: bool = False) -> Run:
    """With `inspect`, the run also has the encodings and any attention."""
    network = hashlib.sha256(shipped_network().graph).hexdigest()
    path = cache / f"{variant.fingerprint(split, network, inspect)}.npz"
    if not path.is_file():
        arrays: dict[str, Any] = _measure(variant, split, inspect)
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **arrays)
    with np.load(path) as saved:
        return Run(split, dict(saved))


def _measure(variant: Variant, split: Split, inspect: bool) -> dict[str, np.ndarray]:
    started = time.process_time()
    model = fit(split.training, variant.method, split.repeat, variant.settings)
    seconds, method = time.process_time() - started, model.method
    assert isinstance(method, MechanisticMethod)
    training, tested = ([example.reaction for example in side] for side in (split.training, split.tested))
    arrays = {
        "seconds": np.array(seconds),
        "probabilities": np.concatenate([found.probabilities for found in estimates(model, split.tested)]),
        "properties": np.array([method.reference_properties(tested), method.predicted_properties(tested)]),
    }
    if inspect:
        arrays |= {"training_encodings": method.encodings(training), "tested_encodings": method.encodings(tested)}
        if attend := getattr(method, "attention", None):
            arrays["attention"] = np.concatenate(list(map(attend, training)))
    return arrays

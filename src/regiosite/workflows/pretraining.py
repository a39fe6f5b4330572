"""One stage of pretraining the language model, into a folder. A run that was cut short goes on when repeated."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from rdkit import rdBase

from regiosite.errors import RegiositeError
from regiosite.files import replacing
from regiosite.methods.t5 import corpus
from regiosite.methods.t5.batching import shuffled_epochs
from regiosite.methods.t5.checkpoints import starting_point
from regiosite.methods.t5.optimising import choose_device, optimise
from regiosite.methods.t5.pretraining import Lessons, molecule_lessons, reaction_lessons
from regiosite.methods.t5.site_lessons import site_lessons
from regiosite.progress import Progress, silent

RECORD, STATE = "pretraining.json", "unfinished.pt"
STAGES: dict[str, tuple[Callable[..., corpus.Corpus], Callable[..., Lessons]]] = {
    "molecules": (corpus.molecules, molecule_lessons),
    "reactions": (corpus.reactions, reaction_lessons),
    "sites": (corpus.molecules_with_sites, site_lessons),
}


@dataclass(frozen=True)
class Plan:
    stage: str
    base: str = "none"
    size: str = "small"  # where there is no base
    epochs: int = 1
    augment: bool = False
    rate: float = 0.004
    batch_tokens: int = 3500
    seed: int = 0


def pretrain(
    plan: Plan, texts: Iterable[str], folder: Path, device: str = "auto", progress: Progress = silent
) -> dict[str, Any]:
    """`texts` are SMILES and reaction SMILES. Returns the record that is also written beside the checkpoint."""
    if plan.stage not in STAGES:
        raise RegiositeError(f"There is no stage {plan.stage!r}. There are: {', '.join(STAGES)}.")
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not (folder / RECORD).is_file()):
        raise RegiositeError(f"{folder} already holds something else. Name a new folder.")
    checkpoint = starting_point(plan.base, plan.size, plan.seed)
    checkpoint.network.head = None
    device = choose_device(device)
    gather, teach = STAGES[plan.stage]
    progress("Reading", 0, 0)
    with rdBase.BlockLogs():
        found = gather(texts)
    if not found.items:
        raise RegiositeError(f"The input holds nothing that the {plan.stage} stage can learn from.")
    run = asdict(plan) | {"items": len(found.items), "sha256": hashlib.sha256(repr(found.items).encode()).hexdigest()}
    record = _begin(folder, run | {"left_out": dict(found.left_out)}, run)
    if "final_loss" in record:
        return record

    lengths, loss = teach(checkpoint.network, found.items, plan.augment)
    checkpoint.network.to(device)
    batches = shuffled_epochs(lengths, plan.batch_tokens, plan.epochs, plan.seed)
    with rdBase.BlockLogs():
        losses = optimise(
            checkpoint.network, batches, loss, plan.rate, plan.seed, progress, "Pretraining", folder / STATE
        )
    checkpoint.network.head = None
    for name, data in checkpoint._replace(notation="compact").to_files(torch.float16).items():
        _write(folder / name, data)
    record |= {"steps": len(losses), "final_loss": round(fmean(losses[-max(len(losses) // 50, 1) :]), 4)}
    _write(folder / RECORD, json.dumps(record, indent=1).encode())
    (folder / STATE).unlink(missing_ok=True)
    return record


def _begin(folder: Path, record: dict[str, Any], run: dict[str, Any]) -> dict[str, Any]:
    """The folder's record, which must be of this very run."""
    if not (folder / RECORD).is_file():
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / RECORD, json.dumps(record, indent=1).encode())
    earlier = json.loads((folder / RECORD).read_bytes())
    if differing := [name for name, value in run.items() if earlier.get(name) != value]:
        what = "other input" if differing[0] in ("items", "sha256") else f"another {differing[0]}"
        raise RegiositeError(f"{folder} holds a run with {what}. Repeat that command, or name a new folder.")
    return earlier


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)

"""Fit the descriptor network to xTB's labels, score it on molecules held out, and export it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from rdkit import Chem
from torch import Tensor

from regiosite.descriptors.exporting import export_graph
from regiosite.descriptors.graph import Graphs
from regiosite.descriptors.labelling import read_labels
from regiosite.descriptors.muon import Muon
from regiosite.descriptors.network import DescriptorNetwork
from regiosite.descriptors.network_inputs import network_inputs
from regiosite.descriptors.quantities import ATOM_QUANTITIES, MOLECULE_QUANTITIES, SITE_ENERGIES
from regiosite.files import replacing

BATCH = 128
HELD_OUT_ONE_IN = 25
LEARNING_RATE = 4e-3
MOLECULE_WEIGHT = 0.3
# Selectivity lies in the differences between one molecule's carbons, which are small beside those between molecules.
CONTRAST_WEIGHT = 1.0
_CARBON_COLUMN = 1
_WEIGHTS = torch.tensor([2.0 if name in SITE_ENERGIES else 1.0 for name in ATOM_QUANTITIES])


@dataclass(frozen=True)
class _Batch:
    inputs: dict[str, Tensor]
    atom_labels: Tensor
    molecule_labels: Tensor


class Trainer:
    def __init__(self, labels: Path, seed: int = 0) -> None:
        torch.manual_seed(seed)
        rows = list(read_labels(labels))
        held_out = [zlib.crc32(row[0].encode()) % HELD_OUT_ONE_IN == 0 for row in rows]
        self.counts: dict[str, float] = {"trained_on": len(rows) - sum(held_out), "held_out": sum(held_out)}
        self.training = _batches([row for row, out in zip(rows, held_out, strict=True) if not out])
        self.held_out = _batches([row for row, out in zip(rows, held_out, strict=True) if out])
        self.network = DescriptorNetwork(self.training[0].inputs["atoms"].shape[1])
        self.network.atom_units.copy_(_units([batch.atom_labels for batch in self.training]))
        self.network.molecule_units.copy_(_units([batch.molecule_labels for batch in self.training]))
        contrasts = [_contrast(batch, batch.atom_labels) for batch in self.training]
        self.contrast_scale = _units(contrasts)[1]

    def run(self, epochs: int, checkpoint: Path) -> Iterator[int]:
        """Yield the number of each epoch as it ends. A later run goes on from `checkpoint`."""
        is_square = {p: p.ndim == 2 and p.shape[0] == p.shape[1] for p in self.network.parameters()}
        optimisers = [
            Muon([p for p in is_square if is_square[p]], weight_decay=0.02),
            torch.optim.AdamW([p for p in is_square if not is_square[p]], weight_decay=0.0),
        ]
        done = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            done = saved["epochs"]
            self.network.load_state_dict(saved["network"])
            for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
                optimiser.load_state_dict(state)
        steps = len(self.training)
        for epoch in range(done, epochs):
            for step, index in enumerate(np.random.default_rng(epoch).permutation(steps), epoch * steps):
                loss = self._loss(self.training[index])
                self.network.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 100, 1 - step / (epochs * steps))
                    optimiser.step()
            states = [optimiser.state_dict() for optimiser in optimisers]
            with replacing(checkpoint) as draft:
                torch.save({"epochs": epoch + 1, "network": self.network.state_dict(), "optimisers": states}, draft)
            yield epoch + 1

    def _loss(self, batch: _Batch) -> Tensor:
        atoms, molecules = self.network(**batch.inputs)
        errors = atoms - batch.atom_labels
        atom_loss = _huber(errors / self.network.atom_units[1])
        contrast_loss = _huber(_contrast(batch, errors) / self.contrast_scale)
        molecule_loss = _huber((molecules - batch.molecule_labels) / self.network.molecule_units[1])
        return (
            (atom_loss + CONTRAST_WEIGHT * contrast_loss) * _WEIGHTS
        ).mean() + MOLECULE_WEIGHT * molecule_loss.mean()

    @torch.no_grad()
    def scores(self) -> dict[str, dict[str, float]]:
        """Pearson R on the held-out molecules: overall, and for differences among one molecule's carbons."""
        outputs = [self.network(**batch.inputs) for batch in self.held_out]
        atoms = [atoms + 0 * batch.atom_labels for (atoms, _), batch in zip(outputs, self.held_out, strict=True)]
        atom_labels = [batch.atom_labels for batch in self.held_out]
        molecule_labels = [batch.molecule_labels for batch in self.held_out]
        return {
            "overall": _pearson(ATOM_QUANTITIES, atoms, atom_labels)
            | _pearson(MOLECULE_QUANTITIES, [molecules for _, molecules in outputs], molecule_labels),
            "within_molecule": _pearson(
                ATOM_QUANTITIES,
                list(map(_contrast, self.held_out, atoms)),
                list(map(_contrast, self.held_out, atom_labels)),
            ),
        }

    def export(self, path: Path) -> None:
        model = export_graph(self.network, self.training[0].inputs, 1, ["atom_values", "molecule_values"])
        _halve_weights(model)
        with replacing(path) as draft:
            draft.write_bytes(model.SerializeToString())


def _batches(rows: list[tuple[str, np.ndarray, np.ndarray]]) -> list[_Batch]:
    batches = []
    for start in range(0, len(rows), BATCH):
        smiles, atoms, molecules = zip(*rows[start : start + BATCH], strict=True)
        inputs = network_inputs(Graphs([Chem.MolFromSmiles(text) for text in smiles]))
        tensors = {name: torch.from_numpy(values) for name, values in inputs.items()}
        batches.append(
            _Batch(tensors, torch.tensor(np.vstack(atoms)).float(), torch.tensor(np.array(molecules)).float())
        )
    return batches


def _units(labels: list[Tensor]) -> Tensor:
    values = torch.cat(labels).numpy()
    return torch.tensor(np.array([np.nanmean(values, 0), np.nanstd(values, 0)]))


def _contrast(batch: _Batch, values: Tensor) -> Tensor:
    """Each carbon's value less the mean over its molecule's labelled carbons; NaN elsewhere."""
    owner = batch.inputs["molecule"]
    known = ~values.isnan() & (batch.inputs["atoms"][:, _CARBON_COLUMN, None] > 0)
    zeros = values.new_zeros(batch.molecule_labels.shape[0], values.shape[1])
    filled = torch.where(known, values, 0)
    means = zeros.index_add(0, owner, filled) / zeros.index_add(0, owner, known.float()).clamp(min=1)
    return torch.where(known, filled - means.index_select(0, owner), torch.nan)


def _huber(errors: Tensor) -> Tensor:
    """The mean loss of each column over its known rows."""
    known = ~errors.isnan()
    filled = torch.where(known, errors, 0)
    losses = torch.nn.functional.smooth_l1_loss(filled, torch.zeros_like(filled), reduction="none", beta=0.3)
    return losses.sum(0) / known.sum(0).clamp(min=20)


def _pearson(names: tuple[str, ...], predicted: list[Tensor], labels: list[Tensor]) -> dict[str, float]:
    pairs = zip(names, torch.cat(predicted).numpy().T, torch.cat(labels).numpy().T, strict=True)
    return {name: round(float(np.corrcoef(x[~np.isnan(y)], y[~np.isnan(y)])[0, 1]), 3) for name, x, y in pairs}


def _halve_weights(model: onnx.ModelProto) -> None:
    """Store the matrices as float16, since every model file carries a copy. They are widened again on loading."""
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and np.prod(weights.dims) > 2000:
            name = weights.name
            halved = onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))

"""MT-GNN's attention and encodings, as PNG. Each takes its values by model."""

import io
from collections.abc import Mapping

import matplotlib.figure
import numpy as np

from regiosite.chem.molecule import Molecule
from regiosite.drawing.grid import Cell, molecule_grid


def attention_sheet(attention: Mapping[str, Mapping[str, tuple[Molecule, np.ndarray]]]) -> bytes:
    """A row for each model, of molecules by caption with a value from 0 to 1 for each atom."""
    rows = {
        model: [
            Cell(molecule, dict(enumerate(values.tolist())), caption) for caption, (molecule, values) in found.items()
        ]
        for model, found in attention.items()
    }
    return molecule_grid(rows, 240, 170, values=False).png(1.5)


def encoding_plot(points: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> bytes:
    """From the training and the tested reactions' first two principal components."""
    figure = matplotlib.figure.Figure(figsize=(2.7 * len(points), 3.2), layout="constrained")
    panels = figure.subplots(1, len(points), squeeze=False)[0]
    for axes, (model, (training, tested)) in zip(panels, points.items(), strict=True):
        axes.plot(*training.T, "o", c="0.6", alpha=0.5, markersize=3, label="training")
        axes.plot(*tested.T, "^", c="#D55E00", markersize=5, label="tested")
        axes.set(title=model, xlabel="First component")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Second component")
    figure.legend(handles=list(panels[0].lines), loc="outside lower center", frameon=False, ncols=2)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=130)
    return file.getvalue()

"""The T5Chem study's pictures, as PNG. Each takes its values by model."""

import io
from collections.abc import Mapping, Sequence

import matplotlib.figure

from regiosite.chem.molecule import Molecule
from regiosite.drawing.evaluation_plots import Pairs
from regiosite.drawing.grid import Cell, molecule_grid
from regiosite.methods.base import REACTIVE_YIELD, Estimate


def answer_sheet(molecules: Sequence[Molecule], answers: Mapping[str, Sequence[Estimate]]) -> bytes:
    """A row for each model. Shades are the chance of being the major site."""
    rows = {model: list(map(_cell, molecules, found)) for model, found in answers.items()}
    return molecule_grid(rows, 300, 200, values=True).png(1.1)


def parity_plots(yields: Pairs) -> bytes:
    """From the observed and the predicted yields at every site. The lines mark the threshold for reacting."""
    figure = matplotlib.figure.Figure(figsize=(2.7 * len(yields), 3), layout="constrained")
    panels = figure.subplots(1, len(yields), squeeze=False, sharey=True)[0]
    for axes, (model, pairs) in zip(panels, yields.items(), strict=True):
        axes.axline((0, 0), slope=1, c="0.7", linewidth=1, linestyle="--")
        for line in (axes.axhline, axes.axvline):
            line(REACTIVE_YIELD, c="0.85", linewidth=1)
        axes.plot(*pairs, "o", c="#0072B2", alpha=0.3, markersize=3, markeredgewidth=0)
        axes.set(title=model, xlabel="Observed yield, %", xlim=(-3, 103), ylim=(-3, 103))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Predicted yield, %")
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=110)
    return file.getvalue()


def _cell(molecule: Molecule, estimate: Estimate) -> Cell:
    shades = {atom: float(estimate.probabilities[site]) for site, atoms in enumerate(molecule.sites) for atom in atoms}
    if estimate.reactive is None:
        return Cell(molecule, shades, "")
    count = int(estimate.reactive.sum())
    return Cell(molecule, shades, f"{count or 'no'} site{'s' * (count > 1)} called reactive")

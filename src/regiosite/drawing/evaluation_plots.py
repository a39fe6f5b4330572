"""Plots of held-out predictions, as SVG. Each takes its values by method."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regiosite.methods.top_site import calibration_bins

Pairs = Mapping[str, tuple[np.ndarray, np.ndarray]]

# Okabe and Ito's colours, each with a marker of its own so that print keeps them apart.
_STYLES = list(zip(["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"] * 2, "os^Dv*x+1P<>", strict=True))
_FEWEST_IN_BIN = 5


def reliability_plot(answers: Pairs) -> str:
    """From each first answer's probability, and whether it was right."""
    axes = _axes("Are the probabilities honest?", "Stated probability", "Share right", diagonal=1)
    for number, (probability, right) in enumerate(answers.values()):
        bins = calibration_bins(probability)
        members = [bins == found for found in np.unique(bins) if (bins == found).sum() >= _FEWEST_IN_BIN]
        colour, marker = _STYLES[number % len(_STYLES)]
        axes.plot([probability[m].mean() for m in members], [right[m].mean() for m in members], marker + "-", c=colour)
    return _svg(axes, answers)


def coverage_plot(answers: Pairs) -> str:
    axes = _axes("Keeping only the surest answers", "Share of answers kept", "Share right")
    for number, (probability, right) in enumerate(answers.values()):
        kept = np.arange(1, len(right) + 1)
        accuracy = np.cumsum(right[np.argsort(-probability, kind="stable")]) / kept
        colour, marker = _STYLES[number % len(_STYLES)]
        axes.plot(kept / len(right), accuracy, marker + "-", c=colour, markevery=0.2)
    axes.set(xlim=(0, 1), ylim=(0, 1.03))
    return _svg(axes, answers)


def yield_plot(yields: Pairs, title: str) -> str:
    """From the observed and the predicted yields."""
    axes = _axes(title, "Observed, %", "Predicted, %", diagonal=100)
    for number, (observed, predicted) in enumerate(yields.values()):
        colour, marker = _STYLES[number % len(_STYLES)]
        axes.plot(observed, predicted, marker, c=colour, alpha=0.35, markersize=3, rasterized=True)
    return _svg(axes, yields)


def _axes(title: str, across: str, up: str, diagonal: float = 0) -> Axes:
    axes = Figure(figsize=(3.8, 4.1), layout="constrained").subplots()
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    if diagonal:
        axes.axline((0, 0), slope=1, c="0.7", linewidth=1, linestyle="--")
        axes.set(xlim=(0, 1.03 * diagonal), ylim=(0, 1.03 * diagonal))
    return axes


def _svg(axes: Axes, methods: Pairs) -> str:
    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure is not None
    legend = figure.legend(axes.lines[-len(methods) :], methods, loc="outside lower center", frameon=False, ncols=2)
    for label in legend.get_texts():
        label.set_parse_math(False)
    figure.savefig(text, format="svg", dpi=150, metadata={"Date": None})
    return text.getvalue()

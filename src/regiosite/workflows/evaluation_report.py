"""An evaluation's folder: the figures, each prediction, and one self-contained page."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from regiosite.chem.depiction import draw_svg
from regiosite.chem.positions import Positions
from regiosite.drawing import evaluation_plots
from regiosite.files import replacing
from regiosite.formats.results import save_rows
from regiosite.workflows.evaluation import BASELINE, Trial, trial_rows
from regiosite.workflows.figures import figure_tables

FILES = ("figures.csv", "predictions.csv", "report.html")
MISSES = 12

Trials = Mapping[str, Sequence[Trial]]

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 72rem; padding: 0 1rem; color: #1c2530 }
table { border-collapse: collapse; margin-bottom: 1rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem 1.4rem .2rem 0; border-bottom: 1px solid #dde2e8; text-align: left }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 1rem }
figure { margin: 0; padding: .6rem; border: 1px solid #dde2e8; border-radius: 6px; overflow-wrap: anywhere }
img { width: 100% } small { color: #55606e }
"""


def write_report(folder: Path, title: str, trials: Trials, figures: Sequence[dict[str, Any]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in zip(FILES, (figures, list(trial_rows(trials))), strict=False):
        save_rows(rows, list(rows[0]), folder / name)
    parts = [f"<h1>{escape(title)}</h1><p>In brackets: 95% intervals, from a bootstrap over the held-out groups.</p>"]
    parts.append(f'<div class="grid">{"".join(_image(svg, name) for name, svg in _plots(trials).items())}</div>')
    for heading, (header, *body) in figure_tables(figures).items():
        lines = [_table_row("th", header), *(_table_row("td", row) for row in body)]
        parts.append(f"<h2>{escape(heading)}</h2><table>{''.join(lines)}</table>")
    for method, found in trials.items():
        if method != BASELINE and (misses := _worst_misses(found)):
            parts.append(f'<h2>Most confident misses: {escape(method)}</h2><div class="grid">{"".join(misses)}</div>')
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    with replacing(folder / FILES[2]) as draft:
        draft.write_text("\n".join([head, *parts]), encoding="utf-8")


def _table_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _image(svg: str, description: str) -> str:
    return (
        f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
    )


def _plots(trials: Trials) -> dict[str, str]:
    answers, yields = {}, {}
    for method, found in trials.items():
        sited = [trial for trial in found if trial.example.major]
        answers[method] = (np.array([t.probability for t in sited]), np.array([t.is_right for t in sited]))
        pairs = [
            (trial.example.yield_percent, trial.estimate.yields[trial.example.major[0], 0])
            for trial in sited
            if trial.estimate.yields is not None and trial.example.yield_percent is not None
        ]
        if pairs and method != BASELINE:
            observed, predicted = np.array(pairs).T
            yields[method] = (observed, predicted)
    plots = {
        "Share right against stated probability": evaluation_plots.reliability_plot(answers),
        "Share right against share of answers kept": evaluation_plots.coverage_plot(answers),
    }
    if yields:
        plots["Predicted against observed yield"] = evaluation_plots.yield_plot(yields, "Yield at the observed site")
    if any(trial.estimate.site_yields is not None for found in trials.values() for trial in found):
        plots["The same at every site"] = evaluation_plots.yield_plot(site_yield_pairs(trials), "Yield at every site")
    return plots


def site_yield_pairs(trials: Trials) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Observed and predicted, for each method that gives yields."""
    pairs = {method: [pair for trial in found if (pair := trial.site_yields)] for method, found in trials.items()}
    return {method: tuple(np.hstack(found)) for method, found in pairs.items() if found and method != BASELINE}


def _worst_misses(trials: Sequence[Trial]) -> list[str]:
    wrong = sorted((t for t in trials if t.example.major and not t.is_right), key=lambda trial: -trial.probability)
    once = {id(trial.example): trial for trial in reversed(wrong)}
    return [_miss(trial) for trial in sorted(once.values(), key=lambda trial: -trial.probability)[:MISSES]]


def _miss(trial: Trial) -> str:
    example, substrate = trial.example, trial.example.reaction.substrate
    probabilities, positions = trial.estimate.probabilities, Positions(substrate.mol)

    def words(site: int) -> str:
        atom, position = substrate.input_atoms(site)[0], positions.describe(substrate.sites[site])
        return escape(f"atom {atom} ({position}), {probabilities[site]:.0%}")

    shades = {atom: float(probabilities[site]) for site, atoms in enumerate(substrate.sites) for atom in atoms}
    origin = "; ".join(filter(None, [example.id, f"line {example.line}", example.source]))
    return (
        f"<figure>{_image(draw_svg(substrate, shades), substrate.text)}<figcaption>"
        f"<b>Predicted</b> {words(trial.ranking[0])}<br><b>Observed</b> {'; '.join(map(words, example.major))}<br>"
        f"<small>{escape(example.reaction.conditions.describe())}<br>{escape(origin)}</small></figcaption></figure>"
    )

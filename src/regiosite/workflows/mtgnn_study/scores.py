"""Accuracy, the effect of each ablation, and Pearson's R, over a study's runs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from regiosite.methods.mtgnn.mechanistic import PROPERTIES
from regiosite.workflows.figures import figures
from regiosite.workflows.mtgnn_study.runs import Run
from regiosite.workflows.studies import Row, trials_in


def accuracy_row(protocol: str, model: str, runs: Sequence[Run]) -> Row:
    """The deviation is between repeats, as in the paper. The interval also allows for the choice of arenes."""
    trials = trials_in(runs)
    by_repeat = [np.mean([t.is_right for t in trials if t.repeat == n]) for n in {t.repeat for t in trials}]
    top1 = figures(trials)["top1"]
    return {
        "held out": protocol,
        "reactions": len(trials) // len(by_repeat),
        "model": model,
        "accuracy": top1.value,
        "deviation": np.std(by_repeat, ddof=1) if by_repeat[1:] else np.nan,
        "95% from": top1.low,
        "95% to": top1.high,
        "CPU seconds a fit": round(float(np.mean([run.arrays["seconds"] for run in runs])), 1),
    }


def gain_row(change: str, with_it: Sequence[Run], without: Sequence[Run]) -> Row:
    """From two models' runs on the same splits. The interval is over reactions, each averaged over its repeats."""
    gains: dict[int, list[int]] = {}
    for first, second in zip(trials_in(with_it), trials_in(without), strict=True):
        gains.setdefault(id(first.example), []).append(first.is_right - second.is_right)
    means = np.mean(list(gains.values()), 1)
    gain, margin = means.mean(), 1.96 * means.std(ddof=1) / np.sqrt(len(means))
    verdict = "helps" if gain > margin else "harms" if gain < -margin else "no clear effect"
    return {"part": change, "gain": gain, "95% from": gain - margin, "95% to": gain + margin, "verdict": verdict}


def property_rows(runs: Mapping[str, Sequence[Run]]) -> Iterator[Row]:
    """Pearson's R of each target alone, over all held-out reactions, for the models that learn them."""
    for model, found in runs.items():
        known, predicted = np.hstack([run.arrays["properties"] for run in found])
        if np.isfinite(predicted).any():
            columns = zip(PROPERTIES, known.T, predicted.T, np.isfinite(known + predicted).T, strict=True)
            yield {"model": model} | {name: np.corrcoef(x[both], y[both])[0, 1] for name, x, y, both in columns}

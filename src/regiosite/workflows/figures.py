"""Figures of merit over held-out trials, with 95% intervals from a bootstrap over independent groups."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from regiosite.chem.reaction import Conditions
from regiosite.methods.top_site import CALIBRATION_BINS, CONFIDENT, calibration_bins
from regiosite.workflows.evaluation import Trial

DRUG_SIZED = 20  # heavy atoms
RESAMPLES = 1000
FEWEST_GROUPS = 5  # with fewer, a bootstrap interval is falsely narrow, and its ends are NaN

LABELS = {
    "top1": "Top-1",
    "top2": "Top-2",
    "top3": "Top-3",
    "site_accuracy": "Site accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "mcc": "MCC",
    "all_sites_right": "All sites right",
    "confident_share": "Answers at 0.9 or above",
    "confident_right": "Of those, right",
    "calibration_error": "Calibration error",
    "yield_r2": "Yield R²",
    "yield_mae": "Yield MAE",
    "yield_rmse": "Yield RMSE",
    "yield_covered": "Yields inside the 80% interval",
    "site_yield_r2": "Yield R², all sites",
    "site_yield_mae": "Yield MAE, all sites",
    "site_yield_rmse": "Yield RMSE, all sites",
    "written_top1": "Written freely: top-1",
    "written_top2": "Written freely: top-2",
    "written_top5": "Written freely: top-5",
    "filtered_top1": "Written freely and filtered: top-1",
    "written_valid": "Written freely: valid SMILES",
    "works_brier": "Brier score of working",
}


class Figure(NamedTuple):
    value: float
    low: float
    high: float


def figures(trials: Sequence[Trial]) -> dict[str, Figure]:
    """By the keys of `LABELS`. Those that the trials cannot give are left out."""
    if not trials:
        return {}
    tallies = [_tally(trial) for trial in trials]
    names = sorted({name for tally in tallies for name in tally})
    group_of = np.unique([trial.group for trial in trials], return_inverse=True)[1]
    by_group = np.column_stack([np.bincount(group_of, [tally.get(name, 0) for tally in tallies]) for name in names])
    count, rng = len(by_group), np.random.default_rng(0)
    draws = (np.bincount(rng.integers(count, size=count), minlength=count) @ by_group for _ in range(RESAMPLES))
    sums = np.array([by_group.sum(0), *draws])  # the real sample first
    with np.errstate(divide="ignore", invalid="ignore"):
        values = _from_sums(dict(zip(names, sums.T, strict=True)), len(sums))
    return {name: _figure(found, count) for name, found in values.items() if np.isfinite(found[0])}


def _figure(resampled: np.ndarray, groups: int) -> Figure:
    ends = np.quantile(resampled[np.isfinite(resampled)], [0.025, 0.975]) if groups >= FEWEST_GROUPS else [np.nan] * 2
    return Figure(float(resampled[0]), *map(float, ends))


def figure_rows(trials: Mapping[str, Sequence[Trial]], standard: Conditions) -> Iterator[dict[str, Any]]:
    """For each method: over all reactions, drug-sized substrates alone, and the `standard` conditions alone."""
    subsets = {
        "all": lambda reaction: True,
        "drug-sized": lambda reaction: reaction.substrate.mol.GetNumAtoms() >= DRUG_SIZED,
        "standard conditions": lambda reaction: reaction.conditions[:3] == standard[:3],
    }
    for subset, belongs in subsets.items():
        for method, found in trials.items():
            chosen = [trial for trial in found if belongs(trial.example.reaction)]
            count = len({(trial.example.line, trial.example.id) for trial in chosen})
            for name, figure in figures(chosen).items():
                rounded = {part: None if np.isnan(x) else round(x, 4) for part, x in figure._asdict().items()}
                yield {"subset": subset, "method": method, "reactions": count, "figure": name} | rounded


def figure_tables(rows: Sequence[dict[str, Any]]) -> dict[str, list[list[str]]]:
    """`figure_rows` for reading: by heading, a header and then one line for each figure."""
    tables = {}
    for subset in dict.fromkeys(row["subset"] for row in rows):
        chosen = [row for row in rows if row["subset"] == subset]
        methods = list(dict.fromkeys(row["method"] for row in chosen))
        cells = {(row["figure"], row["method"]): _with_interval(row) for row in chosen}
        lines = [[label, *(cells.get((name, method), "") for method in methods)] for name, label in LABELS.items()]
        if len(set((counts := {row["method"]: f"{row['reactions']:,}" for row in chosen}).values())) > 1:
            lines.insert(0, ["Reactions", *counts.values()])
        heading = f"{subset.capitalize()} (n = {chosen[0]['reactions']:,})"
        tables[heading] = [["", *methods], *(line for line in lines if any(line[1:]))]
    return tables


def _with_interval(row: dict[str, Any]) -> str:
    digits = 1 if row["figure"].endswith(("_mae", "_rmse")) else 3
    interval = "" if row["low"] is None else f" ({row['low']:.{digits}f} to {row['high']:.{digits}f})"
    return f"{row['value']:.{digits}f}{interval}"


def _tally(trial: Trial) -> dict[str, float]:
    """Counts that add up over trials."""
    example, estimate = trial.example, trial.estimate
    tally: dict[str, float] = {}
    if estimate.works is not None:
        tally |= {"works": 1.0, "works_error": (estimate.works - (example.works is not False)) ** 2}
    if not example.major:
        return tally
    ranking, right, confident = trial.ranking, trial.is_right, trial.probability >= CONFIDENT
    major, called = set(example.major), trial.called
    tally |= {f"top{k}": not major.isdisjoint(ranking[:k]) for k in (1, 2, 3)}
    tally |= {"hits": len(called & major), "false_calls": len(called - major), "missed": len(major - called)}
    tally |= {"n": 1, "inert": len(ranking) - len(called | major), "exact": called == major}
    tally |= {"confident": confident, "confident_right": confident and right}
    tally[f"gap{calibration_bins(np.array(trial.probability))}"] = right - trial.probability
    if estimate.yields is not None and (observed := example.yield_percent) is not None:
        value, low, high = estimate.yields[example.major[0]]
        tally |= _errors("yield", np.array(observed), value) | {"covered": low <= observed <= high}
    if site_yields := trial.site_yields:
        tally |= _errors("site_yield", *site_yields)
    if written := estimate.written:
        tally |= {f"written_top{k}": any(one.site in major for one in written[:k]) for k in (1, 2, 5)}
        tally["filtered_top1"] = next((one.site for one in written if one.keeps_substrate), None) in major
        tally |= {"written": 1, "written_valid": written[0].is_valid}
    return tally


def _errors(name: str, observed: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    parts = {
        "y": observed,
        "yy": observed**2,
        "absolute": abs(predicted - observed),
        "squared": (predicted - observed) ** 2,
    }
    return {name: observed.size} | {f"{name}_{part}": float(values.sum()) for part, values in parts.items()}


def _from_sums(found: Mapping[str, np.ndarray], length: int) -> dict[str, np.ndarray]:
    def total(name: str) -> np.ndarray:
        return found.get(name, np.zeros(length))

    n, hits, false_calls, missed, inert = map(total, ("n", "hits", "false_calls", "missed", "inert"))
    margins = (hits + false_calls) * (hits + missed) * (inert + false_calls) * (inert + missed)
    values = {f"top{k}": total(f"top{k}") / n for k in (1, 2, 3)} | {
        "site_accuracy": (hits + inert) / (hits + false_calls + missed + inert),
        "precision": hits / (hits + false_calls),
        "recall": hits / (hits + missed),
        "f1": 2 * hits / (2 * hits + false_calls + missed),
        "mcc": (hits * inert - false_calls * missed) / np.sqrt(margins),
        "all_sites_right": total("exact") / n,
        "confident_share": total("confident") / n,
        "confident_right": total("confident_right") / total("confident"),
        "calibration_error": sum(np.abs(total(f"gap{number}")) for number in range(CALIBRATION_BINS)) / n,
        "yield_covered": total("covered") / total("yield"),
        "works_brier": total("works_error") / total("works"),
    }
    for name in ("yield", "site_yield"):
        count, y, yy, absolute, squared = (total(name + part) for part in ("", "_y", "_yy", "_absolute", "_squared"))
        values[f"{name}_r2"] = 1 - squared / (yy - y**2 / count)
        values |= {f"{name}_mae": absolute / count, f"{name}_rmse": np.sqrt(squared / count)}
    return values | {
        name: total(name) / total("written") for name in LABELS if name.startswith(("written", "filtered"))
    }

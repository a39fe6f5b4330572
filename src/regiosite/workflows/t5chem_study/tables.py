"""The study's figures, as rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from regiosite.workflows.figures import LABELS, figures
from regiosite.workflows.studies import Row, trials_in
from regiosite.workflows.t5chem_study.runs import Run

SITES = ("site_accuracy", "precision", "f1", "mcc", "top1", "all_sites_right", "confident_share", "confident_right")
GENERATION = ("top1", "top2", "written_top1", "written_top2", "written_top5", "filtered_top1", "written_valid")
YIELDS = ("site_yield_r2", "site_yield_mae", "site_yield_rmse", "mcc", "top1", "all_sites_right")
COMPARED = ("top1", "f1", "written_top1", "written_valid")


def figure_row(model: str, runs: Sequence[Run], names: Sequence[str]) -> Row:
    """Over the runs' pooled trials."""
    found = figures(trials_in(runs))
    row = {"model": model, "repeats": len(runs), "tested": len(trials_in(runs))}
    row |= {LABELS[name]: found[name].value if name in found else None for name in names}
    return row | {"fit seconds": round(fmean(one.seconds for one in runs))}


def right_by(runs: Mapping[str, Sequence[Run]]) -> list[Row]:
    """For each reaction that all these models were tested on, those that called every site correctly."""
    rows = []
    for trials in zip(*map(trials_in, runs.values()), strict=False):  # as many repeats as all of them have
        example = trials[0].example
        right = [model for model, trial in zip(runs, trials, strict=True) if trial.called == set(example.major)]
        place = {"repeat": trials[0].repeat + 1, "id": example.id, "substrate": example.reaction.substrate.text}
        rows.append(place | {"right": " + ".join(right) or "none"})
    return rows


def overlap_rows(reactions: Iterable[Row]) -> list[Row]:
    counts = Counter(row["right"] for row in reactions)
    return [{"right": models, "reactions": count} for models, count in counts.most_common()]

"""Which models meet which protocol, and the folder of results."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from regiosite.chem.reaction import Example
from regiosite.drawing import t5chem_pictures
from regiosite.progress import Progress, silent
from regiosite.workflows.evaluation import commonest_conditions, trial_rows
from regiosite.workflows.evaluation_report import site_yield_pairs, write_report
from regiosite.workflows.figures import figure_rows
from regiosite.workflows.splits import Split, make_splits
from regiosite.workflows.studies import Row, Variant, save_pictures, save_table, trials_in
from regiosite.workflows.t5chem_study import tables
from regiosite.workflows.t5chem_study.protocols import extrapolations, sobo_examples, without_iridium
from regiosite.workflows.t5chem_study.runs import Run, run

RANDOM = "80/10/10"
CLASSIFY, YIELD, GENERATE = "t5-classify", "t5-yield", "t5-generate"
WITHOUT_IRIDIUM = "drfp-rf, without iridium"
ABLATIONS: dict[str, dict[str, Any]] = {
    "no pretraining": {"base": "none"},
    "molecules only": {"base": "molecules"},
    "molecules, reactions": {"base": "reactions"},
    "molecules, reactions, no fine-tuning": {"base": "reactions", "epochs": 0},
    "all three, with augmentation": {"augment": True},
    "all three, without augmentation": {"augment": False},
}
OVERLAPPING = ("default", CLASSIFY, GENERATE, "drfp-rf")

Job = tuple[str, str, Variant, Split]  # the protocol and the model's name first


@dataclass(frozen=True)
class Study:
    repeats: int  # for the language model; its ablations and its yields get half as many, rounded up
    quick_repeats: int = 10  # for the other methods
    rxnfp: Path | None = None
    t5: Mapping[str, Any] = field(default_factory=dict)  # settings for all three modes

    def jobs(self, examples: Sequence[Example]) -> list[Job]:
        splits = make_splits(examples, RANDOM, repeats=max(self.repeats, self.quick_repeats))
        few = splits[: math.ceil(self.repeats / 2)]
        quick = {name: Variant(name) for name in ("default", "drfp-rf", "drfp-rf-yield")}
        if self.rxnfp:
            quick |= {
                name: Variant(name, {"weights": str(self.rxnfp)})
                for name in ("rxnfp-rf", "rxnfp-mlp", "rxnfp-rf-yield")
            }
        modes = {CLASSIFY: Variant(CLASSIFY, self.t5), GENERATE: Variant(GENERATE, {**self.t5, "free": True})}
        jobs = [(RANDOM, name, variant, split) for name, variant in quick.items() for split in splits]
        jobs += [(RANDOM, WITHOUT_IRIDIUM, quick["drfp-rf"], without_iridium(split)) for split in splits]
        jobs += [(RANDOM, name, variant, split) for name, variant in modes.items() for split in splits[: self.repeats]]
        jobs += [(RANDOM, YIELD, Variant(YIELD, self.t5), split) for split in few]
        for name, variant in modes.items():
            for change, settings in ABLATIONS.items():
                jobs += [(change, name, Variant(name, {**variant.settings, **settings}), split) for split in few]
        # A beam search over hundreds of reactions would take longer than the training.
        ranking = {name: Variant(name, self.t5 if name in modes else {}) for name in OVERLAPPING}
        jobs += [(s.label, name, one, s) for s in extrapolations(examples) for name, one in ranking.items()]
        return jobs

    def reproduce(self, examples: Sequence[Example], folder: Path, progress: Progress = silent) -> dict[str, list[Row]]:
        """Write the tables and pictures into `folder`, and return the tables that are short enough to read."""
        jobs = self.jobs(examples)
        runs: dict[str, dict[str, list[Run]]] = {
            protocol: {model: [] for p, model, *_ in jobs if p == protocol} for protocol, *_ in jobs
        }
        # Repeat by repeat, so that a study cut short can be finished with fewer.
        for done, (protocol, model, variant, split) in enumerate(sorted(jobs, key=lambda job: job[-1].repeat)):
            progress(f"Training {model}", done, len(jobs))
            runs[protocol][model].append(run(variant, split, folder / "runs"))

        main = runs[RANDOM]
        trials = {model: trials_in(found) for model, found in main.items()}
        write_report(
            folder,
            "Roche borylations, 80/10/10 split",
            trials,
            list(figure_rows(trials, commonest_conditions(examples))),
        )
        others = (
            {"protocol": protocol} | row
            for protocol, by_model in runs.items()
            if protocol != RANDOM
            for row in trial_rows({model: trials_in(found) for model, found in by_model.items()})
        )
        save_table(folder / "other_predictions.csv", others)
        reactions = save_table(folder / "right_by.csv", tables.right_by({model: main[model] for model in OVERLAPPING}))
        six = [example.reaction.substrate for example in sobo_examples()]
        answers = {
            model: found[0].sobo
            for model, found in main.items()
            if model != WITHOUT_IRIDIUM and not model.endswith("rf-yield")
        }
        pictures = {
            "sobo.png": t5chem_pictures.answer_sheet(six, answers),
            "yields.png": t5chem_pictures.parity_plots(site_yield_pairs(trials)),
        }
        save_pictures(folder, pictures)
        found = _tables(runs) | {"overlap": tables.overlap_rows(reactions)}
        return {name: saved for name, rows in found.items() if (saved := save_table(folder / f"{name}.csv", rows))}


def _tables(runs: Mapping[str, Mapping[str, list[Run]]]) -> dict[str, list[Row]]:
    main, row = runs[RANDOM], tables.figure_row
    return {
        "sites": [row(model, found, tables.SITES) for model, found in main.items() if "yield" not in model],
        "generation": [row(model, main[model], tables.GENERATION) for model in (GENERATE, "default")],
        "yields": [
            row(model, found, tables.YIELDS) for model, found in main.items() if "yield" in model or model == "default"
        ],
        "ablations": [
            {"pretraining": change} | row(mode, runs[change][mode], tables.COMPARED)
            for mode in (CLASSIFY, GENERATE)
            for change in ABLATIONS
        ],
        "extrapolation": [
            {"from and to": protocol} | row(model, found, tables.COMPARED[:2])
            for protocol, by_model in runs.items()
            if protocol not in (RANDOM, *ABLATIONS)
            for model, found in by_model.items()
        ],
    }

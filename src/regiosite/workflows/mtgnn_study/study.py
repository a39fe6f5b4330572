"""Which models meet which protocol, and the folder of results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regiosite.chem.reaction import Example
from regiosite.drawing import mtgnn_pictures
from regiosite.progress import Progress, silent
from regiosite.workflows.evaluation import trial_rows
from regiosite.workflows.mtgnn_study import attention, encodings, scores
from regiosite.workflows.mtgnn_study.protocols import EXTERNAL, TEN_FOLD, protocols
from regiosite.workflows.mtgnn_study.runs import Run, run
from regiosite.workflows.studies import Row, Variant, save_pictures, save_table, trials_in

ATTENTION_SEEDS = 5
DEFAULT, PUBLISHED, BARELY_TRAINED = "mtgnn", "mtgnn-published", "mtgnn-published:epochs=1"

# Each part, and the models with and without it. They are measured on the ten-fold split.
ABLATIONS = {
    "atom head in place of the ring head": (DEFAULT, "mtgnn:head=ring"),
    "auxiliary tasks": (DEFAULT, "mtgnn:auxiliary=false"),
    "mechanistic features": (DEFAULT, "mtgnn:mechanistic=false"),
    "auxiliary tasks, as published": (PUBLISHED, "mtgnn-published:auxiliary=false"),
    "mechanistic features, as published but single-task": ("mtgnn-published:auxiliary=false", "single-task-gnn"),
}
ENCODED = (DEFAULT, PUBLISHED, "single-task-gnn", "rdkit-rf")


@dataclass(frozen=True)
class Study:
    compared: Mapping[str, Variant]  # under every protocol
    ablated: Mapping[str, Variant]
    barely_trained: Variant

    @classmethod
    def of_paper(cls, arenes: Path, electrophiles: Path) -> "Study":
        """The paper's models get its DFT values. The default gets the learned level, as a user's would."""
        dft = {"arenes": arenes, "electrophiles": electrophiles}
        names = (PUBLISHED, "single-task-gnn", "multitask-nn", "rdkit-rf", "rdkit-knn", "rdkit-svm")
        ablated = {
            "mtgnn:head=ring": Variant(DEFAULT, {"head": "ring"}),
            "mtgnn:auxiliary=false": Variant(DEFAULT, {"auxiliary": False}),
            "mtgnn:mechanistic=false": Variant(DEFAULT, {"mechanistic": False}),
            "mtgnn-published:auxiliary=false": Variant(PUBLISHED, dft | {"auxiliary": False}),
        }
        compared = {DEFAULT: Variant(DEFAULT)} | {name: Variant(name, dft) for name in names}
        return cls(compared, ablated, Variant(PUBLISHED, dft | {"epochs": 1}))

    def reproduce(
        self,
        examples: Sequence[Example],
        external: Sequence[Example],
        repeats: int,
        folder: Path,
        progress: Progress = silent,
    ) -> dict[str, list[Row]]:
        """Write the tables and pictures into `folder`, and return the tables that are short enough to read."""
        splits, cache = protocols(examples, external, repeats), folder / "runs"
        jobs = [
            (protocol, model, variant, split)
            for protocol, found in splits.items()
            for model, variant in {**self.compared, **(self.ablated if protocol == TEN_FOLD else {})}.items()
            for split in found
        ]
        runs: dict[str, dict[str, list[Run]]] = {protocol: {} for protocol in splits}
        # Repeat by repeat, so that a study cut short can be finished with fewer.
        for done, (protocol, model, variant, split) in enumerate(sorted(jobs, key=lambda job: job[-1].repeat)):
            progress(f"Training {model}", done, len(jobs))
            runs[protocol].setdefault(model, []).append(run(variant, split, cache, inspect=protocol == EXTERNAL))

        progress("Reading attention and encodings", 0, 0)
        inspected = splits.get(EXTERNAL, splits[TEN_FOLD])[0]

        def seeded(variant: Variant, seeds: int) -> list[Run]:
            return [run(variant, replace(inspected, repeat=seed), cache, inspect=True) for seed in range(seeds)]

        attending = {model: seeded(self.compared[model], ATTENTION_SEEDS) for model in (DEFAULT, PUBLISHED)}
        control = {BARELY_TRAINED: seeded(self.barely_trained, ATTENTION_SEEDS)}
        encoded = {model: seeded(self.compared[model], repeats) for model in ENCODED}
        _draw(folder, attending, encoded)

        ten_fold = runs[TEN_FOLD]
        tables = {
            "accuracy": [scores.accuracy_row(name, *entry) for name in runs for entry in runs[name].items()],
            "ablations": [scores.gain_row(part, ten_fold[a], ten_fold[b]) for part, (a, b) in ABLATIONS.items()],
            "properties": scores.property_rows(ten_fold),
            "attention": attention.attention_rows(attending | control),
            "encodings": encodings.mean_distance_rows(encoded),
        }
        predictions = (
            {"held out": protocol} | row
            for protocol, by_model in runs.items()
            for row in trial_rows({model: trials_in(found) for model, found in by_model.items()})
        )
        save_table(folder / "predictions.csv", predictions)
        save_table(folder / "distances.csv", encodings.distance_rows(encoded))
        return {name: saved for name, rows in tables.items() if (saved := save_table(folder / f"{name}.csv", rows))}


def _draw(folder: Path, attending: Mapping[str, list[Run]], encoded: Mapping[str, list[Run]]) -> None:
    projections = {model: encodings.Projection.of_run(seeds[0]) for model, seeds in encoded.items()}
    pictures = {
        "attention.png": mtgnn_pictures.attention_sheet({m: attention.mean_attention(s) for m, s in attending.items()}),
        "encodings.png": mtgnn_pictures.encoding_plot(
            {m: (one.training, one.tested) for m, one in projections.items()}
        ),
    }
    save_pictures(folder, pictures)

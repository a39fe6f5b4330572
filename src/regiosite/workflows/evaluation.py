"""Training and testing any method on held-out reactions, beside a trivial baseline."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rdkit import Chem

from regiosite.chem.molecule import Molecule
from regiosite.chem.products import mark_sites
from regiosite.chem.reaction import Conditions, Example
from regiosite.errors import RegiositeError
from regiosite.methods.base import Estimate
from regiosite.methods.candidates import site_targets
from regiosite.model.model import BATCH, Model
from regiosite.model.training import fit
from regiosite.progress import Progress, silent
from regiosite.workflows.splits import Split

BASELINE = "commonest site"

_BENZENE = Chem.MolFromSmarts("c1ccccc1")


@dataclass(frozen=True)
class Trial:
    """One held-out reaction, and the answer of a model that had not seen it."""

    example: Example
    estimate: Estimate
    fold: str
    repeat: int
    group: str  # trials of one group are not independent

    @property
    def ranking(self) -> list[int]:
        return np.argsort(-self.estimate.probabilities, kind="stable").tolist()

    @property
    def probability(self) -> float:
        return float(self.estimate.probabilities.max())

    @property
    def is_right(self) -> bool:
        return self.ranking[0] in self.example.major

    @property
    def called(self) -> set[int]:
        """The sites called reactive. A method that only ranks calls its first."""
        reactive = self.estimate.reactive
        return set(self.ranking[:1] if reactive is None else np.flatnonzero(reactive).tolist())

    @property
    def site_yields(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Observed and predicted at every site, reactive or not, in percent."""
        observed, predicted = site_targets(self.example, "site_yield"), self.estimate.site_yields
        if self.estimate.yields is not None:
            predicted = self.estimate.probabilities * self.estimate.yields[:, 0]
        return None if observed is None or predicted is None else (100 * observed, predicted)


def run_trials(
    splits: Sequence[Split],
    method: str = "default",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Trial]:
    """One model is trained from nothing for each split. `method` may be `BASELINE`."""
    trials = []
    for done, split in enumerate(splits):
        progress(f"Testing {method}", done, len(splits))
        if method == BASELINE:
            trials += trials_of(split, _baseline(split))
            continue
        try:
            model = fit(split.training, method, seed + split.repeat, settings)
        except RegiositeError as error:
            raise RegiositeError(f"With fold {split.label} held out: {error}") from error
        trials += trials_of(split, estimates(model, split.tested))
    return trials


def estimates(model: Model, examples: Sequence[Example]) -> list[Estimate]:
    model.method.check_all(examples)
    reactions = [example.reaction for example in examples]
    batches = (reactions[start : start + BATCH] for start in range(0, len(reactions), BATCH))
    return [found for batch in batches for found in model.method.predict(batch, model.precedents.nearness(batch))]


def trials_of(split: Split, answers: Sequence[Estimate]) -> list[Trial]:
    groups = split.groups or [example.reaction.substrate.key for example in split.tested]
    return [
        Trial(example, answer, split.label, split.repeat, group)
        for example, answer, group in zip(split.tested, answers, groups, strict=True)
    ]


def commonest_conditions(examples: Sequence[Example]) -> Conditions:
    return Counter(example.reaction.conditions for example in examples if example.major).most_common(1)[0][0]


def trial_rows(trials: Mapping[str, Sequence[Trial]]) -> Iterator[dict[str, Any]]:
    """One row for each method and held-out reaction."""
    for method, found in trials.items():
        for trial in found:
            example, substrate = trial.example, trial.example.reaction.substrate
            yields, has_site = trial.estimate.yields, bool(example.major)
            yield {
                "method": method,
                "id": example.id,
                "line": example.line,
                "repeat": trial.repeat + 1,
                "fold": trial.fold,
                "substrate": substrate.text,
                "conditions": example.reaction.conditions.describe(),
                "observed_atoms": [atom for site in example.major for atom in substrate.input_atoms(site)],
                "atom_index": substrate.input_atoms(trial.ranking[0])[0],
                "site": mark_sites(substrate, trial.ranking[:1]),
                "probability": round(trial.probability, 4),
                "right": trial.is_right if has_site else None,
                "observed_rank": min(map(trial.ranking.index, example.major)) + 1 if has_site else None,
                "called_atoms": sorted(atom for site in trial.called for atom in substrate.input_atoms(site)),
                "written": [one.smiles for one in trial.estimate.written or ()],
                "observed_yield": example.yield_percent,
                "yield_percent": round(float(yields[example.major[0], 0]), 1)
                if has_site and yields is not None
                else None,
                "observed_works": example.works,
                "works_probability": trial.estimate.works and round(trial.estimate.works, 3),
                "source": example.source,
            }


def _baseline(split: Split) -> list[Estimate]:
    """Each site as often as sites of its kind were major in training, with the mean yield and rate of success."""
    seen: Counter[tuple[int, ...]] = Counter()
    major: Counter[tuple[int, ...]] = Counter()
    for example in filter(lambda example: example.major, split.training):
        kinds = _site_kinds(example.reaction.substrate)
        seen.update(kinds)
        major.update(kinds[site] for site in example.major)
    yields = [e.yield_percent for e in split.training if e.major and e.yield_percent is not None]
    yield_row = [np.mean(yields), *np.quantile(yields, [0.1, 0.9])] if yields else None
    works = [example.works is not False for example in split.training]
    answers = []
    for example in split.tested:
        rates = np.array([(major[kind] + 0.1) / (seen[kind] + 1) for kind in _site_kinds(example.reaction.substrate)])
        site_yields = np.tile(yield_row, (len(rates), 1)) if yield_row else None
        answers.append(Estimate(rates / rates.sum(), site_yields, None if all(works) else float(np.mean(works))))
    return answers


def _site_kinds(substrate: Molecule) -> list[tuple[int, ...]]:
    """Hydrogens, kind of ring, and bonds to the nearest branch or heteroatom: on benzene, ortho, meta or para."""
    mol = substrate.mol
    landmarks = [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetDegree() > 2 or atom.GetAtomicNum() != 6]
    nearest = Chem.GetDistanceMatrix(mol)[:, landmarks].min(1, initial=9)
    in_benzene = {index for ring in mol.GetSubstructMatches(_BENZENE) for index in ring}
    return [
        (atom.GetTotalNumHs(), atom.GetIsAromatic(), atom.GetIdx() in in_benzene, int(nearest[atom.GetIdx()]))
        for atom in (mol.GetAtomWithIdx(site[0]) for site in substrate.sites)
    ]

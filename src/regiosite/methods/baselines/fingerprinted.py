"""The T5Chem paper's baselines: a fingerprint of each site's reaction, and a forest on that."""

import json
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.descriptors.drfp import drfp
from regiosite.methods.base import Estimate, Method, Scores
from regiosite.methods.candidates import Target, candidate_reactions, estimate_from, group_of, observed_groups, taught
from regiosite.methods.default.trees import Tree, TreeSum
from regiosite.methods.precedents import Nearness
from regiosite.progress import Progress, silent
from regiosite.runtime import Scorer

_GROUPS, _LEARNED = "groups.json", "learned.onnx"


class FingerprintMethod(Method):
    target: ClassVar[Target] = "reactivity"

    @property
    def outcomes(self) -> Collection[str]:
        return (self.target, "reactive")

    @abstractmethod
    def fingerprints(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        """A row for each `substrate>reagents>product`."""

    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        examples, targets = taught(examples, self.target)
        self.groups = observed_groups(examples)
        self.check_all(examples)
        rows = self._rows([example.reaction for example in examples], progress)
        progress("Fitting", 0, 0)
        self.learned = self._learn(rows, np.concatenate(targets))
        return {}

    def predict(self, reactions: Sequence[Reaction], nearness: Nearness) -> list[Estimate]:
        values = self.learned(self._rows(reactions, silent)).clip(0, 1)
        ends = np.cumsum([len(reaction.substrate.sites) for reaction in reactions])
        return [estimate_from(part, self.target) for part in np.split(values, ends[:-1])]

    def to_files(self) -> dict[str, bytes]:
        return {_GROUPS: json.dumps(self.groups).encode(), _LEARNED: self.learned.graph}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self.groups, self.learned = json.loads(files[_GROUPS]), Scorer(files[_LEARNED])

    def _rows(self, reactions: Sequence[Reaction], progress: Progress) -> np.ndarray:
        texts = [text for one in reactions for text in candidate_reactions(one, group_of(one, self.groups))]
        return self.fingerprints(texts, progress).astype(np.float32)

    def _learn(self, rows: np.ndarray, targets: np.ndarray) -> Scorer:
        """scikit-learn's defaults, as in the paper."""
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        kind = RandomForestClassifier if self.target == "reactivity" else RandomForestRegressor
        trees = [one.tree_ for one in kind(random_state=self.seed).fit(rows, targets).estimators_]
        return TreeSum.of([Tree.of(tree, tree.value[:, 0, -1] / len(trees)) for tree in trees], rows.shape[1])


class DrfpForest(FingerprintMethod):
    def fingerprints(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        found = []
        for done, text in enumerate(texts):
            progress("Making fingerprints", done, len(texts))
            found.append(drfp(text))
        return np.array(found)


class DrfpYieldForest(DrfpForest):
    target = "site_yield"

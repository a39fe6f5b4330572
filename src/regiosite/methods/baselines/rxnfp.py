"""The baselines on RXNFP. A model file holds its own copy of the weights."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.descriptors.rxnfp import Rxnfp
from regiosite.descriptors.weights import read_folder
from regiosite.errors import RegiositeError
from regiosite.methods.base import Scores
from regiosite.methods.baselines.fingerprinted import FingerprintMethod
from regiosite.methods.candidates import candidate_reactions, group_of
from regiosite.progress import Progress
from regiosite.runtime import Scorer


class RxnfpForest(FingerprintMethod):
    defaults: ClassVar[Mapping[str, Any]] = {"weights": ""}

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        if not self.settings["weights"]:
            raise RegiositeError(
                "This method needs the setting weights=FOLDER, such as the rxnfp package's models/transformers/bert_ft."
            )

    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        self.encoder = read_folder(Path(self.settings["weights"]).expanduser(), Rxnfp, "an RXNFP model")
        return super().fit(examples, progress)

    def check(self, reaction: Reaction) -> None:
        for text in candidate_reactions(reaction, group_of(reaction, self.groups)):
            self.encoder.tokens(text)

    def fingerprints(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        return self.encoder.fingerprints(texts, progress)

    def to_files(self) -> dict[str, bytes]:
        return super().to_files() | self.encoder.files

    def from_files(self, files: Mapping[str, bytes]) -> None:
        super().from_files(files)
        self.encoder = Rxnfp(files)


class RxnfpYieldForest(RxnfpForest):
    target = "site_yield"


class RxnfpMlp(RxnfpForest):
    def _learn(self, rows: np.ndarray, targets: np.ndarray) -> Scorer:
        """One hidden layer of 100, on standardised fingerprints."""
        from onnx import numpy_helper, parser
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, spread = rows.mean(0), rows.std(0) + 1e-6
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = MLPClassifier(random_state=self.seed).fit((rows - mean) / spread, targets)
        model = parser.parse_model(_MLP)
        values = zip(
            ["mean", "spread", "w1", "w2", "b1", "b2"], [mean, spread, *fitted.coefs_, *fitted.intercepts_], strict=True
        )
        model.graph.initializer.extend(
            numpy_helper.from_array(array.astype(np.float32), name) for name, array in values
        )
        return Scorer(model.SerializeToString())


_MLP = """
<ir_version: 10, opset_import: ["": 18]>
mlp (float[N, M] features) => (float[N, 1] scores) {
    centred = Sub(features, mean)
    scaled = Div(centred, spread)
    sums = Gemm(scaled, w1, b1)
    hidden = Relu(sums)
    logits = Gemm(hidden, w2, b2)
    scores = Sigmoid(logits)
}
"""

"""What MT-GNN and its baselines share: the mechanistic values, the auxiliary properties and an encoding."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.descriptors.learned import shipped_network
from regiosite.descriptors.levels import LEVELS
from regiosite.methods.base import Method, Scores
from regiosite.methods.mtgnn import dft_tables
from regiosite.methods.mtgnn.candidates import learnable
from regiosite.methods.mtgnn.mechanistic import Describer, known_properties
from regiosite.methods.settings import Rule, one_of, or_auto, whole_number
from regiosite.progress import Progress


class MechanisticMethod(Method):
    defaults: ClassVar[Mapping[str, Any]] = {"level": "learned", "arenes": "", "electrophiles": ""}
    rules: ClassVar[Mapping[str, Rule]] = {
        "level": one_of(LEVELS),
        "head": one_of(("atom", "ring")),
        "epochs": or_auto(whole_number(1, 100_000)),
    }

    _describer: Describer

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.head: str = self.settings.get("head", "ring")

    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        level = self.settings["level"]
        self._describer = Describer(level, shipped_network() if level == "learned" else None)
        if path := self.settings["arenes"]:
            self._describer.use_arene_table(dft_tables.read_arenes(Path(path)))
        if path := self.settings["electrophiles"]:
            self._describer.use_electrophile_table(dft_tables.read_electrophiles(Path(path)))
        self._learn(learnable(examples, self.head), progress)
        return {}

    def reference_properties(self, reactions: Sequence[Reaction]) -> np.ndarray:
        """One row of `PROPERTIES` for each reaction, as the tables or the level give them."""
        return known_properties(self._describer(reactions))

    @abstractmethod
    def predicted_properties(self, reactions: Sequence[Reaction]) -> np.ndarray:
        """The model's own values for `reference_properties`; NaN from one that has not learned them."""

    @abstractmethod
    def encodings(self, reactions: Sequence[Reaction]) -> np.ndarray:
        """For each reaction, the vector from which its site is chosen."""

    def to_files(self) -> dict[str, bytes]:
        return self._describer.to_files()

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self._describer = Describer.from_files(self.settings["level"], files)

    @abstractmethod
    def _learn(self, examples: Sequence[Example], progress: Progress) -> None:
        """From examples whose site is among the head's candidates."""

"""The interface that every method shares."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.chem.written import Written
from regiosite.errors import RegiositeError
from regiosite.methods.precedents import Nearness
from regiosite.methods.settings import Rule, check_settings
from regiosite.progress import Progress

REACTIVE_YIELD = 5.0  # percent

Scores = dict[str, dict[str, float]]  # by what was held out, then by figure


@dataclass(frozen=True)
class Estimate:
    """A method's answer for one reaction. Arrays follow `reaction.substrate.sites`."""

    probabilities: np.ndarray  # that each site is the major one; they sum to 1
    yields: np.ndarray | None = None  # for each site, were it the major one, in percent: the yield and its interval
    works: float | None = None  # the probability that the reaction goes at all
    mixture: float | None = None  # the probability of a substantial second isomer
    reactivity: np.ndarray | None = None  # for each site, judged alone, the probability that it reacts
    site_yields: np.ndarray | None = None  # for each site, judged alone, its product's yield in percent
    written: tuple[Written, ...] | None = None  # products that a language model wrote freely, best first

    @property
    def reactive(self) -> np.ndarray | None:
        """Which sites are called reactive, by a method that judges each alone. It may call several, or none."""
        if self.site_yields is not None:
            return self.site_yields >= REACTIVE_YIELD
        return None if self.reactivity is None else self.reactivity > 0.5


class Method(ABC):
    """Settings go to the constructor and learning happens in `fit`. A method sees chemistry, never files."""

    defaults: ClassVar[Mapping[str, Any]] = {}  # every setting, with values that JSON can hold
    rules: ClassVar[Mapping[str, Rule]] = {}

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        settings = {name: str(value) if isinstance(value, Path) else value for name, value in settings.items()}
        check_settings(settings, self.defaults, self.rules)
        self.seed = seed
        self.settings = {**self.defaults, **settings}

    @property
    def outcomes(self) -> Collection[str]:
        """Which of the keys of `model.rows.OPTIONAL_FIELDS` its estimates give."""
        return ()

    @abstractmethod
    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        """Learn from `examples`, some of which may have no site. Returns any held-out scores found on the way."""

    def check(self, reaction: Reaction) -> None:  # noqa: B027
        """Raises `RegiositeError` for a reaction that the method cannot read."""

    def check_all(self, examples: Sequence[Example]) -> None:
        for example in examples:
            try:
                self.check(example.reaction)
            except RegiositeError as error:
                raise RegiositeError(f"Line {example.line}: {error}") from error

    @abstractmethod
    def predict(self, reactions: Sequence[Reaction], nearness: Nearness) -> list[Estimate]:
        """`nearness` says how like the training data each reaction is, for methods that temper their answers."""

    def reasons(self, reaction: Reaction, nearness: Nearness, site: int, rival: int) -> dict[str, float] | None:
        """By named reason, the parts of `site`'s lead in score over `rival`; None from a method that cannot say."""
        return None

    @abstractmethod
    def to_files(self) -> dict[str, bytes]:
        """All that was learned, as JSON, plain arrays, ONNX or safetensors. Never a pickle."""

    @abstractmethod
    def from_files(self, files: Mapping[str, bytes]) -> None:
        """The reverse of `to_files`, on a method built with the same settings."""

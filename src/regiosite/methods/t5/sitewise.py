"""`t5-classify` and `t5-yield`: two logits for each candidate product."""

import math
import random
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.methods.base import Estimate
from regiosite.methods.candidates import Target, estimate_from, site_targets, taught
from regiosite.methods.t5.base import LanguageModel
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.vocabulary import CLASSIFICATION, YIELD

if TYPE_CHECKING:
    import torch


class SiteWise(LanguageModel):
    target: ClassVar[Target]
    prefix: ClassVar[str]

    @property
    def outcomes(self) -> Collection[str]:
        return (self.target, "reactive")

    def rows(self, reaction: Reaction) -> list[Row]:
        return self.notation.candidates(reaction, self.prefix, None)

    def teachable(self, examples: Sequence[Example]) -> Sequence[Example]:
        return taught(examples, self.target)[0]

    def loss(self, examples: Sequence[Example], rng: random.Random) -> "torch.Tensor":
        from regiosite.methods.t5.fine_tuning import site_loss

        speller = rng if self.settings["augment"] else None
        rows = [row for one in examples for row in self.notation.candidates(one.reaction, self.prefix, speller)]
        values = np.concatenate([cast(np.ndarray, site_targets(example, self.target)) for example in examples])
        return site_loss(self.checkpoint.network, rows, values)

    def estimates(self, reactions: Sequence[Reaction]) -> list[Estimate]:
        asked = [[self.notation.candidates(r, self.prefix, rng) for rng in self.spellers()] for r in reactions]
        values = self.values([row for spellings in asked for rows in spellings for row in rows])
        return [
            estimate_from(np.mean([[values[row] for row in rows] for rows in spellings], 0), self.target)
            for spellings in asked
        ]

    def values(self, rows: Sequence[Row]) -> dict[Row, float]:
        """The second class's probability, or the yield from 0 to 1."""
        found = self.reader.logits((row, "") for row in rows)
        return {row: math.exp(-np.logaddexp(0, against - pro)) for (row, _), ((against, pro),) in found.items()}


class Classify(SiteWise):
    target, prefix, head_type = "reactivity", CLASSIFICATION, "classification"


class Yield(SiteWise):
    target, prefix, head_type = "site_yield", YIELD, "regression"

"""`t5-classify` and `t5-yield`: two logits for each candidate product."""

import random
from collections.abc import Collection, Sequence
from typing import ClassVar, cast

import numpy as np
import torch

from regiosite.chem.reaction import Example, Reaction
from regiosite.methods.base import Estimate
from regiosite.methods.candidates import Target, estimate_from, site_targets, taught
from regiosite.methods.precedents import Nearness
from regiosite.methods.t5.base import PASS_TOKENS, LanguageModel
from regiosite.methods.t5.batching import by_length
from regiosite.methods.t5.network import Row
from regiosite.methods.t5.vocabulary import CLASSIFICATION, YIELD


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

    def loss(self, examples: Sequence[Example], rng: random.Random) -> torch.Tensor:
        """KL divergence from (1 − y, y), which for labels of 0 and 1 is the cross-entropy."""
        speller = rng if self.settings["augment"] else None
        rows = [row for one in examples for row in self.notation.candidates(one.reaction, self.prefix, speller)]
        values = np.concatenate([cast(np.ndarray, site_targets(example, self.target)) for example in examples])
        logits = self.network.judge(self.network.read(rows)).log_softmax(1)
        targets = logits.new_tensor(np.column_stack([1 - values, values]))
        return torch.nn.functional.kl_div(logits, targets, reduction="batchmean")

    def predict(self, reactions: Sequence[Reaction], nearness: Nearness) -> list[Estimate]:
        asked = [[self.notation.candidates(r, self.prefix, rng) for rng in self.spellers()] for r in reactions]
        values = self.values([row for spellings in asked for rows in spellings for row in rows])
        return [
            estimate_from(np.mean([[values[row] for row in rows] for rows in spellings], 0), self.target)
            for spellings in asked
        ]

    @torch.inference_mode()
    def values(self, rows: Sequence[Row]) -> dict[Row, float]:
        """The second class's probability, or the yield from 0 to 1."""
        distinct = list(dict.fromkeys(rows))
        found: dict[Row, float] = {}
        summaries = self.network.summarise(distinct)
        for batch in by_length([len(row.text) for row in distinct], PASS_TOKENS):
            chosen = [distinct[index] for index in batch]
            logits = self.network.judge(self.network.read(chosen, summaries))
            found |= dict(zip(chosen, logits.softmax(1)[:, 1].tolist(), strict=True))
        return found


class Classify(SiteWise):
    target, prefix, head_type = "reactivity", CLASSIFICATION, "classification"


class Yield(SiteWise):
    target, prefix, head_type = "site_yield", YIELD, "regression"

"""`t5-generate`: the network writes the product."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import torch

from regiosite.chem.reaction import Example, Reaction
from regiosite.chem.written import Written, judge_written
from regiosite.methods.base import Estimate
from regiosite.methods.candidates import group_of
from regiosite.methods.precedents import Nearness
from regiosite.methods.t5.base import PASS_TOKENS, LanguageModel
from regiosite.methods.t5.batching import by_length
from regiosite.methods.t5.forks import find_forks, log_probabilities
from regiosite.methods.t5.network import Row
from regiosite.methods.t5.notation import Question
from regiosite.methods.t5.vocabulary import END

_CHOICE_WEIGHT = 0.3  # of the loss at forks, beside the mean loss over characters
_T5CHEM_LONGEST = 200  # tokens in a product


class Generate(LanguageModel):
    """Sites are always ranked among the real products. With `free`, a beam search also writes what it likes."""

    defaults: ClassVar[Mapping[str, Any]] = {
        **LanguageModel.defaults,
        **{"epochs": 60, "batch_tokens": 800, "spellings": 8, "free": False, "beams": 10, "best": 5},
    }

    @property
    def outcomes(self) -> Collection[str]:
        return ("written",) if self.settings["free"] else ()

    def rows(self, reaction: Reaction) -> list[Row]:
        return [self.notation.question(reaction, None).row]

    def teachable(self, examples: Sequence[Example]) -> Sequence[Example]:
        return [example for example in examples if example.major]

    def loss(self, examples: Sequence[Example], rng: random.Random) -> torch.Tensor:
        rows, products, forks = [], [], []
        for example in examples:
            row, answers = self.notation.question(example.reaction, rng if self.settings["augment"] else None)
            rows.append(row)
            products.append(rng.choice([text for text, site in answers.items() if site in example.major]))
            forks.append(find_forks(answers)[products[-1]])
        targets, is_real = self.network.tokens([product + END for product in products])
        logits = self.network.follow(self.network.read(rows), targets)
        # Most characters are only copied. The few that choose the site would count for little among them.
        choice = -log_probabilities(logits, targets, forks, self.network.vocabulary).mean()
        return torch.nn.functional.cross_entropy(logits[is_real], targets[is_real]) + _CHOICE_WEIGHT * choice

    @torch.inference_mode()
    def predict(self, reactions: Sequence[Reaction], nearness: Nearness) -> list[Estimate]:
        asked = [[self.notation.question(reaction, rng) for rng in self.spellers()] for reaction in reactions]
        summaries = self.network.summarise([questions[0].row for questions in asked])
        found = []
        for reaction, questions in zip(reactions, asked, strict=True):
            estimate = Estimate(self._rank(questions, summaries))
            if self.settings["free"]:
                estimate = replace(estimate, written=self._write(reaction, questions[0], summaries))
            found.append(estimate)
        return found

    def _rank(self, questions: Sequence[Question], summaries: Mapping[str, torch.Tensor]) -> np.ndarray:
        memory = self.network.read([question.row for question in questions], summaries)
        # After its last fork an answer has no choice left, so the rest need not be read.
        paths = [
            (number, question.answers[answer], answer[: max(forks, default=0) + 1], forks)
            for number, question in enumerate(questions)
            for answer, forks in find_forks(question.answers).items()
        ]
        totals = np.zeros(max(questions[0].answers.values()) + 1)
        for batch in by_length([len(start) + memory.mask.shape[1] for _, _, start, _ in paths], PASS_TOKENS):
            numbers, sites, starts, forks = zip(*(paths[index] for index in batch), strict=True)
            targets, _ = self.network.tokens(starts)
            logits = self.network.follow(memory.of(numbers), targets)
            np.add.at(
                totals, list(sites), log_probabilities(logits, targets, forks, self.network.vocabulary).exp().tolist()
            )
        return totals / totals.sum()

    def _write(
        self, reaction: Reaction, question: Question, summaries: Mapping[str, torch.Tensor]
    ) -> tuple[Written, ...]:
        is_compact = self.checkpoint.notation == "compact"
        longest = max(2 * max(map(len, question.answers)), 0 if is_compact else _T5CHEM_LONGEST)
        memory = self.network.read([question.row], summaries)
        beams, best = self.settings["beams"], self.settings["best"]
        (texts,) = self.network.write(memory, beams, min(best, beams), longest)
        return judge_written(texts, reaction.substrate, group_of(reaction, self.groups))

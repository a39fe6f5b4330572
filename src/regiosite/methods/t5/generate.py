"""`t5-generate`: the network writes the product."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from regiosite.chem.reaction import Example, Reaction
from regiosite.chem.written import Written, judge_written
from regiosite.methods.base import Estimate
from regiosite.methods.candidates import group_of
from regiosite.methods.t5.base import LanguageModel
from regiosite.methods.t5.forks import chance, find_forks, routes
from regiosite.methods.t5.notation import Question
from regiosite.methods.t5.reader import Row

if TYPE_CHECKING:
    import torch

_AT_ONCE = 128  # questions; a large molecule's forks take megabytes
_T5CHEM_LONGEST = 200  # tokens in a product


class Generate(LanguageModel):
    """Sites are always ranked among the real products. With `free`, a beam search also writes what it likes."""

    defaults: ClassVar[Mapping[str, Any]] = {
        **LanguageModel.defaults,
        **{"batch_tokens": 800, "augment": True, "spellings": 8, "free": False, "beams": 10, "best": 5},
    }
    usual_epochs = 40

    @property
    def outcomes(self) -> Collection[str]:
        return ("written",) if self.settings["free"] else ()

    def rows(self, reaction: Reaction) -> list[Row]:
        return [self.notation.question(reaction, None).row]

    def teachable(self, examples: Sequence[Example]) -> Sequence[Example]:
        return [example for example in examples if example.major]

    def loss(self, examples: Sequence[Example], rng: random.Random) -> "torch.Tensor":
        from regiosite.methods.t5.fine_tuning import product_loss

        rows, products, forks = [], [], []
        for example in examples:
            row, answers = self.notation.question(example.reaction, rng if self.settings["augment"] else None)
            rows.append(row)
            products.append(rng.choice([text for text, site in answers.items() if site in example.major]))
            forks.append(find_forks(answers)[products[-1]])
        return product_loss(self.checkpoint.network, rows, products, forks)

    def estimates(self, reactions: Sequence[Reaction]) -> list[Estimate]:
        asked = [[self.notation.question(reaction, rng) for rng in self.spellers()] for reaction in reactions]
        flat = [question for questions in asked for question in questions]
        groups = (flat[start : start + _AT_ONCE] for start in range(0, len(flat), _AT_ONCE))
        chances = chain.from_iterable(map(self._site_chances, groups))
        found = []
        for reaction, questions in zip(reactions, asked, strict=True):
            # The spellings' errors are partly independent, so their plain mean would be too unsure.
            pooled = np.exp(np.mean([np.log(next(chances) + 1e-9) for _ in questions], 0))
            written = self._write(reaction, questions[0]) if self.settings["free"] else None
            found.append(Estimate(pooled / pooled.sum(), written=written))
        return found

    def _site_chances(self, questions: Sequence[Question]) -> Iterator[np.ndarray]:
        forks = [find_forks(question.answers) for question in questions]
        asked = [
            {answer: (question.row, route) for answer, route in routes(found).items()}
            for question, found in zip(questions, forks, strict=True)
        ]
        logits = self.reader.logits(begun for by_answer in asked for begun in by_answer.values())
        for (_, answers), found, begun in zip(questions, forks, asked, strict=True):
            chances = [chance(one, found[one], logits[begun[one]], self.reader.vocabulary) for one in answers]
            yield np.bincount(list(answers.values()), chances)

    def _write(self, reaction: Reaction, question: Question) -> tuple[Written, ...]:
        longest = max(2 * max(map(len, question.answers)), 0 if self.is_compact else _T5CHEM_LONGEST)
        beams, best = self.settings["beams"], self.settings["best"]
        texts = self.checkpoint.network.write(question.row, beams, min(best, beams), longest)
        return judge_written(texts, reaction.substrate, group_of(reaction, self.groups))

"""What the three modes share: a base model, fine-tuning, limits and files."""

import json
import random
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import torch

from regiosite.chem.reaction import Example, Reaction
from regiosite.errors import RegiositeError
from regiosite.methods.base import Method, Scores
from regiosite.methods.candidates import observed_groups
from regiosite.methods.settings import Rule, one_of, whole_number
from regiosite.methods.t5.batching import shuffled_epochs
from regiosite.methods.t5.checkpoints import Checkpoint, starting_point
from regiosite.methods.t5.network import SIZES, Network, Row
from regiosite.methods.t5.notation import Compact, Notation, T5Chem
from regiosite.methods.t5.optimising import choose_device, optimise
from regiosite.progress import Progress

LONGEST = 400  # tokens in a row or in a component
PASS_TOKENS = 4000  # in one pass of prediction
_GROUPS = "groups.json"


class LanguageModel(Method):
    defaults: ClassVar[Mapping[str, Any]] = {
        "base": "reactions",
        "size": "small",
        "notation": "base",
        "epochs": 20,
        "rate": 0.002,
        "batch_tokens": 2000,
        "augment": True,
        "spellings": 3,
        "device": "auto",
    }
    rules: ClassVar[Mapping[str, Rule]] = {
        "size": one_of(SIZES),
        "notation": one_of(("base", "compact", "t5chem")),
        "epochs": whole_number(0, 10_000),
        "rate": Rule(lambda value: type(value) is float and 0 < value < 1, "a number between 0 and 1"),
        "batch_tokens": whole_number(1, 1_000_000),
        "device": one_of(("auto", "cpu", "cuda")),
        **dict.fromkeys(("spellings", "beams", "best"), whole_number(1, 100)),
    }
    head_type: ClassVar[str | None] = None

    checkpoint: Checkpoint
    groups: dict[str, str]

    @property
    def network(self) -> Network:
        return self.checkpoint.network

    @property
    def notation(self) -> Notation:
        return Compact() if self.checkpoint.notation == "compact" else T5Chem(self.groups)

    @abstractmethod
    def rows(self, reaction: Reaction) -> list[Row]:
        """What the network reads of this reaction, spelled canonically."""

    @abstractmethod
    def teachable(self, examples: Sequence[Example]) -> Sequence[Example]: ...

    @abstractmethod
    def loss(self, examples: Sequence[Example], rng: random.Random) -> torch.Tensor: ...

    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        examples = self.teachable(examples)
        self.groups = observed_groups(examples)
        self.checkpoint = self._start()
        self.network.to(choose_device(self.settings["device"]))
        self.check_all(examples)
        rows = [self.rows(example.reaction) for example in examples]
        lengths = [len(self.network.vocabulary.encode(found[0].text)) + len(found[0].context) for found in rows]
        budget, epochs, rate = (self.settings[name] for name in ("batch_tokens", "epochs", "rate"))
        batches = shuffled_epochs(lengths, budget, epochs, self.seed, list(map(len, rows)))

        def loss(batch: list[int], rng: random.Random) -> torch.Tensor:
            return self.loss([examples[index] for index in batch], rng)

        optimise(self.network, batches, loss, rate, self.seed, progress, "Fine-tuning")
        return {}

    def check(self, reaction: Reaction) -> None:
        rows = self.rows(reaction)
        for text in (*rows[0].context, *(row.text for row in rows)):
            if (length := len(self.network.vocabulary.encode(text))) > LONGEST:
                raise RegiositeError(
                    f"Too long for the language model: {length:,} tokens, where the limit is {LONGEST}."
                )

    def spellers(self) -> list[random.Random | None]:
        """One for each spelling that a prediction averages. They start anew for each reaction."""
        is_used_to_others = self.settings["augment"] and self.checkpoint.notation == "compact"
        return [None, *map(random.Random, range(1, self.settings["spellings"] if is_used_to_others else 1))]

    def to_files(self) -> dict[str, bytes]:
        return self.checkpoint.to_files() | {_GROUPS: json.dumps(self.groups).encode()}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self.checkpoint, self.groups = Checkpoint.from_files(files), json.loads(files[_GROUPS])
        self.network.to(choose_device("cpu" if self.settings["device"] == "cpu" else "auto"))

    def _start(self) -> Checkpoint:
        """A base keeps its head only where that head answers the same question."""
        network, notation, head_type = starting_point(self.settings["base"], self.settings["size"], self.seed)
        if head_type != self.head_type:
            network.head = torch.nn.Linear(network.t5.config.d_model, 2, bias=False) if self.head_type else None
        chosen = self.settings["notation"]
        return Checkpoint(network, notation if chosen == "base" else chosen, self.head_type)

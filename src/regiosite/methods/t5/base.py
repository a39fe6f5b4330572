"""What the three modes share: a base model, fine-tuning, limits and files."""

import json
import random
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from regiosite.chem.reaction import Example, Reaction
from regiosite.errors import RegiositeError, missing_extra
from regiosite.methods.base import Estimate, Method, Scores
from regiosite.methods.candidates import observed_groups
from regiosite.methods.precedents import Nearness
from regiosite.methods.settings import Rule, one_of, or_auto, whole_number
from regiosite.methods.t5.batching import by_length, shuffled_epochs
from regiosite.methods.t5.notation import Compact, Notation, T5Chem
from regiosite.methods.t5.reader import Reader, Row
from regiosite.methods.t5.tempering import tempered
from regiosite.methods.t5.vocabulary import Vocabulary
from regiosite.progress import Progress
from regiosite.runtime import open_session

if TYPE_CHECKING:  # torch and transformers take seconds to import, and a saved model answers without them
    import torch

    from regiosite.methods.t5.checkpoints import Checkpoint

LONGEST = 400  # tokens in a row or in a component
_FEWEST_STEPS = 250  # with automatic epochs
_READING, _GRAPH = "reading.json", "network.onnx"


class LanguageModel(Method):
    defaults: ClassVar[Mapping[str, Any]] = {
        "base": "sites",
        "size": "small",
        "notation": "base",
        "epochs": "auto",
        "rate": 0.001,
        "batch_tokens": 2000,
        "augment": False,
        "spellings": 3,
        "device": "auto",
    }
    rules: ClassVar[Mapping[str, Rule]] = {
        "notation": one_of(("base", "compact", "t5chem")),
        "epochs": or_auto(whole_number(0, 10_000)),
        "rate": Rule(lambda value: type(value) is float and 0 < value < 1, "a number between 0 and 1"),
        "batch_tokens": whole_number(1, 1_000_000),
        "device": one_of(("auto", "cpu", "cuda")),
        **dict.fromkeys(("spellings", "beams", "best"), whole_number(1, 100)),
    }
    head_type: ClassVar[str | None] = None
    usual_epochs: ClassVar[int] = 10

    groups: dict[str, str]
    is_compact: bool
    reader: Reader

    @property
    def notation(self) -> Notation:
        return Compact() if self.is_compact else T5Chem(self.groups)

    @cached_property
    def checkpoint(self) -> "Checkpoint":
        """Left by `fit`, or read from the files of a model that writes freely."""
        with _needing_torch("Writing products freely"):
            from regiosite.methods.t5.checkpoints import Checkpoint

        return Checkpoint.from_files(self._files)

    @abstractmethod
    def rows(self, reaction: Reaction) -> list[Row]:
        """What the network reads of this reaction, spelled canonically."""

    @abstractmethod
    def teachable(self, examples: Sequence[Example]) -> Sequence[Example]: ...

    @abstractmethod
    def loss(self, examples: Sequence[Example], rng: random.Random) -> "torch.Tensor": ...

    @abstractmethod
    def estimates(self, reactions: Sequence[Reaction]) -> list[Estimate]: ...

    def fit(self, examples: Sequence[Example], progress: Progress) -> Scores:
        with _needing_torch("Training the language model"):
            import onnxscript  # noqa: F401  # saving needs it, and must not fail after the training

            from regiosite.methods.t5.fine_tuning import start
            from regiosite.methods.t5.optimising import optimise

        examples = self.teachable(examples)
        self.groups = observed_groups(examples)
        self.checkpoint = start(self.settings, self.head_type, self.seed)
        network, self.is_compact = self.checkpoint.network, self.checkpoint.notation == "compact"
        self.reader = Reader(network.vocabulary, network.t5.config.d_model, network.run)
        self.check_all(examples)

        def loss(batch: list[int], rng: random.Random) -> "torch.Tensor":
            return self.loss([examples[index] for index in batch], rng)

        optimise(network, self._batches(examples), loss, self.settings["rate"], self.seed, progress, "Fine-tuning")
        return {}

    def predict(self, reactions: Sequence[Reaction], nearness: Nearness) -> list[Estimate]:
        return tempered(self.estimates(reactions), nearness)

    def check(self, reaction: Reaction) -> None:
        rows = self.rows(reaction)
        for text in (*rows[0].context, *(row.text for row in rows)):
            if (length := len(self.reader.vocabulary.encode(text))) > LONGEST:
                raise RegiositeError(
                    f"Too long for the language model: {length:,} tokens, where the limit is {LONGEST}."
                )

    def spellers(self) -> list[random.Random | None]:
        """One for each spelling that a prediction averages. They start anew for each reaction."""
        is_used_to_others = self.settings["augment"] and self.is_compact
        return [None, *map(random.Random, range(1, self.settings["spellings"] if is_used_to_others else 1))]

    def to_files(self) -> dict[str, bytes]:
        return self._files

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self._files, reading = dict(files), json.loads(files[_READING])
        self.groups, self.is_compact = reading["groups"], reading["compact"]
        run = partial(open_session(files[_GRAPH]).run, None)
        self.reader = Reader(Vocabulary(reading["tokens"]), reading["width"], run)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        tokens, width = self.reader.vocabulary.listed, self.reader.width
        reading = {"groups": self.groups, "compact": self.is_compact, "tokens": tokens, "width": width}
        files = {_READING: json.dumps(reading).encode(), _GRAPH: self.checkpoint.network.to_onnx()}
        return files | (self.checkpoint.to_files() if "written" in self.outcomes else {})

    def _batches(self, examples: Sequence[Example]) -> list[list[int]]:
        rows = [self.rows(example.reaction) for example in examples]
        lengths = [len(self.reader.vocabulary.encode(found[0].text)) + len(found[0].context) for found in rows]
        budget, epochs, counts = self.settings["batch_tokens"], self.settings["epochs"], list(map(len, rows))
        if epochs == "auto":
            epochs = max(self.usual_epochs, _FEWEST_STEPS // len(by_length(lengths, budget, counts)))
        return shuffled_epochs(lengths, budget, epochs, self.seed, counts)


@contextmanager
def _needing_torch(what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise missing_extra(what, "t5") from error

"""Rows of text through a trained network, whether torch or ONNX Runtime runs it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from regiosite.methods.t5.batching import by_length
from regiosite.methods.t5.vocabulary import END, Vocabulary

_PASS_TOKENS = 1500  # more would only leave the processor's cache
_CONTEXT_TOKENS = 600  # reagents differ so much in length that one padded pass would be mostly padding

Vector = TypeVar("Vector")


class Row(NamedTuple):
    text: str
    context: tuple[str, ...] = ()  # each is read once however many rows share it, and precedes the text as one vector


Begun = tuple[Row, str]  # a row, and the start of an answer to it


def summarise(rows: Iterable[Row], pool: Callable[[list[str]], Iterable[Vector]]) -> dict[str, Vector]:
    """For each distinct context, the vector that `pool` makes of it."""
    texts = list(dict.fromkeys(text for row in rows for text in row.context))
    batches = ([texts[index] for index in batch] for batch in by_length(list(map(len, texts)), _CONTEXT_TOKENS))
    return {text: vector for batch in batches for text, vector in zip(batch, pool(batch), strict=True)}


@dataclass(frozen=True)
class Reader:
    vocabulary: Vocabulary
    width: int  # of a context's vector
    run: Callable[[Mapping[str, np.ndarray]], Sequence[np.ndarray]]  # `Network.forward`

    def logits(self, asked: Iterable[Begun]) -> dict[Begun, np.ndarray]:
        """Before each character of the answer's start, and after its last. The rows have equally many contexts."""
        distinct = list(dict.fromkeys(asked))
        known = summarise((row for row, _ in distinct), lambda texts: self._pass([(Row(t), "") for t in texts], {})[0])
        found: dict[Begun, np.ndarray] = {}
        for batch in by_length([len(row.text) + len(start) for row, start in distinct], _PASS_TOKENS):
            chosen = [distinct[index] for index in batch]
            found |= dict(zip(chosen, self._pass(chosen, known)[1], strict=True))
        return found

    def _pass(self, asked: Sequence[Begun], known: Mapping[str, np.ndarray]) -> Sequence[np.ndarray]:
        context = np.array([[known[text] for text in row.context] for row, _ in asked], np.float32)
        inputs = {
            "tokens": self.vocabulary.padded([row.text for row, _ in asked]),
            "context": context.reshape(len(asked), len(asked[0][0].context), self.width),
            "targets": self.vocabulary.padded([start + END for _, start in asked]),
        }
        return self.run(inputs)

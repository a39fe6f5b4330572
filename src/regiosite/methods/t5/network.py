"""transformers' T5, reading rows of text."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from transformers import T5Config, T5ForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutput

from regiosite.descriptors.exporting import export_graph
from regiosite.errors import RegiositeError
from regiosite.methods.t5.reader import Row, summarise
from regiosite.methods.t5.vocabulary import END, PAD, SIZE, Vocabulary

SIZES = {
    "small": {"d_model": 128, "d_kv": 16, "num_heads": 8, "d_ff": 256, "num_layers": 4, "num_decoder_layers": 2},
    "paper": {"d_model": 256, "d_kv": 64, "num_heads": 8, "d_ff": 2048, "num_layers": 4, "num_decoder_layers": 4},
}


class Memory(NamedTuple):
    """What the encoder made of some rows."""

    states: torch.Tensor
    mask: torch.Tensor

    def of(self, rows: Sequence[int]) -> "Memory":
        return Memory(self.states[list(rows)], self.mask[list(rows)])

    def summaries(self) -> torch.Tensor:
        """The mean of each row's states, made as large as a token's embedding."""
        return torch.nn.functional.rms_norm((self.states * self.mask[..., None]).sum(1), self.states.shape[2:])


class Network(torch.nn.Module):
    def __init__(self, config: T5Config, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        config._attn_implementation = "eager"  # on such short rows the fused kernel takes half as long again
        self.t5 = T5ForConditionalGeneration(config)
        self.head: torch.nn.Linear | None = None

    @classmethod
    def untrained(cls, size: str) -> "Network":
        if size not in SIZES:
            raise RegiositeError(f"There is no size {size!r}. There are: {', '.join(SIZES)}.")
        vocabulary = Vocabulary()
        pad, end = vocabulary.numbers[PAD], vocabulary.numbers[END]
        tokens = {"vocab_size": SIZE, "pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": end}
        # Dropout doubles a step's time on a CPU.
        return cls(T5Config(**SIZES[size], **tokens, dropout_rate=0.0), vocabulary)

    def forward(
        self, tokens: torch.Tensor, context: torch.Tensor, targets: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """All that prediction needs: each row's summary, and the logits before each target, by the head if any."""
        memory = self._encode(tokens, context)
        states = self.decode(memory, self.prompts(targets))
        return memory.summaries(), self.logits(states) if self.head is None else self.head(states)

    @torch.inference_mode()
    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        outputs = self(**{name: torch.from_numpy(values).to(self.t5.device) for name, values in inputs.items()})
        return [values.cpu().numpy() for values in outputs]

    def to_onnx(self) -> bytes:
        tokens, targets = (torch.zeros(2, length, dtype=torch.int64) for length in (7, 6))
        example = {"tokens": tokens, "context": torch.zeros(2, 5, self.t5.config.d_model), "targets": targets}
        return export_graph(deepcopy(self).cpu(), example, 2, ["summaries", "logits"]).SerializeToString()

    def read(self, rows: Sequence[Row]) -> Memory:
        """The rows must have equally many contexts."""
        tokens, _ = self.tokens([row.text for row in rows])
        known = summarise(rows, lambda texts: self.read(list(map(Row, texts))).summaries())
        vectors = [known[text] for row in rows for text in row.context]
        return self._encode(tokens, torch.stack(vectors).unflatten(0, (len(rows), -1)) if vectors else None)

    def judge(self, memory: Memory) -> torch.Tensor:
        """The head's two logits: against, and for."""
        assert self.head is not None
        return self.head(self.first_states(memory))

    def follow(self, memory: Memory, targets: torch.Tensor) -> torch.Tensor:
        """Logits for each token of `targets`, given those before it."""
        return self.logits(self.decode(memory, self.prompts(targets)))

    def first_states(self, memory: Memory) -> torch.Tensor:
        start = torch.full((len(memory.mask), 1), self.t5.config.decoder_start_token_id, device=self.t5.device)
        return self.decode(memory, start)[:, 0]

    def decode(self, memory: Memory, prompts: torch.Tensor) -> torch.Tensor:
        """The decoder's state after each token of `prompts`."""
        return self.t5.decoder(
            input_ids=prompts, encoder_hidden_states=memory.states, encoder_attention_mask=memory.mask, use_cache=False
        ).last_hidden_state

    def logits(self, states: torch.Tensor) -> torch.Tensor:
        return self.t5.lm_head(states * self.t5.config.d_model**-0.5)

    def prompts(self, targets: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.pad(targets, (1, 0), value=self.t5.config.decoder_start_token_id)[:, :-1]

    @torch.inference_mode()
    def write(self, row: Row, beams: int, best: int, longest: int) -> list[str]:
        """The `best` texts of a beam search."""
        memory = self.read([row])
        found = self.t5.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=memory.states),
            attention_mask=memory.mask,
            num_beams=beams,
            num_return_sequences=best,
            max_length=longest,
            early_stopping=beams > 1,
        )
        return list(map(self.vocabulary.decode, found.tolist()))

    def tokens(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """Padded token numbers, and which of them are not padding."""
        numbers = torch.from_numpy(self.vocabulary.padded(texts)).to(self.t5.device)
        return numbers, numbers != self.vocabulary.numbers[PAD]

    def _encode(self, tokens: torch.Tensor, context: torch.Tensor | None) -> Memory:
        inputs, mask = self.t5.shared(tokens), tokens != self.vocabulary.numbers[PAD]
        if context is not None:
            inputs, mask = torch.cat([context, inputs], 1), torch.cat([mask.new_ones(context.shape[:2]), mask], 1)
        return Memory(self.t5.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state, mask)

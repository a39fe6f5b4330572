"""transformers' T5, reading rows of text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import T5Config, T5ForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutput

from regiosite.errors import RegiositeError
from regiosite.methods.t5.batching import by_length
from regiosite.methods.t5.vocabulary import END, PAD, SIZE, Vocabulary

SIZES = {
    "small": {"d_model": 128, "d_kv": 16, "num_heads": 8, "d_ff": 256, "num_layers": 4, "num_decoder_layers": 2},
    "paper": {"d_model": 256, "d_kv": 64, "num_heads": 8, "d_ff": 2048, "num_layers": 4, "num_decoder_layers": 4},
}
_CONTEXT_TOKENS = 600  # in one pass; reagents differ so much in length that one padded pass would be mostly padding


class Row(NamedTuple):
    text: str
    context: tuple[str, ...] = ()  # each is read once however many rows share it, and precedes the text as one vector


class Memory(NamedTuple):
    """What the encoder made of some rows."""

    states: torch.Tensor
    mask: torch.Tensor

    def of(self, rows: Sequence[int]) -> "Memory":
        return Memory(self.states[list(rows)], self.mask[list(rows)])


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
        # Dropout doubles a step's time on a CPU, and other spellings regularise as well.
        return cls(T5Config(**SIZES[size], **tokens, dropout_rate=0.0), vocabulary)

    def read(self, rows: Sequence[Row], summaries: Mapping[str, torch.Tensor] | None = None) -> Memory:
        """The rows must have equally many contexts. Give `summaries` where several passes share those."""
        numbers, mask = self.tokens([row.text for row in rows])
        inputs = self.t5.shared(numbers)
        if rows[0].context:
            known = summaries or self.summarise(rows)
            context = torch.stack([known[text] for row in rows for text in row.context]).unflatten(0, (len(rows), -1))
            inputs, mask = torch.cat([context, inputs], 1), torch.cat([mask.new_ones(context.shape[:2]), mask], 1)
        return Memory(self.t5.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state, mask)

    def summarise(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        """For each distinct context, the mean of its states, as large as a token's embedding."""
        texts = list(dict.fromkeys(text for row in rows for text in row.context))
        found: dict[str, torch.Tensor] = {}
        for batch in by_length(list(map(len, texts)), _CONTEXT_TOKENS):
            states, mask = self.read([Row(texts[index]) for index in batch])
            vectors = torch.nn.functional.rms_norm((states * mask[..., None]).sum(1), states.shape[2:])
            found |= {texts[index]: vector for index, vector in zip(batch, vectors, strict=True)}
        return found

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
        return self.t5.prepare_decoder_input_ids_from_labels(targets)

    def write(self, memory: Memory, beams: int, best: int, longest: int) -> list[list[str]]:
        """For each row, the `best` texts of a beam search."""
        found = self.t5.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=memory.states),
            attention_mask=memory.mask,
            num_beams=beams,
            num_return_sequences=best,
            max_length=longest,
            early_stopping=beams > 1,
        )
        texts = list(map(self.vocabulary.decode, found.tolist()))
        return [texts[start : start + best] for start in range(0, len(texts), best)]

    def tokens(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """Padded token numbers, and which of them are not padding."""
        pad = self.vocabulary.numbers[PAD]
        numbers = pad_sequence([torch.tensor(self.vocabulary.encode(text)) for text in texts], True, pad)
        numbers = numbers.to(self.t5.device)
        return numbers, numbers != pad

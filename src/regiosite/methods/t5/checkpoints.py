"""A network as the three files of a T5Chem checkpoint folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from transformers import T5Config

from regiosite.descriptors.weights import CONFIG, VOCABULARY, WEIGHTS, read_folder
from regiosite.errors import RegiositeError
from regiosite.methods.t5.network import Network
from regiosite.methods.t5.vocabulary import Vocabulary

SHIPPED_FOLDER = Path(__file__).parents[2] / "shipped" / "t5"
SHIPPED = ("molecules", "reactions", "sites")

_ARCHITECTURE = """
d_model d_kv d_ff num_heads num_layers num_decoder_layers relative_attention_num_buckets relative_attention_max_distance
feed_forward_proj layer_norm_epsilon dropout_rate vocab_size pad_token_id eos_token_id decoder_start_token_id
""".split()
_TIED = ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")  # copies of shared.weight


class Checkpoint(NamedTuple):
    network: Network
    notation: str = "compact"  # how it was taught to read a reaction
    head_type: str | None = None  # T5Chem's word: classification or regression

    def to_files(self, dtype: torch.dtype = torch.float32) -> dict[str, bytes]:
        t5, head = self.network.t5, self.network.head
        config = {name: getattr(t5.config, name) for name in _ARCHITECTURE}
        config |= {"model_type": "t5", "tokenizer": "simple", "notation": self.notation}
        weights = {name: values for name, values in t5.state_dict().items() if name not in _TIED}
        if head is not None:
            config |= {"head_type": self.head_type, "num_classes": 2, "tie_word_embeddings": False}
            weights |= {f"lm_head.{name}": values for name, values in head.state_dict().items()}
        stored = {name: values.to("cpu", dtype) for name, values in weights.items()}
        return {
            CONFIG: json.dumps(config, indent=1).encode(),
            VOCABULARY: "".join(f"{token}\n" for token in self.network.vocabulary.listed).encode(),
            WEIGHTS: safetensors.torch.save(stored, {"format": "pt"}),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Checkpoint":
        config: dict[str, Any] = json.loads(files[CONFIG])
        if (tokenizer := config.get("tokenizer", "simple")) != "simple":
            raise RegiositeError(f"This checkpoint has {tokenizer} tokens. Only character tokens (simple) can be read.")
        architecture = T5Config(**{name: config[name] for name in _ARCHITECTURE if name in config})
        network = Network(architecture, Vocabulary(files[VOCABULARY].decode().split()))
        weights = safetensors.torch.load(files[WEIGHTS])
        if config.get("head_type"):
            # Unless told otherwise T5Chem makes 500 classes, of which sites use the first two.
            head = {name.split(".")[-1]: values[:2] for name, values in weights.items() if name.startswith("lm_head.")}
            network.head = torch.nn.Linear(architecture.d_model, 2, bias="bias" in head)
            network.head.load_state_dict(head)
        network.t5.load_state_dict(
            {name: weights["shared.weight" if name in _TIED else name] for name in network.t5.state_dict()}
        )
        return cls(network.eval(), config.get("notation", "t5chem"), config.get("head_type"))


def read_base(name: str) -> Checkpoint:
    """A shipped base by its name, or a checkpoint folder."""
    folder = SHIPPED_FOLDER / name if name in SHIPPED else Path(name).expanduser()
    if not folder.is_dir():
        raise RegiositeError(f"There is no base {name!r}. Give {', '.join(SHIPPED)}, none, or a checkpoint folder.")
    return read_folder(folder, Checkpoint.from_files, "a T5Chem checkpoint")


def starting_point(base: str, size: str, seed: int) -> Checkpoint:
    """`base`, or for "none" an untrained network of that size."""
    if base != "none" and size != "small":
        raise RegiositeError("A base has its own size. To choose one, start from base=none.")
    torch.manual_seed(seed)
    return Checkpoint(Network.untrained(size)) if base == "none" else read_base(base)

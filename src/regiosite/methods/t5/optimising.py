"""The one training loop, for pretraining and fine-tuning alike."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from regiosite.descriptors.muon import Muon
from regiosite.errors import RegiositeError
from regiosite.files import replacing
from regiosite.methods.t5.network import Network
from regiosite.progress import Progress

SAVE_SECONDS = 60
_WARM_UP = 0.03  # of the steps
# T5's embeddings and useful position biases are far larger than its other weights, and need larger steps.
_BOOSTS = {"relative_attention_bias": 20, "shared": 5}

Loss = Callable[[list[int], random.Random], torch.Tensor]


def choose_device(name: str) -> str:
    """`auto` is a GPU where there is one."""
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if name not in ("cpu", "cuda") or (name == "cuda" and not torch.cuda.is_available()):
        raise RegiositeError(f"There is no device {name!r} here. Use auto, cpu or, with a GPU, cuda.")
    return name


def optimise(
    network: Network,
    batches: Sequence[list[int]],
    loss: Loss,
    rate: float,
    seed: int,
    progress: Progress,
    label: str,
    state: Path | None = None,
) -> list[float]:
    """Returns each step's loss. With `state`, the run is saved there now and then, and goes on from what it finds."""
    optimisers = _optimisers(network)
    losses: list[float] = []
    if state and state.is_file():
        saved = torch.load(state, map_location="cpu", weights_only=True)
        for part, values in zip((network, *optimisers), saved["parts"], strict=True):
            part.load_state_dict(values)
        losses = saved["losses"]
    network.train()
    last_saved = time.monotonic()
    for step in range(len(losses), len(batches)):
        progress(label, step, len(batches))
        rng = random.Random(f"{seed} {step}")  # so that a resumed run takes the very same steps
        torch.manual_seed(rng.getrandbits(32))
        share = (step + 1) / (len(batches) + 1)
        for group in (group for optimiser in optimisers for group in optimiser.param_groups):
            group["lr"] = rate * group.get("boost", 1) * min(share / _WARM_UP, 1, (1 - share) / 0.6)
        network.zero_grad()
        (value := loss(batches[step], rng)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.step()
        losses.append(value.item())
        if state and time.monotonic() - last_saved >= SAVE_SECONDS:
            with replacing(state) as draft:
                torch.save({"parts": [part.state_dict() for part in (network, *optimisers)], "losses": losses}, draft)
            last_saved = time.monotonic()
    network.eval()
    return losses


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    matrices, others = [], []
    for name, weights in network.named_parameters():
        boost = next((factor for part, factor in _BOOSTS.items() if part in name), 1)
        if ".block." in name and weights.ndim == 2 and boost == 1:
            matrices.append(weights)
        else:
            others.append({"params": [weights], "boost": boost})
    return [Muon(matrices, weight_decay=0.1), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0)]

"""The part of the three modes that needs torch: a base made ready, and the two losses."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, kl_div, one_hot

from regiosite.methods.t5.checkpoints import Checkpoint, starting_point
from regiosite.methods.t5.forks import Forks
from regiosite.methods.t5.network import Network
from regiosite.methods.t5.optimising import choose_device
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.vocabulary import END

_CHOICE_WEIGHT = 0.3  # of the loss at forks, beside the mean loss over characters


def start(settings: Mapping[str, Any], head_type: str | None, seed: int) -> Checkpoint:
    """A base keeps its head only where that head answers the same question."""
    base = starting_point(settings["base"], settings["size"], seed)
    network = base.network
    if base.head_type != head_type:
        network.head = torch.nn.Linear(network.t5.config.d_model, 2, bias=False) if head_type else None
    network.to(choose_device(settings["device"]))
    return Checkpoint(network, base.notation if settings["notation"] == "base" else settings["notation"], head_type)


def site_loss(network: Network, rows: Sequence[Row], values: np.ndarray) -> torch.Tensor:
    """KL divergence from (1 − y, y), which for labels of 0 and 1 is the cross-entropy."""
    logits = network.judge(network.read(rows)).log_softmax(1)
    return kl_div(logits, logits.new_tensor(np.column_stack([1 - values, values])), reduction="batchmean")


def product_loss(
    network: Network, rows: Sequence[Row], products: Sequence[str], forks: Sequence[Forks]
) -> torch.Tensor:
    """Most characters are only copied, so the few that choose the site are counted again, among real products."""
    targets, is_real = network.tokens([product + END for product in products])
    logits = network.follow(network.read(rows), targets)
    is_allowed = one_hot(targets, logits.shape[-1]).bool()
    choices = [
        (row, place, network.vocabulary.numbers[character])
        for row, found in enumerate(forks)
        for place, characters in found.items()
        for character in characters
    ]
    is_allowed[targets.new_tensor(choices).reshape(-1, 3).unbind(1)] = True
    choice = cross_entropy(logits.masked_fill(~is_allowed, -torch.inf).mT, targets, reduction="sum") / len(rows)
    return cross_entropy(logits[is_real], targets[is_real]) + _CHOICE_WEIGHT * choice

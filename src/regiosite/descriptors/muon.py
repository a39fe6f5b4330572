"""The Muon optimiser (Jordan et al., 2024), which treats all matrices of one shape together.

torch's own works in bfloat16, which makes a step five times slower on most CPUs.
"""

from collections.abc import Callable
from typing import Any

import torch


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.nn.Parameter], weight_decay: float) -> None:
        shapes = dict.fromkeys(matrix.shape for matrix in matrices)
        groups = [{"params": [matrix for matrix in matrices if matrix.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay, "momentum": 0.95})

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> Any:
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - group["momentum"])
            update = _orthogonalised(gradients.lerp(momentum, group["momentum"]))
            size = 0.2 * group["lr"] * max(update.shape[1:]) ** 0.5  # matches the size of AdamW's steps
            for matrix, change in zip(matrices, update, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(change, alpha=size)


def _orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):  # Newton–Schulz steps towards the nearest orthogonal matrix
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445
        )
    return matrices

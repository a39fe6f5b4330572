"""Batches of like length, so that little time goes to padding."""

import random
from collections.abc import Sequence


def by_length(lengths: Sequence[float], budget: int, rows: Sequence[int] | None = None) -> list[list[int]]:
    """Indices, shortest first, in batches of at most `budget` padded tokens. Item i takes `rows[i]` rows, or one."""
    batches: list[list[int]] = []
    count = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        added = rows[index] if rows else 1
        if not batches or (count + added) * lengths[index] > budget:
            batches.append([])
            count = 0
        batches[-1].append(index)
        count += added
    return batches


def shuffled_epochs(
    lengths: Sequence[int], budget: int, epochs: int, seed: int, rows: Sequence[int] | None = None
) -> list[list[int]]:
    """Lengths are blurred anew for each epoch, so that batches change their members."""
    rng, found = random.Random(seed), []
    for _ in range(epochs):
        batches = by_length([length * rng.uniform(0.9, 1.1) for length in lengths], budget, rows)
        rng.shuffle(batches)
        found += batches
    return found

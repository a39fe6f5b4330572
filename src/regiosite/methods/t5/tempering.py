"""The network is as sure of a strange reaction as of a familiar one, so its probabilities are made to fall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regiosite.methods.base import Estimate
from regiosite.methods.default.calibration import anchor_shares, probabilities
from regiosite.methods.precedents import Nearness

# For each of the default method's anchors, a weight and a lapse rate. Fitting them would take eight more fine-tunings.
_ANCHORS = np.array([[1.0, 0.02], [0.75, 0.1], [0.5, 0.5]])


def tempered(estimates: Sequence[Estimate], nearness: Nearness) -> list[Estimate]:
    """The order of the sites, and what is said of each alone, stay as they are."""
    sizes = np.array([len(estimate.probabilities) for estimate in estimates])
    scores = np.log(np.concatenate([estimate.probabilities for estimate in estimates]))[:, None]
    parts = np.split(probabilities(_ANCHORS, scores, anchor_shares(nearness), sizes), np.cumsum(sizes)[:-1])
    return [replace(estimate, probabilities=part) for estimate, part in zip(estimates, parts, strict=True)]

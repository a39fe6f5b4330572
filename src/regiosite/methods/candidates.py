"""For methods that read products: each site's reaction as text, what it is taught, and what its answer means."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from rdkit import Chem

from regiosite.chem.products import build_product, incoming_group
from regiosite.chem.reaction import Example, Reaction
from regiosite.errors import RegiositeError
from regiosite.methods.base import Estimate

PLACEHOLDER = "*B1OC(C)(C)C(C)(C)O1"  # Bpin, where the incoming group is unknown
_FLOOR = 0.002  # or among sites that are all inert, the least inert would look certain

Target = Literal["reactivity", "site_yield"]  # both from 0 to 1


def observed_groups(examples: Sequence[Example]) -> dict[str, str]:
    """By partner, the incoming group that nearly all of its products show."""
    seen: dict[str, Counter[str]] = {}
    for example in examples:
        if example.major and example.group:
            seen.setdefault(example.reaction.conditions.partner.key, Counter())[example.group] += 1
    commonest = {partner: groups.most_common(1)[0] for partner, groups in seen.items()}
    return {partner: group for partner, (group, count) in commonest.items() if count >= 0.9 * seen[partner].total()}


def group_of(reaction: Reaction, groups: Mapping[str, str]) -> str:
    partner = reaction.conditions.partner
    return groups.get(partner.key) or incoming_group(partner) or PLACEHOLDER


def products_of(reaction: Reaction, group: str) -> list[str]:
    return [build_product(reaction.substrate, site, group) for site in range(len(reaction.substrate.sites))]


def reagents_of(reaction: Reaction) -> str:
    return ".".join(component.smiles for component in reaction.conditions if component)


def candidate_reactions(reaction: Reaction, group: str) -> list[str]:
    """For each site, `substrate>reagents>product`."""
    start = f"{Chem.MolToSmiles(reaction.substrate.mol)}>{reagents_of(reaction)}>"
    return [start + product for product in products_of(reaction, group)]


def site_targets(example: Example, target: Target) -> np.ndarray | None:
    """For each site; None where the example does not say. A reaction that failed is 0 everywhere."""
    values = np.zeros(len(example.reaction.substrate.sites))
    if not example.major:
        return values if example.works is False else None
    if target == "reactivity":
        values[list(example.major)] = 1
    elif example.yield_percent is None:
        return None
    else:
        shares = example.shares or dict.fromkeys(example.major, 1.0)
        values[list(shares)] = np.array(list(shares.values())) / max(shares.values()) * example.yield_percent / 100
    return values


def taught(examples: Sequence[Example], target: Target) -> tuple[list[Example], list[np.ndarray]]:
    """The examples that have targets, and those targets."""
    pairs = [(example, values) for example in examples if (values := site_targets(example, target)) is not None]
    if not any(example.major for example, _ in pairs):
        raise RegiositeError("This method learns yields, and no reaction with a site has one. Add a yield column.")
    return [example for example, _ in pairs], [values for _, values in pairs]


def estimate_from(values: np.ndarray, target: Target) -> Estimate:
    shares = values.astype(float) + _FLOOR
    if target == "reactivity":
        return Estimate(shares / shares.sum(), reactivity=values)
    return Estimate(shares / shares.sum(), site_yields=100 * values)

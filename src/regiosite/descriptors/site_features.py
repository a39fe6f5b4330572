"""One row of named numbers for each site of each molecule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from regiosite.chem.molecule import Molecule
from regiosite.descriptors.atom_types import Type
from regiosite.descriptors.graph import Graphs
from regiosite.descriptors.learned import LearnedDescriptors
from regiosite.descriptors.site_terms import (
    ACIDITY,
    COUNT,
    CROWDING,
    DIRECTING,
    ELECTRON_POVERTY,
    ELECTRON_RICHNESS,
    NEIGHBOURING_N,
    RING,
    SKELETON,
    site_terms,
)
from regiosite.descriptors.surroundings import REACH, Surroundings

SHELLS = 5
_STACKED = ("terms", "counts", "sizes", "molecules")
BATCH = 128  # molecules; more would only leave the processor's cache


@dataclass(frozen=True)
class SiteFeatures:
    """Rows follow the molecules, then each one's `sites`."""

    terms: np.ndarray  # the chemist's terms
    counts: np.ndarray  # atoms of each type at each distance
    sizes: np.ndarray  # sites in each molecule
    molecules: np.ndarray  # one row for each molecule: its size, orbital energies and atoms of each type
    reasons: dict[str, str]  # the reason that each term, in column order, belongs to


def site_features(molecules: Sequence[Molecule], network: LearnedDescriptors) -> SiteFeatures:
    parts = [_batch(molecules[start : start + BATCH], network) for start in range(0, len(molecules), BATCH)]
    if len(parts) == 1:
        return parts[0]
    stacked = (np.concatenate([getattr(part, name) for part in parts]) for name in _STACKED)
    return SiteFeatures(**dict(zip(_STACKED, stacked, strict=True)), reasons=parts[0].reasons)


@cache
def count_reasons() -> list[str]:
    """The reason that each column of `counts` belongs to: what atoms of its type do at its distance."""
    shells = [_reason(kind, bonds) for bonds in range(1, SHELLS + 1) for kind in Type]
    substituents = [_reason(kind, step + 1) for step in (1, 2, 3) for kind in Type]
    return shells + substituents + [_reason(kind, 4) for kind in Type]


def _reason(kind: Type, bonds: int) -> str:
    if kind in (Type.AZINE_N, Type.AZOLE_N, Type.MOBILE_N):
        return NEIGHBOURING_N
    if kind in (Type.AROMATIC_CH, Type.FUSION_C, Type.AROMATIC_NH, Type.AROMATIC_NR, Type.AROMATIC_O, Type.AROMATIC_S):
        return RING
    if kind in (Type.METHYL, Type.METHYLENE, Type.METHINE, Type.QUATERNARY_C, Type.AROMATIC_C, Type.ALKENE_C):
        return CROWDING if bonds <= 3 else SKELETON
    if kind in (Type.AMINE_NH, Type.AMINE_N, Type.HYDROXY_O, Type.ETHER_O, Type.SULFIDE):
        return ELECTRON_RICHNESS
    if kind in (Type.AMIDE_NH, Type.AMIDE_N, Type.IMINE_N, Type.OXO_O, Type.CARBONYL_C):
        return DIRECTING
    if kind in (Type.BORON, Type.SILICON, Type.OTHER):
        return CROWDING
    return ACIDITY if kind in (Type.FLUORINE, Type.CHLORINE, Type.HEAVY_HALOGEN) else ELECTRON_POVERTY


def _batch(molecules: Sequence[Molecule], network: LearnedDescriptors) -> SiteFeatures:
    graphs = Graphs([molecule.mol for molecule in molecules])
    around = Surroundings(graphs)
    of_atoms, of_molecules = network.predict(graphs)
    by_reason = site_terms(around, of_atoms)
    types = np.bincount(graphs.molecule * len(Type) + around.types, minlength=len(molecules) * len(Type))
    whole = np.column_stack([graphs.sizes, of_molecules[:, :3], types.reshape(-1, len(Type))]).astype(np.float32)

    sizes = np.array([len(molecule.sites) for molecule in molecules])
    members = np.array([len(site) for molecule in molecules for site in molecule.sites])
    atoms = np.array([atom for molecule in molecules for site in molecule.sites for atom in site])
    atoms += np.repeat(np.repeat(graphs.starts, sizes), members)
    firsts = np.cumsum(members) - members

    # A site's atoms differ only where an azole's hydrogen is drawn on one side, so their mean is the fair value.
    columns = np.array([values for terms in by_reason.values() for values in terms.values()], np.float32)
    terms = np.add.reduceat(columns[:, atoms], firsts, axis=1) / members.astype(np.float32)
    hydrogens = np.log(members * graphs.hydrogens[atoms[firsts]], dtype=np.float32)
    reasons = {name: reason for reason, terms in by_reason.items() for name in terms} | {"log_hydrogens": COUNT}
    return SiteFeatures(np.vstack([terms, hydrogens]).T, type_counts(around, atoms[firsts]), sizes, whole, reasons)


def type_counts(around: Surroundings, atoms: np.ndarray) -> np.ndarray:
    """A row of `SiteFeatures.counts` for each of these C–H carbons."""
    row_of = np.full(around.graphs.count, len(atoms))  # other atoms go to a last row, which is dropped
    row_of[atoms] = np.arange(len(atoms))

    def tally(sites: np.ndarray, steps: np.ndarray, types: np.ndarray, depth: int) -> np.ndarray:
        cells = (row_of[sites] * depth + steps - 1) * len(Type) + types
        counts = np.zeros((len(atoms) + 1) * depth * len(Type), np.uint8)
        np.add.at(counts, cells, np.uint8(1))
        return counts.reshape(-1, depth, len(Type))[:-1]

    shells = tally(around.site, around.distance, around.types[around.atom], REACH)
    substituents = tally(around.branch_site, around.branch_step, around.types[around.graphs.head[around.branch]], 3)
    nearness = ((shells > 0) * np.arange(REACH, 0, -1, dtype=np.uint8)[:, None]).max(1, keepdims=True)
    return np.concatenate([shells[:, :SHELLS], substituents, nearness], axis=1).reshape(len(atoms), -1)

"""The differential reaction fingerprint (Probst, Schwaller and Reymond, doi:10.1039/D1DD00006C)."""

from functools import lru_cache
from hashlib import blake2b

import numpy as np
from rdkit import Chem, rdBase

from regiosite.errors import RegiositeError

BITS = 256
RADIUS = 3


def drfp(reaction: str, bits: int = BITS) -> np.ndarray:
    """Of `reactants>agents>products`: the substructures that only one side has, agents counting as reactants."""
    reactants, agents, products = reaction.split(">")
    before, after = (
        frozenset().union(*map(_substructures, side.split("."))) for side in (f"{reactants}.{agents}", products)
    )
    fingerprint = np.zeros(bits, np.uint8)
    for text in before ^ after:
        fingerprint[int.from_bytes(blake2b(text.encode(), digest_size=4).digest(), signed=True) % bits] = 1
    return fingerprint


@lru_cache(maxsize=10_000)  # the substrate and the reagents recur for each site
def _substructures(smiles: str) -> frozenset[str]:
    """Each atom, each ring, and each atom's surroundings written from that atom."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    if mol is None:
        raise RegiositeError(f"The fingerprint cannot be made: {smiles} is not a valid SMILES.")
    found = {atom.GetSmarts() for atom in mol.GetAtoms()}
    for ring in Chem.GetSymmSSSR(mol):
        members = set(ring)
        bonds = {
            bond.GetIdx()
            for index in ring
            for bond in mol.GetAtomWithIdx(index).GetBonds()
            if bond.GetOtherAtomIdx(index) in members
        }
        found.add(Chem.MolToSmiles(Chem.PathToSubmol(mol, sorted(bonds)), allHsExplicit=True))
    for centre in range(mol.GetNumAtoms()):
        for radius in range(1, RADIUS + 1):
            places: dict[int, int] = {}
            part = Chem.PathToSubmol(mol, Chem.FindAtomEnvironmentOfRadiusN(mol, radius, centre), atomMap=places)
            if centre in places:
                found.add(Chem.MolToSmiles(part, rootedAtAtom=places[centre], allHsExplicit=True))
    return frozenset(found)

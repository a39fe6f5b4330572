"""From a site to its product, and from a product back to its site.

An incoming group is a SMILES with `*` where it joins the substrate, such as `*Br`.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count

import numpy as np
from rdkit import Chem

from regiosite.chem import smiles
from regiosite.chem.components import Component
from regiosite.chem.molecule import Molecule, MoleculeLike, pop_marks, read_molecule
from regiosite.errors import RegiositeError

# Tried in order. The first atom joins the substrate, and the second leaves with all that hangs on it.
_TRANSFERS = [
    Chem.MolFromSmarts(pattern)
    for pattern in (
        "[BX3]([B,Si])(O)O",
        "[BX3]([Cl,Br])([Cl,Br])[Cl,Br]",
        "[Cl]S(=O)(=O)Cl",
        "[SX4]([Cl])(=O)(=O)[#6]",
        "[ID1][#7,#8,Cl,Br,I]",
        "[BrD1][#7,#8,Cl,Br]",
        "[ClD1][#7,#8,Cl]",
        "[F][#7]",
        "[N+]([OH])(=O)[O-]",
        "[SX4]([OH,Cl])(=O)(=O)[OH]",
        *(f"[{carbon}][{halogen}D1]" for carbon in ("C", "c") for halogen in ("I", "Br", "Cl")),
    )
]
_SEARCH_STEPS = 20_000
_HYDRIDE = Chem.MolFromSmarts("[$([BX3H1](O)O),$([SiX4H1])]")
_OPEN_CHAIN_BOND = Chem.MolFromSmarts("[#6]-!@*")


def breaking_bonds(partner: Chem.Mol) -> list[tuple[int, int]]:
    """The partner's weakest bonds, each as the atom that joins the substrate and the atom that leaves."""
    for pattern in _TRANSFERS:
        if matches := partner.GetSubstructMatches(pattern, uniquify=False):
            # Of two like halides, the more substituted carbon forms the better radical or cation.
            degrees = {match[:2]: partner.GetAtomWithIdx(match[0]).GetDegree() for match in matches}
            return [bond for bond, degree in degrees.items() if degree == max(degrees.values())]
    return []


@lru_cache(maxsize=4096)
def incoming_group(partner: Component) -> str:
    """What the partner delivers, or "" where its structure does not settle that."""
    mol = Chem.MolFromSmiles(partner.smiles)
    if bonds := breaking_bonds(mol):
        groups = {_group(mol, *bond) for bond in bonds}
        return groups.pop() if len(groups) == 1 else ""
    if hydride := mol.GetSubstructMatch(_HYDRIDE):
        full = Chem.AddHs(mol, onlyOnAtoms=hydride)
        return _group(full, hydride[0], full.GetNumAtoms() - 1)
    return ""


def build_product(substrate: Molecule, site: int, group: str) -> str:
    """The product's SMILES. A stereocentre that reacts keeps its configuration."""
    piece, anchor = group_piece(group)
    product = Chem.RWMol(substrate.mol)
    product.InsertMol(piece)
    carbon = product.GetAtomWithIdx(substrate.sites[site][0])
    carbon.SetNumExplicitHs(max(carbon.GetNumExplicitHs() - 1, 0))
    product.AddBond(carbon.GetIdx(), anchor + substrate.mol.GetNumAtoms(), Chem.BondType.SINGLE)
    product.UpdatePropertyCache(strict=False)
    return Chem.MolToSmiles(product)


def find_sites(substrate: Molecule, product: MoleculeLike) -> dict[int, str]:
    """Each site whose H, replaced by a group, gives `product`, with that group. Stereochemistry is ignored."""
    whole = smiles.parse(product) if isinstance(product, str) else smiles.sanitise(Chem.Mol(product))
    if whole.GetNumHeavyAtoms() < whole.GetNumAtoms():
        whole = Chem.RemoveAllHs(whole)
    pop_marks(whole)
    pieces = Chem.GetMolFrags(whole, asMols=True) if len(Chem.GetMolFrags(whole)) > 1 else [whole]
    found = {site: group for piece in pieces for site, group in _sites_in(substrate, piece).items()}
    if found:
        return found
    if any(read_molecule(piece).key == substrate.key for piece in pieces):
        raise RegiositeError("No reaction: the product is the substrate.")
    if any(_replaced_hydrogens(substrate, piece) > 1 for piece in pieces):
        raise RegiositeError("Two sites: the product is substituted at more than one C–H.")
    raise RegiositeError("No match: the product is not this substrate with one C–H replaced.")


def marked_sites(substrate: Molecule, marked: MoleculeLike) -> tuple[int, ...]:
    """The sites of the atoms that carry a map number in another spelling of the substrate."""
    spelling = read_molecule(marked)
    if spelling.key != substrate.key:
        raise RegiositeError("No match: the site column shows another molecule than the substrate.")
    if not spelling.marked:
        raise RegiositeError("No atom is marked in the site column; mark the reacting carbon as in Cc1cc[cH:1]cc1.")
    sites = {substrate.site_of(atom) for atom in spelling.marked}
    if None in sites:
        raise RegiositeError("A marked atom in the site column is not a carbon with a hydrogen.")
    return tuple(sorted(site for site in sites if site is not None))


def mark_sites(substrate: Molecule, sites: Iterable[int]) -> str:
    """The substrate's SMILES with each site marked `:1`, as the site column has it."""
    mol = Chem.Mol(substrate.mol)
    for site in sites:
        mol.GetAtomWithIdx(substrate.sites[site][0]).SetAtomMapNum(1)
    return Chem.MolToSmiles(mol)


def _sites_in(substrate: Molecule, product: Chem.Mol) -> dict[int, str]:
    distances = Chem.GetDistanceMatrix(product, force=True)
    found: dict[int, str] = {}
    for carbon, first in product.GetSubstructMatches(_OPEN_CHAIN_BOND, uniquify=False, maxMatches=5000):
        is_core = distances[carbon] < distances[first]
        if is_core.sum() != substrate.mol.GetNumAtoms():
            continue
        core = Chem.RWMol(product)
        atom = core.GetAtomWithIdx(carbon)
        atom.SetNumExplicitHs(atom.GetTotalNumHs() + 1)
        atom.SetAtomMapNum(1)
        for index in np.flatnonzero(~is_core)[::-1].tolist():
            core.RemoveAtom(index)
        # Both molecules are in canonical order, so equal keys mean equal indices.
        candidate = read_molecule(core.GetMol())
        if candidate.key == substrate.key and (site := substrate.site_of(candidate.marked[0])) is not None:
            found[site] = _group(product, first, carbon)
    return found


def _replaced_hydrogens(substrate: Molecule, product: Chem.Mol) -> int:
    # A search that fails among many equivalent branches takes exponential time, and only a message depends on it.
    steps, search = count(), Chem.SubstructMatchParameters()
    search.setExtraAtomCheckFunc(lambda *_: next(steps) < _SEARCH_STEPS)
    match = product.GetSubstructMatch(substrate.mol, search)
    return sum(
        product.GetAtomWithIdx(index).GetDegree() - atom.GetDegree()
        for atom, index in zip(substrate.mol.GetAtoms(), match, strict=False)
        if atom.GetAtomicNum() == 6
    )


def _group(mol: Chem.Mol, kept: int, leaving: int) -> str:
    if mol.GetBondBetweenAtoms(kept, leaving).IsInRing():
        return ""
    whole = Chem.Mol(mol)
    whole.GetAtomWithIdx(kept).SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)  # a radical or cation forgets it
    cut = Chem.FragmentOnBonds(whole, [whole.GetBondBetweenAtoms(kept, leaving).GetIdx()], dummyLabels=[(0, 0)])
    atoms = next(atoms for atoms in Chem.GetMolFrags(cut) if kept in atoms)
    return Chem.CanonSmiles(Chem.MolFragmentToSmiles(cut, atoms))


@lru_cache(maxsize=4096)
def group_piece(group: str) -> tuple[Chem.Mol, int]:
    """The group without its `*`, and the index of the atom that bore it."""
    piece = Chem.RWMol(Chem.MolFromSmiles(group))
    star = next(atom for atom in piece.GetAtoms() if atom.GetAtomicNum() == 0)
    anchor = star.GetNeighbors()[0]
    anchor.SetNumExplicitHs(anchor.GetTotalNumHs())
    anchor.SetNoImplicit(True)
    piece.RemoveAtom(star.GetIdx())
    return piece.GetMol(), anchor.GetIdx()

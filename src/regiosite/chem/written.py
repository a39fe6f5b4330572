"""What a product that a language model wrote amounts to."""

from collections.abc import Iterable
from typing import NamedTuple

from rdkit import Chem, rdBase

from regiosite.chem.molecule import Molecule
from regiosite.chem.products import build_product, group_piece

_STAR = Chem.MolFromSmarts("[#0D1]")


class Written(NamedTuple):
    smiles: str  # canonical and without stereochemistry where it is valid, and otherwise as written
    is_valid: bool = False
    keeps_substrate: bool = False  # the paper's substructure filter
    site: int | None = None  # where it is the product of one of the substrate's sites


def judge_written(texts: Iterable[str], substrate: Molecule, group: str) -> tuple[Written, ...]:
    """A `*` in a text stands for `group`."""
    sites = {_flat(build_product(substrate, site, group)): site for site in range(len(substrate.sites))}
    found = []
    for text in texts:
        with rdBase.BlockLogs():
            mol = Chem.MolFromSmiles(text) if text else None
            smiles = mol and _flat(Chem.MolToSmiles(_with_group(mol, group)))
        if not smiles:
            found.append(Written(text))
        else:
            found.append(
                Written(smiles, True, Chem.MolFromSmiles(smiles).HasSubstructMatch(substrate.mol), sites.get(smiles))
            )
    return tuple(found)


def _with_group(mol: Chem.Mol, group: str) -> Chem.Mol:
    piece, anchor = group_piece(group)
    return Chem.ReplaceSubstructs(mol, _STAR, piece, replaceAll=True, replacementConnectionPoint=anchor)[0]


def _flat(smiles: str) -> str:
    mol = Chem.MolFromSmiles(smiles)
    return Chem.MolToSmiles(mol, isomericSmiles=False) if mol else ""

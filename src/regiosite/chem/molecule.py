"""A user's molecule in the one form that the rest of the program sees, and its C–H sites."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from rdkit import Chem, rdBase

from regiosite.chem import smiles, tautomers
from regiosite.chem.salts import split_salt
from regiosite.errors import RegiositeError

MoleculeLike: TypeAlias = str | Chem.Mol

CH = Chem.MolFromSmarts("[#6!H0]")
_INPUT_INDEX = "regiosite_input_index"


@dataclass(frozen=True)
class Molecule:
    """`mol` is one fragment with no hydrogen atoms or map numbers, in its preferred tautomer and canonical order.

    Every spelling of a compound therefore gives the same `mol`. Indices are those of `mol` unless named `input`.
    """

    text: str  # a SMILES of the input
    mol: Chem.Mol
    input_indices: tuple[int, ...]
    classes: tuple[int, ...]  # equal for equivalent atoms
    marked: tuple[int, ...]  # atoms that carried a map number
    notes: tuple[str, ...]  # what was changed, for the user

    @cached_property
    def sites(self) -> list[tuple[int, ...]]:
        """Classes of equivalent C–H carbons. A site's number is its place in this list."""
        members: dict[int, list[int]] = {}
        for (index,) in self.mol.GetSubstructMatches(CH, uniquify=False):
            members.setdefault(self.classes[index], []).append(index)
        return [tuple(atoms) for atoms in members.values()]

    @cached_property
    def key(self) -> str:
        """Equal for the same compound, whatever its spelling, salt, tautomer or stereochemistry."""
        return Chem.MolToSmiles(self.mol, isomericSmiles=False)

    def site_of(self, atom: int) -> int | None:
        return next((number for number, atoms in enumerate(self.sites) if atom in atoms), None)

    def input_atoms(self, site: int) -> tuple[int, ...]:
        return tuple(sorted(self.input_indices[atom] for atom in self.sites[site]))


def read_molecule(source: MoleculeLike) -> Molecule:
    if isinstance(source, str):
        text = smiles.trim(source)
        return _standardise(smiles.parse(text), text)
    if not isinstance(source, Chem.Mol):
        raise RegiositeError(f"A molecule must be a SMILES or an RDKit molecule, not {type(source).__name__}.")
    if not source.GetNumAtoms():
        raise RegiositeError("The molecule has no atoms.")
    mol = smiles.sanitise(Chem.Mol(source))
    return _standardise(mol, Chem.MolToSmiles(mol, canonical=False))


def pop_marks(mol: Chem.Mol) -> set[int]:
    """Clear the map numbers of `mol`, and return the atoms that had one."""
    marked = set()
    for atom in map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())):
        if atom.GetAtomMapNum():
            marked.add(atom.GetIdx())
            atom.SetAtomMapNum(0)
    return marked


def read_substrate(source: MoleculeLike | Molecule) -> Molecule:
    """A molecule with at least one C–H."""
    molecule = source if isinstance(source, Molecule) else read_molecule(source)
    if not molecule.sites:
        raise RegiositeError("No C–H: this molecule has no site to react.")
    return molecule


def _standardise(mol: Chem.Mol, text: str) -> Molecule:
    if "*" in text:
        raise RegiositeError("The structure has a wildcard or R group; give one definite molecule.")
    notes: list[str] = []
    marked = pop_marks(mol) if ":" in text else set()
    origin = list(range(mol.GetNumAtoms()))
    if "." in text or mol.GetNumHeavyAtoms() < len(origin):
        mol, origin = _parent(mol, notes)

    if tautomers.may_have_tautomers(mol):
        bare = tautomers.skeleton(mol)
        classes = _ranks(bare, break_ties=False)
        form = tautomers.preferred_form(mol, _ranks(bare, break_ties=True))
        if form is not mol and (used := Chem.MolToSmiles(form)) != Chem.MolToSmiles(mol):
            notes.append(f"read as the tautomer {used}")
        mol, ranks = form, _ranks(form, break_ties=True)
    else:
        classes = _ranks(mol, break_ties=False)
        ranks = classes if len(set(classes)) == len(classes) else _ranks(mol, break_ties=True)

    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    inputs = tuple([origin[index] for index in order])
    return Molecule(
        text=text,
        mol=Chem.RenumberAtoms(mol, order),
        input_indices=inputs,
        classes=tuple([classes[index] for index in order]),
        marked=tuple(index for index, given in enumerate(inputs) if given in marked) if marked else (),
        notes=tuple(notes),
    )


def _parent(mol: Chem.Mol, notes: list[str]) -> tuple[Chem.Mol, list[int]]:
    """`mol` without counter-ions, solvents and hydrogen atoms, and each remaining atom's index in `mol`."""
    parent = Chem.RWMol(mol)
    for atom in parent.GetAtoms():
        atom.SetIntProp(_INPUT_INDEX, atom.GetIdx())
    if len(Chem.GetMolFrags(mol)) > 1:
        kept, aside = split_salt(mol)
        notes.append(f"set aside {', '.join(dict.fromkeys(aside))}")
        for index in sorted(set(range(mol.GetNumAtoms())) - set(kept), reverse=True):
            parent.RemoveAtom(index)
    if not parent.GetNumHeavyAtoms():
        raise RegiositeError("No C–H: this molecule has only hydrogen.")
    with rdBase.BlockLogs():
        heavy = smiles.sanitise(Chem.RemoveAllHs(parent, sanitize=False))
    return heavy, [atom.GetIntProp(_INPUT_INDEX) for atom in heavy.GetAtoms()]


def _ranks(mol: Chem.Mol, break_ties: bool) -> list[int]:
    ranks = Chem.CanonicalRankAtoms(mol, breakTies=break_ties, includeChirality=False, includeIsotopes=False)
    return list(map(ranks.__getitem__, range(len(ranks))))  # several times faster than RDKit's iterator

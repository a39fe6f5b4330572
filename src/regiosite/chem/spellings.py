"""Other SMILES of one molecule, for models that read text. Stereochemistry is left out, as sites ignore it."""

import random
import re
from collections.abc import Iterable
from typing import NamedTuple

from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

_ATOM = re.compile(r"(?:\[[^\]]+\]|Br|Cl|[A-Za-z*])(?:[-=#:]?(?:\d|%\d\d|%\(\d+\)))*")  # and its ring closures
_HYDROGENS = re.compile(r"H(\d?)")
_ENVIRONMENTS = rdFingerprintGenerator.GetMorganGenerator(radius=2)


class Spelling(NamedTuple):
    text: str
    atoms: list[int]  # the molecule's indices, in the order written; −1 for a `*` that it lacks

    def spans(self) -> dict[int, tuple[int, int]]:
        """Where in the text each atom starts, and where its ring closures end."""
        return {atom: found.span() for atom, found in zip(self.atoms, _ATOM.finditer(self.text), strict=True)}

    def with_stars(self, carbons: Iterable[int]) -> dict[int, str]:
        """For each of these, the same text with `(*)` in place of one of its hydrogens."""
        text, spans = self.text, self.spans()
        places = {atom: spans[atom] for atom in carbons}
        return {atom: f"{text[:a]}{_less_a_hydrogen(text[a:b])}(*){text[b:]}" for atom, (a, b) in places.items()}


def spell(mol: Chem.Mol, rng: random.Random | None = None, root: int = -1) -> Spelling:
    """Canonical, or with `rng` in a random order."""
    order = list(range(mol.GetNumAtoms()))
    if rng:
        rng.shuffle(order)
    written = Chem.RenumberAtoms(mol, order)
    start = order.index(root) if root >= 0 else -1
    text = Chem.MolToSmiles(written, isomericSmiles=False, canonical=not rng, rootedAtAtom=start)
    places = re.findall(r"\d+", written.GetProp("_smilesAtomOutputOrder"))
    return Spelling(text, [order[int(place)] for place in places])


def from_star(mol: Chem.Mol, atom: int, rng: random.Random | None = None) -> Spelling:
    """The molecule with `*` in place of one hydrogen of this carbon, written outwards from there."""
    text, atoms = spell(mol, rng, atom)
    return Spelling("*" + _ATOM.sub(lambda found: _less_a_hydrogen(found[0]), text, count=1), [-1, *atoms])


def aligned(reactants: str, product: str, rng: random.Random) -> tuple[str, str]:
    """Both sides from one random atom that the reaction leaves alone, so that they read alike (Zhong et al., 2022)."""
    *parts, whole = mols = [Chem.MolFromSmiles(text) for text in (*reactants.split("."), product)]
    *of_parts, of_whole = map(_environments, mols)
    shared = [(part, key) for part, found in enumerate(of_parts) for key in found if key in of_whole]
    if not shared:
        return reactants, product
    part, key = rng.choice(shared)
    first = spell(parts.pop(part), root=of_parts[part][key]).text
    return ".".join([first, *map(Chem.MolToSmiles, parts)]), spell(whole, root=of_whole[key]).text


def _environments(mol: Chem.Mol) -> dict[int, int]:
    """An atom for each distinct environment of radius two."""
    output = rdFingerprintGenerator.AdditionalOutput()
    output.AllocateBitInfoMap()
    _ENVIRONMENTS.GetSparseCountFingerprint(mol, additionalOutput=output)
    return {key: found[0][0] for key, found in output.GetBitInfoMap().items() if found[0][1] == 2}


def _less_a_hydrogen(atom: str) -> str:
    """Only an atom in brackets states its hydrogens."""
    return _HYDROGENS.sub(lambda found: {"": "", "2": "H"}.get(found[1], "H2"), atom)

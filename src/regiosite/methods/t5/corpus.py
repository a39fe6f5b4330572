"""Molecules and reactions for pretraining: canonical, each once, and free of site labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem

from regiosite.chem.molecule import CH, pop_marks
from regiosite.formats.reaction_smiles import reaction_parts

LONGEST = 400  # characters in a molecule, or in one side of a reaction


class Patent(NamedTuple):
    reactants: str
    reagents: str
    product: str


@dataclass
class Corpus:
    items: list = field(default_factory=list)  # of SMILES, or of `Patent`
    left_out: Counter[str] = field(default_factory=Counter)  # by reason


def molecules(texts: Iterable[str]) -> Corpus:
    """Those of reactions too."""
    corpus = Corpus()
    parts = (part for text in texts for side in reaction_parts(text) or [text] for part in side.split(".") if part)
    corpus.items = [text for (text,) in _distinct(([part] for part in parts), corpus.left_out)]
    return corpus


def molecules_with_sites(texts: Iterable[str]) -> Corpus:
    corpus = molecules(texts)
    kept = [text for text in corpus.items if Chem.MolFromSmiles(text).HasSubstructMatch(CH)]
    return Corpus(kept, corpus.left_out + Counter({"no C–H": len(corpus.items) - len(kept)}))


def reactions(texts: Iterable[str]) -> Corpus:
    """A base model must not have seen a site label, so whatever replaces a C–H is left out."""
    corpus = Corpus()
    complete = (sides for text in texts if (sides := reaction_parts(text)) and sides[0] and sides[2])
    for reaction in map(Patent._make, _distinct(complete, corpus.left_out)):
        if replaces_a_hydrogen(reaction):
            corpus.left_out["a C–H reacts"] += 1
        else:
            corpus.items.append(reaction)
    return corpus


def replaces_a_hydrogen(reaction: Patent) -> bool:
    """Whether the product holds a whole reactant or reagent, in which a carbon has given up a hydrogen for a bond."""
    product = Chem.MolFromSmiles(reaction.product)
    for text in f"{reaction.reactants}.{reaction.reagents}".strip(".").split("."):
        part = Chem.MolFromSmiles(text)
        carbons = [(atom.GetIdx(), atom.GetDegree()) for atom in part.GetAtoms() if atom.GetAtomicNum() == 6]
        # A small solvent or reagent is found inside many products by chance.
        is_large = 3 * part.GetNumAtoms() >= product.GetNumAtoms() or part.GetRingInfo().NumRings()
        gains = [
            any(product.GetAtomWithIdx(match[index]).GetDegree() > degree for index, degree in carbons)
            for match in (product.GetSubstructMatches(part, maxMatches=20) if is_large else ())
        ]
        if gains and all(gains):
            return True
    return False


def _distinct(entries: Iterable[list[str]], left_out: Counter[str]) -> Iterator[tuple[str, ...]]:
    seen = set()
    for entry in entries:
        if max(map(len, entry)) > 10 * LONGEST:  # map numbers make a SMILES several times longer
            left_out["too long"] += 1
            continue
        try:
            canonical = tuple(map(_canonical, entry))
        except ValueError:
            left_out["unreadable"] += 1
            continue
        if max(map(len, canonical)) > LONGEST:
            left_out["too long"] += 1
        elif canonical in seen:
            left_out["a repeat"] += 1
        else:
            seen.add(canonical)
            yield canonical


@lru_cache(maxsize=10_000)
def _canonical(text: str) -> str:
    mol = Chem.MolFromSmiles(text) if text.isascii() else None
    if mol is None:
        raise ValueError(text)
    if ":" in text:
        pop_marks(mol)
    return Chem.MolToSmiles(mol, isomericSmiles=False)

"""The paper's ways of holding reactions out, and SoBo's six molecules."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcNumAromaticRings

from regiosite.chem.molecule import read_substrate
from regiosite.chem.reaction import Conditions, Example, Reaction
from regiosite.workflows.splits import Split

# Caldeweyher et al., doi:10.1021/jacs.3c04986
_SOBO = (
    "CSc1nc(ccc1C#N)c2ccc(Cl)cc2",
    "COc1cc(NC(c2c[n]c(F)cc2)=O)ccc1",
    "Cc1cc(Nc2ccn(n2)c3ccccc3)cc(C)c1OC(=O)OC(C)(C)C",
    "COc1cc(C2SCCCS2)c(cc1OC)C(=O)c3ccc4OCOc4c3",
    "COc1nc(C)cnc1NS(=O)(=O)c2cccnc2c3ccc(CC(C)(C)C)cc3",
    "O=C(Oc1ccc2C(=O)COc2c1)c3cccs3",
)
_UNDIRECTED = {"partner": "B2pin2", "catalyst": "[Ir(cod)OMe]2", "ligand": "dtbpy", "solvent": "THF"}


def sobo_examples() -> list[Example]:
    """Without their sites: no source at hand gives all six."""
    conditions = Conditions().updated(_UNDIRECTED)
    return [Example(Reaction(read_substrate(smiles), conditions)) for smiles in _SOBO]


def reacting_ring(example: Example) -> str:
    """Or "" where the site is not aromatic."""
    mol = example.reaction.substrate.mol
    atom = example.reaction.substrate.sites[example.major[0]][0]
    if not mol.GetAtomWithIdx(atom).GetIsAromatic():
        return ""
    ring = next(ring for ring in Chem.GetSymmSSSR(Chem.Mol(mol)) if atom in ring)
    return "carbocycles" if all(mol.GetAtomWithIdx(index).GetAtomicNum() == 6 for index in ring) else "heterocycles"


def ring_count(example: Example) -> str:
    if not reacting_ring(example):
        return ""
    return "one ring" if CalcNumAromaticRings(example.reaction.substrate.mol) == 1 else "several rings"


def extrapolations(examples: Sequence[Example]) -> list[Split]:
    """Trained on one kind of aromatic reaction, and tested on the other."""
    splits = []
    kind_of: Callable[[Example], str]
    for kind_of in (reacting_ring, ring_count):
        kinds = {
            kind: [e for e in examples if kind_of(e) == kind] for kind in sorted(set(map(kind_of, examples)) - {""})
        }
        splits += [Split(f"{a} to {b}", kinds[a], kinds[b]) for a in kinds for b in kinds if a != b]
    return splits


def without_iridium(split: Split) -> Split:
    """As in the authors' files, which hold no iridium catalyst."""

    def stripped(example: Example) -> Example:
        conditions = example.reaction.conditions
        kept = conditions.updated({"catalyst": "none"}) if "[Ir]" in conditions.catalyst.key else conditions
        return replace(example, reaction=Reaction(example.reaction.substrate, kept))

    return replace(split, training=list(map(stripped, split.training)), tested=list(map(stripped, split.tested)))

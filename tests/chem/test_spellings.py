import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from support import MOLECULES

from regiosite.chem.molecule import read_substrate
from regiosite.chem.products import build_product
from regiosite.chem.spellings import aligned, from_star, spell
from regiosite.chem.written import Written, judge_written

BPIN = "*B1OC(C)(C)C(C)(C)O1"
AWKWARD = ["[13CH3]c1cc[cH-]c1", "[CH2-]C(=O)C", "C1=CC=1Cl", "C12C3C4C1C5C2C3C45", "[CH3]", "C[Si](C)(C)c1cc[se]c1"]


def flat(smiles):
    return Chem.MolToSmiles(Chem.MolFromSmiles(smiles), isomericSmiles=False)


@given(st.sampled_from(MOLECULES + AWKWARD), st.none() | st.integers(0, 999))
def test_both_starred_spellings_are_the_site_s_product(smiles, seed):
    substrate, rng = read_substrate(smiles), None if seed is None else random.Random(seed)
    spelling = spell(substrate.mol, rng)
    assert flat(spelling.text) == flat(substrate.key)
    for site, atoms in enumerate(substrate.sites):
        texts = [spelling.with_stars(atoms)[atoms[0]], from_star(substrate.mol, atoms[0], rng).text]
        assert texts[1].startswith("*")
        assert {flat(text.replace("*", "I")) for text in texts} == {flat(build_product(substrate, site, "*I"))}


@given(st.integers(0, 999))
def test_aligned_sides_are_the_same_molecules_and_start_alike(seed):
    reactants, product = "CC(=O)Cl.NCc1ccc(OCCF)cc1", "CC(=O)NCc1ccc(OCCF)cc1"
    left, right = aligned(reactants, product, random.Random(seed))
    assert (flat(left), flat(right)) == (flat(reactants), flat(product))
    assert left[0] == right[0]


def test_sides_with_nothing_in_common_stay_as_they_are():
    assert aligned("C.O", "CO", random.Random(0)) == ("C.O", "CO")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Cc1ccc(*)cc1", (True, True, True)),
        ("O1C(C)(C)C(C)(C)OB1c1ccc(C)cc1", (True, True, True)),
        ("Cc1ccccc1", (True, True, False)),
        ("Cc1cc(*)cc(*)c1", (True, True, False)),
        ("Cc1ccc(*)cn1", (True, False, False)),
        ("Cc1ccc(*)cc", (False, False, False)),
        ("Cc1ccc(*)(*)cc1", (False, False, False)),
        ("", (False, False, False)),
    ],
)
def test_a_written_product_is_valid_keeps_the_substrate_or_is_a_site_s(text, verdict):
    toluene = read_substrate("Cc1ccccc1")
    (found,) = judge_written([text], toluene, BPIN)
    assert (found.is_valid, found.keeps_substrate, found.site is not None) == verdict
    if found.site is not None:
        assert toluene.input_atoms(found.site) == (4,)
    if not found.is_valid:
        assert found == Written(text)

"""The baselines on DRFP and RXNFP."""

import shutil

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.neural_network import MLPClassifier
from support import by_atom, toy_rows

import regiosite
from regiosite import RegiositeError
from regiosite.descriptors.drfp import drfp
from regiosite.methods.candidates import candidate_reactions, site_targets
from regiosite.model.training import fit, read_table

# The 256 bits that drfp 0.3.7 gives, in hexadecimal.
DRFP = {
    "Cc1ccccc1>>Cc1ccc(Br)cc1": ("1041000104800080010000000000080000000000000004020000400000000400"),
    "c1ccc2[nH]ccc2c1>BrB(Br)Br.[K+].ClCCl>OB(O)c1cc2ccccc2[nH]1": (
        "0040002292800440000088000300c01202a00228400200022000810000420441"
    ),
    "C[C@H]1C2CC3CC1CC(C2)C3>O>C[C@]1(O)C2CC3CC1CC(C2)C3": (
        "1014041000200208090000001003088006000000000900030004848020008008"
    ),
    "C/C=C/c1ccsc1.[2H]O[2H]>>C/C=C/c1cc([2H])sc1": (
        "0000000010000000000000004000000000000001000000000000000000008001"
    ),
}


@pytest.mark.parametrize("reaction", DRFP)
def test_the_fingerprint_is_the_drfp_package_s(reaction):
    assert np.packbits(drfp(reaction)).tobytes().hex() == DRFP[reaction]


def test_an_unreadable_part_is_not_skipped():
    with pytest.raises(RegiositeError, match="c1ccc is not a valid SMILES"):
        drfp("CC>c1ccc>CCO")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "kind"),
    [("drfp-rf", RandomForestClassifier), ("drfp-rf-yield", RandomForestRegressor), ("rxnfp-mlp", MLPClassifier)],
)
def test_the_saved_graph_answers_as_scikit_learn_does(name, kind, toy_rxnfp):
    examples = read_table(toy_rows()).examples
    model = fit(examples, name, 3, {"weights": toy_rxnfp} if kind is MLPClassifier else {})
    method, asked = model.method, model.predict("Cc1cccc(I)c1")

    def rows(reactions):
        texts = [text for reaction in reactions for text in candidate_reactions(reaction, "*C")]
        return method.fingerprints(texts, lambda *_: None).astype(np.float32)

    known, new = rows(example.reaction for example in examples), rows([asked.reaction])
    if kind is MLPClassifier:
        known, new = ((part - known.mean(0)) / (known.std(0) + 1e-6) for part in (known, new))
    reference = kind(random_state=3).fit(known, np.concatenate([site_targets(e, method.target) for e in examples]))
    if kind is RandomForestRegressor:
        assert asked.estimate.site_yields == pytest.approx(100 * reference.predict(new), abs=1e-3)
    else:
        assert asked.estimate.reactivity == pytest.approx(reference.predict_proba(new)[:, 1], abs=1e-4)


def test_an_rxnfp_model_outlives_the_folder_of_weights(toy_rxnfp, tmp_path):
    folder = shutil.copytree(toy_rxnfp, tmp_path / "weights")
    model = fit(read_table(toy_rows()).examples, "rxnfp-rf", 0, {"weights": folder})
    model.save(tmp_path / "mine.model")
    shutil.rmtree(folder)
    answer, too_long = regiosite.load(tmp_path / "mine.model").predict(["Ic1ccccc1", "CC(C)(C)" * 40 + "c1ccccc1"])
    assert by_atom(answer) == by_atom(model.predict("Ic1ccccc1")) and "Too long for RXNFP" in too_long.error


def test_rxnfp_asks_for_its_weights(tmp_path):
    with pytest.raises(RegiositeError, match="weights=FOLDER"):
        regiosite.train(toy_rows(), "rxnfp-mlp")
    with pytest.raises(RegiositeError, match=r"it has no config\.json"):
        regiosite.train(toy_rows(), "rxnfp-mlp", weights=tmp_path)


def test_a_minor_isomer_has_its_share_of_the_yield():
    row = {"substrate": "Cc1ccccc1", "product": "Cc1ccc(Br)cc1", "yield": "60%"}
    (example,) = read_table([row | {"minor_product": "Cc1ccccc1Br", "minor_yield": "20%"}]).examples
    assert sorted(site_targets(example, "site_yield")) == pytest.approx([0, 0, 0.2, 0.6])
    assert sorted(site_targets(example, "reactivity")) == [0, 0, 0, 1]

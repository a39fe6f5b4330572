"""The language model's three modes."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, MOLECULES, by_atom, respellings, toy_rows

import regiosite
from regiosite import RegiositeError
from regiosite.chem.molecule import read_substrate
from regiosite.chem.reaction import Conditions, Reaction
from regiosite.methods.base import Estimate
from regiosite.methods.precedents import Nearness
from regiosite.methods.t5.batching import shuffled_epochs
from regiosite.methods.t5.checkpoints import SHIPPED_FOLDER, read_base
from regiosite.methods.t5.forks import chance, find_forks, routes
from regiosite.methods.t5.network import Network
from regiosite.methods.t5.notation import Compact, T5Chem
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.tempering import tempered
from regiosite.methods.t5.vocabulary import Vocabulary
from regiosite.model.training import fit, read_table

T5CHEM = FIXTURES / "t5chem"
# Written by t5chem 1.2.0 with transformers 4.46.3, from the toy table, as were the three checkpoints.
T5CHEM_OUTPUTS = json.loads((T5CHEM / "outputs.json").read_text())
FAILURES = [{"substrate": row["substrate"], "ligand": "pyridine", "works": "no"} for row in toy_rows()[:16:2]]


def trained(method, rows, **settings):
    return fit(read_table(rows).examples, method, 0, {"spellings": 2} | settings)


@pytest.fixture(scope="module")
def classifier():
    return trained("t5-classify", toy_rows() + FAILURES, epochs=14, batch_tokens=400, rate=0.002)


def test_the_classifier_learns_that_the_ligand_moves_the_site(classifier):
    for ligand, atoms in (("PPh3", (4,)), ("dppe", (3, 5))):
        sites = classifier.predict("Ic1ccccc1", ligand=ligand).sites
        assert sites[0].equivalent_atoms == atoms
        assert [site.reactive for site in sites] == [True, False, False]


def test_no_site_reacts_is_an_answer(classifier):
    prediction = classifier.predict("Ic1ccccc1", ligand="pyridine")
    assert prediction.no_site_reacts and "no site is predicted to react" in prediction.to_dataframe().notes[0]
    assert not prediction.to_dataframe().reactive.any()


def test_a_strange_reaction_gets_the_same_ranking_with_less_certainty():
    sure = Estimate(np.array([0.01, 0.985, 0.005]), reactivity=np.array([0.01, 1, 0]))
    overall, conditions = np.array([1, 0.3, 0.05]), np.array([1, 1, 0.3])
    found = tempered([sure] * 3, Nearness(np.zeros(3), overall, overall, conditions))
    close, distant, outside = (estimate.probabilities[1] for estimate in found)
    assert close > 0.95 > distant > 0.75 > outside
    assert all(one.probabilities.argsort().tolist() == [2, 0, 1] and one.reactivity[1] == 1 for one in found)


@given(respellings(MOLECULES[3:9]))
def test_the_answer_depends_on_neither_the_spelling_nor_the_batch(classifier, case):
    smiles, spelling, origins = case
    alone, (_, among_others) = classifier.predict(smiles), classifier.predict(["CCCO", spelling])
    assert {origins[atom]: p for atom, p in by_atom(among_others).items()} == pytest.approx(by_atom(alone), abs=1e-4)


def test_over_long_input_is_refused_and_its_neighbours_are_answered(classifier):
    long = "C[Si](C)(C)" * 40 + "c1ccccc1"
    failed, answered = classifier.predict([long, "Cc1ccccc1"])
    assert "Too long for the language model" in failed.error and answered.sites
    with pytest.raises(RegiositeError, match="Line 32: Too long"):
        trained("t5-generate", [*toy_rows(), {"substrate": long, "product": long + "C"}])


def test_the_yield_head_learns_yields_and_calls_sites_from_five_percent():
    model = trained("t5-yield", toy_rows(), epochs=14, batch_tokens=400, rate=0.002)
    high, low = (model.predict("Ic1ccccc1", ligand=ligand).sites for ligand in ("PPh3", "dppe"))
    assert high[0].site_yield > 70 > low[0].site_yield > 25
    assert all(site.reactive == (site.site_yield >= 5) for site in high + low) and not high[-1].reactive


@pytest.mark.parametrize("method", ["t5-yield", "drfp-rf-yield"])
def test_a_method_that_needs_yields_says_so(method):
    with pytest.raises(RegiositeError, match="Add a yield column"):
        regiosite.train([row | {"yield": ""} for row in toy_rows()], method)


def test_the_generator_ranks_real_products_and_can_write_freely():
    model = trained("t5-generate", toy_rows(), epochs=50, batch_tokens=200, free=True)
    para, meta = (model.predict("CCOc1ccccc1", ligand=ligand) for ligand in ("PPh3", "dppe"))
    assert (para.sites[0].product, meta.sites[0].product) == ("CCOc1ccc(C)cc1", "CCOc1cccc(C)c1")
    assert len(para.written) == 5 and para.written[0].smiles == para.sites[0].product
    assert para.to_dataframe().written[0] == [one.smiles for one in para.written if one.keeps_substrate]


@given(st.sampled_from(MOLECULES), st.integers(0, 99))
def test_whatever_the_network_says_the_real_products_share_all_the_probability(smiles, seed):
    reaction, vocabulary = Reaction(read_substrate(smiles), Conditions()), Vocabulary()
    for notation in (Compact(), T5Chem({})):
        forks = find_forks(notation.question(reaction, None).answers)
        total = 0
        for answer, route in routes(forks).items():
            # As a decoder's, these logits depend only on what came before.
            starts = [[seed, *vocabulary.encode(route[:place])] for place in range(len(route) + 1)]
            logits = np.array([np.random.default_rng(start).normal(0, 3, 100) for start in starts])
            total += chance(answer, forks[answer], logits, vocabulary)
        assert total == pytest.approx(1)


def test_one_reading_passes_the_forks_of_all_compact_answers():
    answers = Compact().question(Reaction(read_substrate("CCOc1ccc(C(C)=O)cc1F"), Conditions()), None).answers
    assert len(answers) == 6 and len(set(routes(find_forks(answers)).values())) == 1


def test_a_saved_model_needs_no_torch_and_answers_alike_at_any_length(classifier, tmp_path):
    long = "CC(C)C" * 30 + "c1ccccc1"  # beyond the reach of the position buckets
    classifier.save(tmp_path / "saved.model")
    script = f"""
import json, sys
sys.modules["torch"] = None
import regiosite
sites = regiosite.load("saved.model").predict({long!r}).sites
print(json.dumps([site.reactivity for site in sorted(sites, key=lambda site: site.number)]))"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == pytest.approx(classifier.predict(long).estimate.reactivity, rel=1e-3)
    assert str(SHIPPED_FOLDER.parents[1]).encode() not in classifier.method.to_files()["network.onnx"]


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 9)), min_size=1, max_size=60), st.integers(50, 900))
def test_each_epoch_has_every_item_once_within_the_budget(items, budget):
    lengths, rows = zip(*items, strict=True)
    batches = shuffled_epochs(lengths, budget, 2, 0, rows)
    assert sorted(index for batch in batches for index in batch) == sorted([*range(len(items))] * 2)
    for batch in (batch for batch in batches if len(batch) > 1):
        assert 0.9 * sum(rows[i] for i in batch) * max(lengths[i] for i in batch) <= budget


@pytest.mark.parametrize(
    ("task", "method", "prefix", "scale"),
    [("classification", "t5-classify", "Classification:", 1), ("regression", "t5-yield", "Yield:", 100)],
)
def test_a_t5chem_checkpoint_gives_t5chem_s_values_also_after_saving(task, method, prefix, scale, tmp_path):
    trained(method, toy_rows(), base=T5CHEM / task, epochs=0).save(tmp_path / "theirs.model")
    model, expected = regiosite.load(tmp_path / "theirs.model"), T5CHEM_OUTPUTS[task]
    values = model.method.values([Row(prefix + line) for line in expected])
    assert [scale * values[Row(prefix + line)] for line in expected] == pytest.approx(list(expected.values()), rel=1e-5)
    for site in model.predict("CCc1ccccc1", ligand="PPh3").sites:
        line = f"CCc1ccccc1>c1ccc(P(c2ccccc2)c2ccccc2)cc1>{site.product}"
        assert (site.reactivity or site.site_yield) == pytest.approx(expected[line], rel=1e-5)


def test_a_t5chem_checkpoint_writes_what_t5chem_writes():
    network = read_base(str(T5CHEM / "product")).network
    for line, expected in T5CHEM_OUTPUTS["product"].items():
        assert network.write(Row(f"Product:{line}"), 10, 5, 200) == expected


def test_an_older_checkpoint_with_a_bias_loads(tmp_path):
    from safetensors.torch import load_file

    shutil.copytree(T5CHEM / "classification", tmp_path / "older")
    weights = load_file(tmp_path / "older/model.safetensors")
    weights |= {"lm_head.0.weight": weights.pop("lm_head.weight"), "lm_head.0.bias": torch.tensor([0.0, 1.0])}
    torch.save(weights, tmp_path / "older/pytorch_model.bin")
    (tmp_path / "older/model.safetensors").unlink()
    line, value = next(iter(T5CHEM_OUTPUTS["classification"].items()))
    network = read_base(str(tmp_path / "older")).network
    against, in_favour = network.judge(network.read([Row(f"Classification:{line}")]))[0].tolist()
    assert in_favour - against == pytest.approx(np.log(value / (1 - value)) + 1, abs=1e-4)


@pytest.mark.parametrize("method", ["t5-classify", "t5-generate"])
def test_a_t5chem_base_is_fine_tuned_in_its_own_notation(method):
    before, after = (trained(method, toy_rows(), base=T5CHEM / "product", epochs=epochs) for epochs in (0, 1))
    assert after.method.checkpoint.notation == "t5chem"
    assert by_atom(before.predict("Cc1ccccc1")) != by_atom(after.predict("Cc1ccccc1"))


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("vocab.txt", None, "it has no vocab.txt"),
        ("model.safetensors", b"cut", "damaged"),
        ("config.json", b'{"tokenizer": "selfies"}', "Only character tokens"),
    ],
)
def test_a_faulty_checkpoint_is_named(name, contents, message, tmp_path):
    folder = shutil.copytree(T5CHEM / "product", tmp_path / "base")
    (folder / name).write_bytes(contents) if contents else (folder / name).unlink()
    with pytest.raises(RegiositeError, match=message):
        read_base(str(folder))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": -1}, "whole number from 0"),
        ({"rate": "fast"}, "between 0 and 1"),
        ({"augment": "no"}, "true or false"),
        ({"base": "nowhere"}, "There is no base"),
        ({"size": "paper"}, "base=none"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(RegiositeError, match=message):
        trained("t5-classify", toy_rows(), **settings)


def test_the_paper_s_size_has_the_paper_s_parameters():
    assert round(sum(weights.numel() for weights in Network.untrained("paper").parameters()) / 1e6, 1) == 14.7

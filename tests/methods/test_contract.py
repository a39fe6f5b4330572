"""What every method promises."""

import numpy as np
import pytest
from support import by_atom

import regiosite
from regiosite.methods import METHODS

# Settings that keep a method quick on the toy table.
QUICK = {name: {"epochs": 2} for name in ("mtgnn", "mtgnn-published", "single-task-gnn", "multitask-nn")}
QUICK |= {name: {"epochs": 1, "spellings": 2} for name in METHODS if name.startswith("t5")}


@pytest.mark.filterwarnings("ignore:With no directing group")
@pytest.mark.parametrize("name", METHODS)
def test_a_method_trains_saves_and_answers_alike_after_loading(name, toy_table, tmp_path, request):
    settings = {"weights": request.getfixturevalue("toy_rxnfp")} if name.startswith("rxnfp") else QUICK.get(name, {})
    model = regiosite.train(toy_table, method=name, **settings)
    model.save(tmp_path / "saved.model")
    queries = ["Ic1ccccc1", "Cc1cccnc1", "c1ccccc1"]
    before, after = model.predict(queries), regiosite.load(tmp_path / "saved.model").predict(queries)
    for first, second in zip(before, after, strict=True):
        assert by_atom(first) == pytest.approx(by_atom(second), abs=1e-5)
        assert sum(site.probability for site in first.sites) == pytest.approx(1)
        assert np.all(np.diff([site.probability for site in first.sites]) <= 0)
    assert model.card.scores["substrate"]["n"] > 0

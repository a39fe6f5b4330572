import pytest
from support import FIXTURES, GROUPS

from regiosite.model.training import read_table
from regiosite.workflows.t5chem_study import protocols, runs, study

SCAFFOLDS = {
    "c1c[cH:1]ccc1{}": ("carbocycles", "one ring"),
    "s1[cH:1]ccc1{}": ("heterocycles", "one ring"),
    "s1[cH:1]cc2cc({})ccc12": ("heterocycles", "several rings"),
    "s1ccc2c[cH:1]c({})cc12": ("carbocycles", "several rings"),
    "[CH3:1]c1ccccc1{}": ("", ""),
}


def examples_of(scaffolds, groups):
    sites = [scaffold.format(group) for scaffold in scaffolds for group in groups]
    rows = [
        {"substrate": site, "site": site, "catalyst": "[Ir(cod)OMe]2", "yield": 40 + n} for n, site in enumerate(sites)
    ]
    return read_table(rows).examples


@pytest.mark.parametrize("scaffold", SCAFFOLDS)
def test_a_reaction_s_kind_comes_from_the_ring_that_reacts(scaffold):
    (example,) = examples_of([scaffold], ["F"])
    assert (protocols.reacting_ring(example), protocols.ring_count(example)) == SCAFFOLDS[scaffold]


def test_no_job_trains_on_what_it_tests():
    jobs = study.Study(3).jobs(examples_of(SCAFFOLDS, GROUPS[:6]))
    assert {protocol for protocol, *_ in jobs} >= {"carbocycles to heterocycles", "several rings to one ring"}
    for *_, split in jobs:
        assert split.tested and {e.line for e in split.tested}.isdisjoint(e.line for e in split.training)


def test_a_study_writes_its_tables_and_resumes(tmp_path, monkeypatch):
    examples = examples_of(list(SCAFFOLDS)[:2], GROUPS[:10])
    monkeypatch.setattr(study, "ABLATIONS", {"no fine-tuning": {"epochs": 0}})
    monkeypatch.setattr(study, "extrapolations", lambda found: protocols.extrapolations(found)[:1])
    monkeypatch.setattr("regiosite.methods.t5.generate._T5CHEM_LONGEST", 0)
    small = study.Study(1, 1, t5={"base": str(FIXTURES / "t5chem/product"), "epochs": 1})
    tables = small.reproduce(examples, tmp_path)
    assert {row["model"]: row["Top-1"] for row in tables["sites"]}["default"] == 1
    assert [row["pretraining"] for row in tables["ablations"]] == ["no fine-tuning"] * 2
    assert sum(row["reactions"] for row in tables["overlap"]) == 2
    assert tables["generation"][0]["Written freely: top-1"] == 0
    assert {path.stem for path in tmp_path.glob("*.csv")} >= {*tables, "predictions", "right_by"}
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in ("sobo.png", "yields.png"))

    monkeypatch.setattr(runs, "fit", None)
    assert small.reproduce(examples, tmp_path) == tables

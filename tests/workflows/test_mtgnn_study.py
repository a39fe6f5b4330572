"""The study of MT-GNN's paper, on made-up reactions."""

from dataclasses import replace

import numpy as np
import pytest

from regiosite.chem.components import read_component
from regiosite.model.training import read_table
from regiosite.workflows.mtgnn_study import runs, study
from regiosite.workflows.mtgnn_study.encodings import Projection
from regiosite.workflows.mtgnn_study.protocols import functionalisation_type, protocols
from regiosite.workflows.studies import Variant

BENZYL, ALKYL = "ClCc1ccccc1", "CC(C)(C)Br"


def row(site, partner, solvent="THF"):
    return {"substrate": site.replace("[cH:1]", "c"), "site": site, "partner": partner, "solvent": solvent}


@pytest.fixture(scope="module")
def examples():
    """The alkyl halide goes meta and the benzyl one ortho, except in a screen of solvents."""
    rows = [row("[cH:1]1ccccc1-c1ccccn1", BENZYL)]
    for group in "C CC F Cl Br OC C#N CO CCC CCF CCO".split():
        rows += [row(f"c1[cH:1]c({group})ccc1-c1ccccn1", ALKYL), row(f"[cH:1]1cc({group})ccc1-c1ccccn1", BENZYL)]
    rows += [row("c1[cH:1]cccc1-c1ccccn1", BENZYL, solvent) for solvent in ("O", "CO", "CC#N", "ClCCl")]
    return read_table(rows).examples


@pytest.mark.parametrize(
    ("partner", "expected"),
    [
        ("CCOC(=O)C(Br)Cc1ccccc1", "alkylation"),
        ("ClCc1ccc(Cl)cc1", "benzylation"),
        ("N#Cc1ccccc1Br", "arylation"),
        ("O=S(=O)(Cl)c1ccc(Br)cc1", "sulfonylation"),
        ("CCOC(=O)C(F)(F)Br", "difluoroalkylation"),
        ("NBS", "other"),
        ("none", "other"),
    ],
)
def test_the_type_comes_from_the_electrophile(partner, expected):
    assert functionalisation_type(read_component(partner)) == expected


def test_no_protocol_trains_on_what_it_tests(examples):
    found = protocols(examples, [], 2)
    tested = {name: sum(len(split.tested) for split in splits) / 2 for name, splits in found.items()}
    screen = f"c1ccc(-c2ccccn2)cc1 with {read_component(BENZYL).name}"
    assert tested == {"ten-fold": 27, "two-fold": 27, "alkylation": 11, "benzylation": 16, screen: 5}
    for split in (split for splits in found.values() for split in splits):
        assert sorted(map(id, [*split.training, *split.tested])) == sorted(map(id, examples))


def test_distances_do_not_depend_on_an_encoding_s_scale():
    training = np.random.default_rng(0).normal(size=(40, 6))
    tested = np.vstack([training[3], training[3] + 5])
    small, large = Projection.of(training, tested), Projection.of(100 * training, 100 * tested)
    assert small.in_all[0] == small.along_first[0] == pytest.approx(0) and small.in_all[1] > 1
    assert large.in_all == pytest.approx(small.in_all) and large.along_first == pytest.approx(small.along_first)


def test_a_study_writes_its_tables_and_resumes(examples, tmp_path, monkeypatch):
    def one_split_each(*arguments):
        return {name: splits[:1] for name, splits in protocols(*arguments).items() if name in ("ten-fold", "external")}

    monkeypatch.setattr(study, "protocols", one_split_each)
    monkeypatch.setattr(study, "ATTENTION_SEEDS", 1)
    paper = study.Study.of_paper(tmp_path, tmp_path)

    def quick(variants):
        kept = {name: {k: v for k, v in one.settings.items() if v != tmp_path} for name, one in variants.items()}
        return {n: Variant(v.method, kept[n] | ({} if "rdkit" in n else {"epochs": 1})) for n, v in variants.items()}

    compared = quick({name: paper.compared[name] for name in study.ENCODED})
    small = replace(paper, compared=compared, ablated=quick(paper.ablated), barely_trained=compared[study.PUBLISHED])
    tables = small.reproduce(examples[3:], examples[1:3], 1, tmp_path)
    scored = {(row["held out"], row["model"]): row["accuracy"] for row in tables["accuracy"]}
    assert scored["external", "rdkit-rf"] == 1
    assert [row["part"] for row in tables["ablations"]] == list(study.ABLATIONS)
    assert "single-task-gnn" not in [row["model"] for row in tables["properties"]]
    assert {row["atom"] for row in tables["attention"]} == {"ring N"}
    assert {path.stem for path in tmp_path.glob("*.csv")} == {*tables, "predictions", "distances"}
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in ("attention.png", "encodings.png"))

    monkeypatch.setattr(runs, "fit", None)
    assert small.reproduce(examples[3:], examples[1:3], 1, tmp_path)["accuracy"] == tables["accuracy"]

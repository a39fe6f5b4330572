import json
import zipfile

import pytest
from support import FIXTURES, by_atom

import regiosite
from regiosite import RegiositeError

FROZEN = FIXTURES / "format-1.model"


def rewritten(path, change):
    with zipfile.ZipFile(FROZEN) as source, zipfile.ZipFile(path, "w") as target:
        for name, data in change({name: source.read(name) for name in source.namelist()}).items():
            target.writestr(name, data)
    return path


def test_a_format_1_model_answers_as_when_it_was_saved():
    model = regiosite.load(FROZEN)
    for case in json.loads((FIXTURES / "format-1.json").read_text("utf-8")):
        prediction = model.predict(case["substrate"], **case["components"])
        found = [probability for _, probability in sorted(by_atom(prediction).items())]
        assert found == pytest.approx(case["probabilities"], abs=0.01)
        assert prediction.sites[0].yield_percent == pytest.approx(case["yield_percent"], abs=1)
        assert prediction.works_probability == pytest.approx(case["works"], abs=0.03)
        assert prediction.mixture_likely == case["mixture_likely"]
        assert prediction.similarity == pytest.approx(case["similarity"], abs=0.01)


@pytest.mark.parametrize(
    ("method", "probabilities"),
    [
        ("t5-classify", [0.0961, 0.2281, 0.0996, 0.2395, 0.2381, 0.0987]),
        ("t5-generate", [0.0153, 0.1347, 0.1785, 0.2263, 0.2699, 0.1753]),
        ("t5-yield", [0.1546, 0.1735, 0.1544, 0.1796, 0.1828, 0.1552]),  # in T5Chem's notation
        ("drfp-rf", [0.0483, 0.0332, 0.3051, 0.2900, 0.1692, 0.1541]),
    ],
)
def test_so_does_one_that_reads_text(method, probabilities):
    prediction = regiosite.load(FIXTURES / f"format-1-{method}.model").predict("CCOc1cccnc1", ligand="dppe")
    assert [value for _, value in sorted(by_atom(prediction).items())] == pytest.approx(probabilities, abs=2e-4)


def test_a_model_holds_only_plain_files(toy_model, tmp_path):
    toy_model.save(tmp_path / "a.model")
    with zipfile.ZipFile(tmp_path / "a.model") as archive:
        assert {name.rsplit(".")[-1] for name in archive.namelist()} == {"json", "npy", "onnx"}


@pytest.mark.parametrize("kept", [0, 100, 200_000])
def test_a_truncated_file_gets_one_sentence(tmp_path, kept):
    (tmp_path / "cut.model").write_bytes(FROZEN.read_bytes()[:kept])
    with pytest.raises(RegiositeError, match="damaged, cut short or not a regiosite model"):
        regiosite.load(tmp_path / "cut.model")


@pytest.mark.parametrize("name", ["method/deep.onnx", "method/weights.json", "precedents/yields.npy"])
def test_a_spoiled_part_gets_one_sentence(tmp_path, name):
    with pytest.raises(RegiositeError, match="damaged"):
        regiosite.load(rewritten(tmp_path / "a.model", lambda files: files | {name: b"spoiled"}))


def test_a_later_format_is_named(tmp_path):
    path = rewritten(tmp_path / "a.model", lambda files: files | {"manifest.json": '{"format_version": 99}'})
    with pytest.raises(RegiositeError, match="format version 99, which needs a newer regiosite"):
        regiosite.load(path)


def test_a_failed_save_leaves_the_earlier_file(toy_model, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("disk full")

    (tmp_path / "a.model").write_bytes(b"earlier")
    monkeypatch.setattr(zipfile.ZipFile, "writestr", fail)
    with pytest.raises((OSError, RegiositeError), match="disk full"):
        toy_model.save(tmp_path / "a.model")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.model", b"earlier")]

import csv
import io

import pytest
from support import toy_rows

from regiosite import RegiositeError
from regiosite.model.training import read_table
from regiosite.workflows.t5chem_export import export

START = "Cc1ccccc1>BrBr.ClCCl>"
SOURCES = [START + product for product in ("Cc1ccc(Br)cc1", "Cc1cccc(Br)c1", "Cc1ccccc1Br")]


def read(folder, sources, targets, encoding="utf-8", newline="\n"):
    for name, lines in (("train.source", sources), ("train.target", targets)):
        (folder / name).write_bytes(newline.join(lines).encode(encoding))
    return read_table(folder)


def atoms(example):
    return sorted(example.reaction.substrate.input_atoms(site) for site in example.major)


@pytest.mark.parametrize("task", ["classification", "yield", "product", "mixed"])
def test_what_is_written_reads_back(task, tmp_path):
    def facts(examples):
        amounts = [example.yield_percent if task == "yield" else 0 for example in examples]
        return sorted((e.reaction.substrate.key, e.major, y) for e, y in zip(examples, amounts, strict=True))

    examples = read_table(toy_rows()).examples
    counts = export(examples, tmp_path, task, False, 0)
    parts = [read_table(tmp_path / f"{part}.source") for part in counts]
    assert [len(part.examples) for part in parts] == [count for count, _ in counts.values()] == [24, 3, 3]
    assert facts(examples) == facts([example for part in parts for example in part.examples])
    assert facts(read_table(tmp_path).examples) == facts(parts[0].examples)


def test_only_aromatic_candidates_leave_out_an_aliphatic_reaction(tmp_path):
    rows = [{"substrate": "Cc1ccccc1", "product": product} for product in ("Cc1ccc(Br)cc1", "BrCc1ccccc1")]
    export(read_table(rows).examples, tmp_path, "classification", True, 0)
    assert sorted("".join(path.read_text() for path in tmp_path.glob("*.target")).split()) == ["0", "0", "1"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", " \n\n")])
@pytest.mark.parametrize(
    ("targets", "major", "amount", "works"),
    [
        (["1", "0", "0"], [(4,)], None, None),
        (["1", "0", "1"], [(2, 6), (4,)], None, None),
        (["0", "0", "0"], [], None, False),
        (["20.0", "0.0", "61,5"], [(2, 6)], 61.5, None),
    ],
)
def test_candidates_make_one_reaction(targets, major, amount, works, encoding, newline, tmp_path):
    (example,) = read(tmp_path, SOURCES, targets, encoding, newline).examples
    assert (atoms(example), example.yield_percent, example.works) == (major, amount, works)
    assert example.reaction.conditions.partner.key == "BrBr"


def test_a_reaction_that_follows_its_twin_stays_apart(tmp_path):
    assert list(map(atoms, read(tmp_path, SOURCES * 2, list("100001")).examples)) == [[(4,)], [(2, 6)]]


def test_faults_are_named(tmp_path):
    table = read(tmp_path, ["Cc1ccccc1", *SOURCES], ["1", "high", "0", "0"])
    assert [(problem.line, problem.reason[:12]) for problem in table.problems] == [
        (1, "The line is "),
        (2, "A target of "),
    ]
    with pytest.raises(RegiositeError, match=r"3 lines and train\.target has 2"):
        read(tmp_path, SOURCES, ["1", "0"])
    (tmp_path / "train.target").unlink()
    with pytest.raises(RegiositeError, match=r"needs train\.target"):
        read_table(tmp_path)


def test_the_commands_write_evaluate_and_predict_a_folder(run, toy_table, tmp_path):
    assert run("export", toy_table, "-o", "data").returncode == 0
    assert "already holds data" in run("export", toy_table, "-o", "data").stderr
    assert "All (n = 3)" in run("evaluate", "data", "--method", "drfp-rf").stdout
    assert run("predict", "data", "-r", "borylation", "--top", "1", "-o", "sites.csv").returncode == 0
    tested = dict.fromkeys(line.rpartition(">")[0] for line in (tmp_path / "data/test.source").read_text().split())
    rows = csv.DictReader(io.StringIO((tmp_path / "sites.csv").read_text()))
    assert [row["substrate"] for row in rows] == [line.partition(">")[0] for line in tested]


def test_the_authors_folder_reads(shared):
    folder = shared / "upstream/ruslankotl/rxn-data-proc/data/roche"
    classes, products = (read_table(folder / name / "test.source") for name in ("classification_wide", "product"))
    labels = [{(e.reaction.substrate.key, e.major) for e in table.examples if e.major} for table in (classes, products)]
    assert len(labels[0] & labels[1]) > 60 and len(labels[0] ^ labels[1]) < 4

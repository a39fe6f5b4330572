import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from support import GROUPS, MOLECULES

from regiosite import RegiositeError
from regiosite.formats.unlabelled import structure_texts
from regiosite.methods.t5 import corpus, optimising
from regiosite.methods.t5.checkpoints import SHIPPED_FOLDER, starting_point
from regiosite.methods.t5.pretraining import hide
from regiosite.methods.t5.site_lessons import describe
from regiosite.methods.t5.vocabulary import Vocabulary
from regiosite.workflows.pretraining import STAGES, Plan, pretrain

AMIDES = [f"Nc1ccc({group})cc1.CC(=O)Cl>{'[Pd]' * (n % 2)}>CC(=O)Nc1ccc({group})cc1" for n, group in enumerate(GROUPS)]


@given(st.sampled_from([*MOLECULES, "C"]), st.integers(0, 999))
def test_the_hidden_characters_restore_the_molecule(smiles, seed):
    vocabulary = Vocabulary()
    shown, blanks, hidden = map(vocabulary.encode, hide(smiles, random.Random(seed)))
    behind = dict(zip(blanks, hidden, strict=True))
    assert behind and vocabulary.decode(shown) != smiles == vocabulary.decode(behind.get(one, one) for one in shown)


def test_molecules_are_counted_once_and_never_cut():
    found = corpus.molecules(["OCC", "CCO", "C[CH2:1]O.CC(=O)Cl>>CCOC(C)=O", "c1ccc", "C" * 401])
    assert found.items == ["CCO", "CC(=O)Cl", "CCOC(C)=O"]
    assert found.left_out == {"a repeat": 2, "unreadable": 1, "too long": 1}


def test_any_file_of_structures_is_a_corpus(tmp_path):
    files = {
        "table.csv": "Library\n\nID;SMILES\n1;OCC\n2;not one\n",
        "drawn.sdf": Chem.MolToMolBlock(Chem.MolFromSmiles("Cc1ccccc1")) + "$$$$\n",
        "reactions.txt": f"{AMIDES[1]} acylation\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    texts = list(structure_texts(tmp_path / name for name in files))
    found = corpus.molecules(texts)
    assert found.items[:2] == ["CCO", "Cc1ccccc1"] and len(found.items) == 6 and found.left_out == {"unreadable": 1}
    assert corpus.reactions(texts).items == corpus.reactions(AMIDES[1:2]).items != []


@pytest.mark.parametrize(
    ("reaction", "is_kept"),
    [
        ("COc1ccccc1.BrBr>>COc1ccc(Br)cc1", False),
        ("CC(=O)Cl.c1ccsc1>>CC(=O)c1cccs1", False),
        ("Cc1ccccc1>O=C1CCC(=O)N1Br>BrCc1ccccc1", False),
        ("Brc1ccccc1.OB(O)c1ccccc1>CO>c1ccc(-c2ccccc2)cc1", True),
        (AMIDES[1], True),
    ],
)
def test_no_site_label_reaches_a_base_model(reaction, is_kept):
    assert len(corpus.reactions([reaction]).items) == is_kept


@pytest.mark.parametrize("stage", ["molecules", "reactions", "sites"])
def test_a_run_that_was_cut_short_ends_with_the_same_weights(stage, tmp_path, monkeypatch):
    plan, steps = Plan(stage, epochs=2, augment=True, batch_tokens=400), []
    monkeypatch.setattr(optimising, "SAVE_SECONDS", 0)

    def watch(label, done, total):
        steps.append(done)
        if len(steps) == 4:
            raise KeyboardInterrupt

    record = pretrain(plan, AMIDES, tmp_path / "whole", "cpu")
    with pytest.raises(KeyboardInterrupt):
        pretrain(plan, AMIDES, tmp_path / "cut", "cpu", watch)
    with pytest.raises(RegiositeError, match="other input"):
        pretrain(plan, AMIDES[1:], tmp_path / "cut", "cpu")
    assert pretrain(plan, AMIDES, tmp_path / "cut", "cpu", watch) == record
    assert steps[5:] == list(range(2, record["steps"]))
    whole, cut = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("whole", "cut"))
    assert whole == cut


@pytest.mark.parametrize(("stage", "before"), [("molecules", "none"), ("reactions", "molecules")])
def test_a_shipped_base_has_learned_its_stage(stage, before):
    gather, teach = STAGES[stage]
    items = gather(AMIDES).items
    losses = [
        teach(starting_point(base, "small", 0).network, items, True).loss(list(range(len(items))), random.Random(0))
        for base in (stage, before)
    ]
    assert losses[0] < losses[1] / 4
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.rglob("*.*")) < 10e6


def test_a_site_is_described_alike_in_any_spelling_and_batch():
    alone = describe([Chem.MolFromSmiles("Cc1ccccn1")])[0]
    among_others = describe([Chem.MolFromSmiles("OCC"), Chem.MolFromSmiles("n1ccccc1C")])[1]
    assert list(alone) == [0, 2, 3, 4, 5]
    for atom, values in alone.items():
        assert among_others[6 - atom] == pytest.approx(values, abs=1e-3)


def test_the_command_learns_and_leaves_other_folders_alone(run, tmp_path):
    (tmp_path / "amides.txt").write_text("\n".join(AMIDES))
    done = run("pretrain", "reactions", "amides.txt", "--base", "molecules", "--epochs", "15", "-o", "base")
    assert "Learned from 15 reactions" in done.stdout
    assert float(done.stdout.split("loss of ")[1].rstrip(".\n")) < 1
    with pytest.raises(RegiositeError, match="already holds something else"):
        pretrain(Plan("molecules"), MOLECULES, tmp_path)

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import SHARED, toy_rows

import regiosite

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """No test reads or writes the user's own cache."""
    monkeypatch.setenv("REGIOSITE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def borylation():
    return regiosite.load("borylation")


@pytest.fixture(scope="session")
def ruthenium():
    return regiosite.load("ruthenium")


@pytest.fixture(scope="session")
def electrophilic():
    return regiosite.load("electrophilic")


@pytest.fixture(scope="session")
def toy_table(tmp_path_factory) -> Path:
    path = tmp_path_factory.mktemp("toy") / "toy table.csv"
    rows = toy_rows()
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="session")
def toy_model(toy_table):
    return regiosite.train(toy_table)


@pytest.fixture(scope="session")
def toy_rxnfp(tmp_path_factory) -> Path:
    """An untrained BERT, laid out as the rxnfp package lays out its own."""
    import torch
    from transformers import BertConfig, BertForMaskedLM

    folder = tmp_path_factory.mktemp("rxnfp")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ">>", "Cl", *"cCnNOP12()=."]
    config = BertConfig(
        vocab_size=len(words), hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    torch.manual_seed(0)
    torch.save(BertForMaskedLM(config).state_dict(), folder / "pytorch_model.bin")
    config.to_json_file(folder / "config.json")
    (folder / "vocab.txt").write_text("\n".join(words))
    return folder


@pytest.fixture
def run(tmp_path):
    """Run the command as a user would, in a scratch folder."""

    def command(*arguments, stdin=None):
        done = subprocess.run(
            [sys.executable, "-m", "regiosite", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ,
            input=stdin,
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return command

"""For speed.py: the T5 modes on one core beside T5Chem's network and notation, on the same Roche reactions."""

import time

from regiosite.formats.datasets.labelled import read_data_set
from regiosite.model.model import Model, Query, load
from regiosite.model.training import fit
from regiosite.workflows.splits import eighty_ten_ten

METHODS = ("t5-classify", "t5-generate")
UNTUNED = {"epochs": 0, "device": "cpu"}
T5CHEM = {"base": "none", "size": "paper", "notation": "t5chem"}


def rates() -> dict[str, tuple[int, float]]:
    """Molecules and CPU seconds, T5Chem's last. Leaves a model file for each of `METHODS`."""
    import torch

    torch.set_num_threads(1)
    training, _, tested = eighty_ten_ten(read_data_set("roche-paper").examples, 0)
    queries = [Query(example.reaction.substrate.text, example.reaction.conditions) for example in tested]

    def timed(model: Model) -> tuple[int, float]:
        model.answer(queries[:2])
        start = time.process_time()
        return sum(not prediction.error for prediction in model.answer(queries)), time.process_time() - start

    found = {}
    for method in METHODS:
        fit(training, method, 0, UNTUNED).save(f"{method}.model")
        found[f"`{method}`"] = timed(load(f"{method}.model"))
    # A model that was not loaded from a file answers through torch, as T5Chem does.
    return found | {"classifying at T5Chem's size and notation": timed(fit(training, METHODS[0], 0, UNTUNED | T5CHEM))}

"""Times t5-classify on one core beside T5Chem's network and notation, on the same reactions.

    regiosite data roche-paper
    python benchmarks/t5_speed.py

Speed does not depend on what the weights have learned, so nothing is fine-tuned.
"""

import time

import torch

from regiosite.formats.datasets.labelled import read_data_set
from regiosite.model.model import Query
from regiosite.model.training import fit
from regiosite.workflows.splits import eighty_ten_ten

T5CHEM = "T5Chem's size and notation"
VARIANTS = {
    "`t5-classify`": {},
    "The same in T5Chem's notation": {"notation": "t5chem"},
    T5CHEM: {"base": "none", "size": "paper", "notation": "t5chem"},
}


def main() -> None:
    torch.set_num_threads(1)
    training, _, tested = eighty_ten_ten(read_data_set("roche-paper").examples, 0)
    queries = [Query(example.reaction.substrate.text, example.reaction.conditions) for example in tested]
    rates = {}
    for name, settings in VARIANTS.items():
        model = fit(training, "t5-classify", 0, settings | {"epochs": 0, "device": "cpu"})
        model.answer(queries[:2])
        start = time.process_time()
        answered = sum(not prediction.error for prediction in model.answer(queries))
        rates[name] = answered / (time.process_time() - start)
    print("| Model | Molecules a second | Ratio |\n|---|--:|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:.1f} | {rate / rates[T5CHEM]:.1f} |")


if __name__ == "__main__":
    main()

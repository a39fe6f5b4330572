"""A third kind of pretraining, beyond the paper: what surrounds each C–H, as computed from the molecule's graph.

A few hundred reactions are too few to learn from text that two characters far apart are neighbours in a ring.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from rdkit import Chem
from torch.nn.functional import cross_entropy, smooth_l1_loss

from regiosite.chem.spellings import Spelling, from_star, spell
from regiosite.descriptors.graph import Graphs
from regiosite.descriptors.learned import shipped_network
from regiosite.descriptors.quantities import ATOM_QUANTITIES
from regiosite.descriptors.site_features import type_counts
from regiosite.descriptors.surroundings import Surroundings
from regiosite.methods.t5.network import Memory, Network
from regiosite.methods.t5.pretraining import Lessons
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.vocabulary import CLASSIFICATION, END, PRODUCT, YIELD

_QUANTITIES = [column for column, name in enumerate(ATOM_QUANTITIES) if name != "spin_density"]
_SAMPLE = 2000  # molecules, from which the targets are scaled
_LEAST_COUNT_SPREAD = 0.3  # or a rare atom type would outweigh the rest
_COPYING_WEIGHT = 0.05
_STARRED = 2 / 3  # of a batch

Described = dict[int, np.ndarray]  # by C–H carbon


def describe(mols: Sequence[Chem.Mol]) -> list[Described]:
    """Learned xTB quantities, then counts of atom types by distance and by place on the ring."""
    graphs = Graphs(mols)
    around = Surroundings(graphs)
    carbons = np.flatnonzero(around.is_site)
    values = np.hstack([shipped_network().predict(graphs)[0][carbons][:, _QUANTITIES], type_counts(around, carbons)])
    found: list[Described] = [{} for _ in mols]
    for carbon, molecule, row in zip(carbons, graphs.molecule[carbons], values, strict=True):
        found[molecule][int(carbon - graphs.starts[molecule])] = row
    return found


def site_lessons(network: Network, molecules: Sequence[str], augment: bool) -> Lessons:
    """Gives the network a head that must describe a C–H wherever one of the three modes will judge it.

    That is in the encoder at its atom; at the first decoder step, if the text starts from a `*` on it; and, while
    the decoder copies the molecule, where a `(*)` could follow it.
    """
    sample = describe([Chem.MolFromSmiles(text) for text in molecules[:: len(molecules) // _SAMPLE + 1]])
    rows = np.array([row for described in sample for row in described.values()])
    mean, spread = rows.mean(0), 0.7 * rows.std(0) + 1e-3
    spread[len(_QUANTITIES) :] += _LEAST_COUNT_SPREAD
    network.head = head = torch.nn.Linear(network.t5.config.d_model, len(mean))
    torch.nn.init.zeros_(head.weight)

    def error(states: torch.Tensor, values: Sequence[np.ndarray]) -> torch.Tensor:
        return smooth_l1_loss(head(states), states.new_tensor((np.array(values) - mean) / spread))

    def at_atoms(states: torch.Tensor, texts: Sequence[Spelling], known: Sequence[Described], end: int) -> torch.Tensor:
        places = [
            (row, span[end], known[row][atom])
            for row, spelling in enumerate(texts)
            for atom, span in spelling.spans().items()
            if atom in known[row]
        ]
        numbers, characters, values = map(list, zip(*places, strict=True))
        return error(states[numbers, characters], values)

    def loss(batch: list[int], rng: random.Random) -> torch.Tensor:
        mols = [Chem.MolFromSmiles(molecules[index]) for index in rng.sample(batch, len(batch))]
        known, starred = describe(mols), int(_STARRED * len(mols))
        roots = [rng.choice(list(described)) for described in known[:starred]]
        # Sites are judged in their canonical spelling, so half of them are shown in it.
        texts = [from_star(mols[n], root, rng if augment and n % 2 else None) for n, root in enumerate(roots)]
        asked = [Row(rng.choice([CLASSIFICATION, YIELD]) + spelling.text) for spelling in texts]
        copied = [spell(mol, rng if augment else None) for mol in mols[starred:]]
        memory = network.read(asked + [Row(f"{PRODUCT}{spelling.text}>>") for spelling in copied])
        total = at_atoms(memory.states[:, 1:], texts + copied, known, 0)  # after the prefix
        if roots:
            first = network.first_states(memory.of(range(starred)))
            total += 0.5 * error(first, [described[root] for described, root in zip(known, roots, strict=False)])
        states, copying = _copy(network, memory.of(range(starred, len(mols))), copied)
        return 10 * (total + 0.5 * at_atoms(states, copied, known[starred:], 1) + _COPYING_WEIGHT * copying)

    return Lessons([len(text) + 3 for text in molecules], loss)


def _copy(network: Network, memory: Memory, texts: Sequence[Spelling]) -> tuple[torch.Tensor, torch.Tensor]:
    """The decoder's state before each character, and its loss."""
    targets, is_real = network.tokens([spelling.text + END for spelling in texts])
    states = network.decode(memory, network.prompts(targets))
    return states, cross_entropy(network.logits(states)[is_real], targets[is_real])

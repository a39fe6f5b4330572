"""The paper's two kinds of pretraining: hidden characters of molecules, then the parts of reactions."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from rdkit import Chem
from torch.nn.functional import cross_entropy

from regiosite.chem.spellings import aligned, spell
from regiosite.methods.t5.corpus import Patent
from regiosite.methods.t5.network import Network
from regiosite.methods.t5.optimising import Loss
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.vocabulary import BLANKS, END, FILL_MASK, PRODUCT, REACTANTS, REAGENTS

HIDDEN_SHARE = 0.15


class Lessons(NamedTuple):
    lengths: list[int]  # of each item, in tokens read and written
    loss: Loss


def molecule_lessons(network: Network, molecules: Sequence[str], augment: bool) -> Lessons:
    """The decoder is shown each blank and gives the character behind it, so nothing visible is written out again."""

    def loss(batch: list[int], rng: random.Random) -> torch.Tensor:
        texts = [spell(Chem.MolFromSmiles(molecules[i]), rng).text if augment else molecules[i] for i in batch]
        shown, blanks, hidden = zip(*(hide(text, rng) for text in texts), strict=True)
        memory = network.read([Row(FILL_MASK + text) for text in shown])
        targets, is_real = network.tokens(hidden)
        logits = network.logits(network.decode(memory, network.tokens(blanks)[0]))
        return cross_entropy(logits[is_real], targets[is_real])

    return Lessons([len(text) + len(BLANKS) for text in molecules], loss)


def hide(text: str, rng: random.Random) -> tuple[str, str, str]:
    """The text with blanks, those blanks in a random order, and the characters that they hide."""
    places = rng.sample(range(len(text)), min(round(HIDDEN_SHARE * len(text)) or 1, len(BLANKS)))
    blanks = dict(zip(places, rng.sample(BLANKS, len(places)), strict=True))
    shown = "".join(blanks.get(place, character) for place, character in enumerate(text))
    return shown, "".join(blanks.values()), "".join(text[place] for place in places)


def reaction_lessons(network: Network, reactions: Sequence[Patent], augment: bool) -> Lessons:
    """A reaction is asked for its product or, as often, its reactants; and for its reagents where it has any."""
    items = [(reaction, False) for reaction in reactions] + [(each, True) for each in reactions if each.reagents]

    def loss(batch: list[int], rng: random.Random) -> torch.Tensor:
        asked = [question(*items[index], rng, augment) for index in batch]
        total = count = 0
        for of_reagents in {items[index][1] for index in batch}:  # their shapes differ too much to be padded together
            rows, answers = zip(
                *(q for q, i in zip(asked, batch, strict=True) if items[i][1] == of_reagents), strict=True
            )
            targets, is_real = network.tokens([answer + END for answer in answers])
            total += cross_entropy(
                network.follow(network.read(rows), targets)[is_real], targets[is_real], reduction="sum"
            )
            count += is_real.sum()
        return total / count

    return Lessons([len(each.reactants + each.product + each.reagents * asks) for each, asks in items], loss)


def question(reaction: Patent, of_reagents: bool, rng: random.Random, augment: bool) -> tuple[Row, str]:
    reactants, reagents, product = reaction
    if augment:
        reactants, product = aligned(reactants, product, rng)
    if of_reagents:
        return Row(f"{REAGENTS}{reactants}>>{product}"), reagents
    if rng.random() < 0.5:
        return Row(f"{PRODUCT}{reactants}>>", (REAGENTS + reagents,)), product
    return Row(REACTANTS + product, (REAGENTS,)), reactants

"""How a reaction is put to the network."""

import random
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from rdkit import Chem

from regiosite.chem.reaction import Reaction
from regiosite.chem.spellings import from_star, spell
from regiosite.methods.candidates import candidate_reactions, group_of, products_of, reagents_of
from regiosite.methods.t5.reader import Row
from regiosite.methods.t5.vocabulary import PRODUCT, REAGENTS


class Question(NamedTuple):
    row: Row
    answers: dict[str, int]  # each product that it could have, and that product's site


class Notation(Protocol):
    """With `rng` the substrate is spelled at random, and otherwise canonically."""

    def candidates(self, reaction: Reaction, prefix: str, rng: random.Random | None) -> list[Row]:
        """A row for each site."""

    def question(self, reaction: Reaction, rng: random.Random | None) -> Question: ...


class Compact:
    """Nothing is written twice. Components are context, a product stands for its substrate, and the group is `*`."""

    def candidates(self, reaction: Reaction, prefix: str, rng: random.Random | None) -> list[Row]:
        substrate, context = reaction.substrate, self._context(reaction)
        return [Row(prefix + from_star(substrate.mol, atoms[0], rng).text, context) for atoms in substrate.sites]

    def question(self, reaction: Reaction, rng: random.Random | None) -> Question:
        spelling, sites = spell(reaction.substrate.mol, rng), reaction.substrate.sites
        starred = spelling.with_stars(atom for atoms in sites for atom in atoms)
        answers = {starred[atom]: site for site, atoms in enumerate(sites) for atom in atoms}
        return Question(Row(f"{PRODUCT}{spelling.text}>>", self._context(reaction)), answers)

    @staticmethod
    def _context(reaction: Reaction) -> tuple[str, ...]:
        return tuple(REAGENTS + component.key for component in reaction.conditions)


class T5Chem:
    """The whole reaction in each row, as the paper has it."""

    def __init__(self, groups: Mapping[str, str]) -> None:
        self.groups = groups

    def candidates(self, reaction: Reaction, prefix: str, rng: random.Random | None) -> list[Row]:
        texts = candidate_reactions(reaction, group_of(reaction, self.groups))
        substrate = self._substrate(reaction, rng)
        return [Row(prefix + substrate + text[text.index(">") :]) for text in texts]

    def question(self, reaction: Reaction, rng: random.Random | None) -> Question:
        source = ".".join(filter(None, [self._substrate(reaction, rng), reagents_of(reaction)]))
        products = products_of(reaction, group_of(reaction, self.groups))
        return Question(Row(f"{PRODUCT}{source}>>"), {product: site for site, product in enumerate(products)})

    @staticmethod
    def _substrate(reaction: Reaction, rng: random.Random | None) -> str:
        return spell(reaction.substrate.mol, rng).text if rng else Chem.MolToSmiles(reaction.substrate.mol)

"""What a model answers."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from regiosite.chem.cautions import Caution, find_cautions
from regiosite.chem.molecule import Molecule
from regiosite.chem.positions import Positions
from regiosite.chem.products import build_product
from regiosite.chem.reaction import Reaction
from regiosite.chem.written import Written
from regiosite.errors import RegiositeError
from regiosite.methods.base import Estimate

if TYPE_CHECKING:
    import pandas

    from regiosite.figure import Figure

LIKELY = 0.5


@dataclass
class Site:
    """A class of equivalent C–H carbons. Atoms are counted from 0, as the input wrote them."""

    rank: int
    probability: float  # that this is the major site, given that the reaction works
    number: int = field(repr=False)  # its place in the molecule's `sites`
    _molecule: Molecule = field(repr=False, compare=False)
    _positions: Positions = field(repr=False, compare=False)
    _group: str = field(repr=False)
    _estimate: Estimate = field(repr=False, compare=False)

    @property
    def equivalent_atoms(self) -> tuple[int, ...]:
        """All the atoms of the site, `atom_index` first."""
        return self._molecule.input_atoms(self.number)

    @property
    def atom_index(self) -> int:
        return self.equivalent_atoms[0]

    @property
    def position(self) -> str:
        return self._positions.describe(self._molecule.sites[self.number])

    @property
    def product(self) -> str | None:
        """Its SMILES, where the incoming group is known."""
        return build_product(self._molecule, self.number, self._group) if self._group else None

    @property
    def yield_percent(self) -> float | None:
        """The yield to expect if the reaction works and this site is the major one."""
        return None if self._estimate.yields is None else float(self._estimate.yields[self.number, 0])

    @property
    def yield_interval(self) -> tuple[float, float] | None:
        """A range that holds that yield eight times in ten."""
        yields = self._estimate.yields
        return None if yields is None else (float(yields[self.number, 1]), float(yields[self.number, 2]))

    @property
    def reactive(self) -> bool | None:
        """From a method that judges each site alone. Several sites may be reactive, or none."""
        return self._of(self._estimate.reactive)

    @property
    def reactivity(self) -> float | None:
        """The probability that this site reacts, whatever the others do."""
        return self._of(self._estimate.reactivity)

    @property
    def site_yield(self) -> float | None:
        """The yield of this site's product in percent, which is near 0 where the site does not react."""
        return self._of(self._estimate.site_yields)

    def _of(self, values: np.ndarray | None) -> Any:
        return None if values is None else values[self.number].item()

    def __repr__(self) -> str:
        return f"Site(atom_index={self.atom_index}, position={self.position!r}, probability={self.probability:.3f})"


@dataclass(repr=False)
class Prediction:
    """The answer for one input. One that failed has an `error` and no sites."""

    substrate: str
    id: str = ""
    error: str = ""
    reaction: Reaction | None = None
    estimate: Estimate | None = None
    group: str = ""  # the incoming group, where it is known
    familiarity: str = ""  # close, distant or outside
    similarity: float | None = None  # Tanimoto similarity to the nearest training example's substrate
    nearest_source: str = ""
    notes: tuple[str, ...] = ()

    @cached_property
    def sites(self) -> list[Site]:
        """Best first."""
        if self.reaction is None or self.estimate is None:
            return []
        molecule, probabilities = self.reaction.substrate, self.estimate.probabilities.tolist()
        positions = Positions(molecule.mol)
        order = sorted(range(len(probabilities)), key=probabilities.__getitem__, reverse=True)
        return [
            Site(rank, probabilities[number], number, molecule, positions, self.group, self.estimate)
            for rank, number in enumerate(order, 1)
        ]

    @property
    def works_probability(self) -> float | None:
        """That the reaction goes at all, from a model that has learned this."""
        return self.estimate.works if self.estimate else None

    @property
    def mixture_likely(self) -> bool | None:
        """Whether a second isomer of a fifth or more is likely, from a model that has learned this."""
        return None if self.estimate is None or self.estimate.mixture is None else self.estimate.mixture >= LIKELY

    @property
    def no_site_reacts(self) -> bool | None:
        """From a method that judges each site alone."""
        return None if self.estimate is None or self.estimate.reactive is None else not self.estimate.reactive.any()

    @property
    def written(self) -> tuple[Written, ...]:
        """What a free beam search wrote, best first, whether or not it can be a product."""
        return (self.estimate and self.estimate.written) or ()

    def site_at(self, atom: int) -> Site:
        """The site that holds this atom, numbered as in the input."""
        for site in self.sites:
            if atom in site.equivalent_atoms:
                return site
        atoms = sorted(atom for site in self.sites for atom in site.equivalent_atoms)
        raise RegiositeError(self.error or f"Atom {atom} is not a C–H carbon. These are: {', '.join(map(str, atoms))}.")

    @cached_property
    def cautions(self) -> list[Caution]:
        """Rule-based notes on what the model cannot see, such as a group that competes for the reagent."""
        if self.reaction is None or self.estimate is None:
            return []
        return find_cautions(self.reaction, self.group, self.estimate.probabilities.tolist())

    def figure(self, top: int | None = None, **options: Any) -> "Figure":
        """The molecule with its `top` best sites shaded. It has `svg()` and `png()`."""
        from regiosite.chem.depiction import depict

        if self.reaction is None:
            raise RegiositeError(f"There is nothing to draw. {self.error}")
        molecule = self.reaction.substrate
        shades = {atom: site.probability for site in self.sites[:top] for atom in molecule.sites[site.number]}
        named = {molecule.input_indices.index(atom) for caution in self.cautions for atom in caution.atoms}
        options.setdefault("numbered", named.union(*molecule.sites))
        return depict(molecule, shades, **options)

    def to_dataframe(self, top: int | None = None) -> "pandas.DataFrame":
        """One row for each site. For many predictions, use `regiosite.to_dataframe`."""
        from regiosite.model.rows import to_dataframe

        return to_dataframe([self], top)

    def _repr_svg_(self) -> str | None:
        from regiosite.figure import GREY, Figure, Text

        if not self.sites:
            return None
        picture = self.figure()
        whole = Figure(max(picture.width, 150), picture.height + 22, picture.parts, picture.title)
        whole.parts.append(Text(6, picture.height + 10, f"Familiarity: {self.familiarity}", 12, GREY))
        return whole.svg()

    def __repr__(self) -> str:
        answer = f"error={self.error!r}" if self.error else f"best={self.sites[0]}, familiarity={self.familiarity!r}"
        return f"Prediction({self.substrate!r}, {answer})"

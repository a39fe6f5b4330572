"""A trained model: one method, with what it needs to answer a chemist."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, overload

from rdkit import Chem

from regiosite.chem.molecule import Molecule, MoleculeLike, read_substrate
from regiosite.chem.products import incoming_group
from regiosite.chem.reaction import ComponentLike, Conditions, Reaction
from regiosite.errors import RegiositeError
from regiosite.formats.records import Problem
from regiosite.methods import method_class
from regiosite.methods.base import Method, Scores
from regiosite.methods.precedents import Precedents
from regiosite.model import archive, rows
from regiosite.model.prediction import Prediction
from regiosite.model.scope import Scope

SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"
SHIPPED = ("borylation", "ruthenium", "electrophilic")
BATCH = 128

Many = list[Any] | tuple[Any, ...] | Iterator[Any]  # of SMILES or molecules; any other iterable serves too


@dataclass
class Card:
    """What a model says about itself."""

    name: str = ""
    about: str = ""
    data: list[dict[str, Any]] = field(
        default_factory=list
    )  # each table's name, reactions used, and credit or checksum
    scores: Scores = field(default_factory=dict)
    required: list[str] = field(default_factory=list)  # roles that have no standard


@dataclass(frozen=True)
class Query:
    substrate: MoleculeLike | Molecule
    components: Mapping[str, ComponentLike] | Conditions = field(default_factory=dict)  # an absent role is standard
    id: str = ""


@dataclass(repr=False)
class Model:
    method_name: str
    method: Method
    standard: Conditions
    precedents: Precedents
    scope: Scope
    groups: dict[str, str]  # by partner, the incoming group that the training products showed
    card: Card
    problems: list[Problem] = field(default_factory=list)  # rows that training could not use; not saved

    @overload
    def predict(self, substrate: Many, **components: ComponentLike) -> list[Prediction]: ...
    @overload
    def predict(self, substrate: MoleculeLike, **components: ComponentLike) -> Prediction: ...
    def predict(self, substrate: Any, **components: ComponentLike) -> Prediction | list[Prediction]:
        """Rank the C–H sites of a SMILES or RDKit molecule, or of each of many.

        `partner`, `catalyst`, `ligand`, `additive` and `solvent` take a name or a SMILES; any left out is the standard
        one. A single molecule that cannot be answered raises `RegiositeError`. Among many, it has an `error` instead.
        """
        self.conditions(components)
        if isinstance(substrate, str | Chem.Mol | Molecule) or not isinstance(substrate, Iterable):
            (prediction,) = self.answer([Query(substrate, components)])
            if prediction.error:
                raise RegiositeError(prediction.error)
            return prediction
        queries = (Query(one, components, str(number)) for number, one in enumerate(substrate, 1))
        return [answer for batch in iter(lambda: list(islice(queries, BATCH)), []) for answer in self.answer(batch)]

    def conditions(self, components: Mapping[str, ComponentLike] | Conditions) -> Conditions:
        conditions = components if isinstance(components, Conditions) else self.standard.updated(components)
        for role in self.card.required:
            if not getattr(conditions, role):
                raise RegiositeError(f"The {self.card.name} model needs a {role}, as a name or a SMILES (--{role}).")
        return conditions

    def answer(self, queries: Sequence[Query]) -> list[Prediction]:
        """One prediction for each query, in order. A query that fails has an `error`."""
        predictions = [self._read(query) for query in queries]
        self._complete([prediction for prediction in predictions if not prediction.error])
        return predictions

    @property
    def fields(self) -> list[str]:
        """The output fields that this model can fill."""
        unknown = [names for outcome, names in rows.OPTIONAL_FIELDS.items() if outcome not in self.method.outcomes]
        return [name for name in rows.FIELDS if not any(name in names for names in unknown)]

    def save(self, path: str | os.PathLike[str]) -> None:
        manifest = {
            "method": self.method_name,
            "seed": self.method.seed,
            "settings": self.method.settings,
            "standard_conditions": self.standard.as_smiles(),
            "groups": self.groups,
            "scope": asdict(self.scope),
            "card": asdict(self.card),
        }
        parts = {"method": self.method.to_files(), "precedents": self.precedents.to_files()}
        files = {f"{folder}/{name}": data for folder, found in parts.items() for name, data in found.items()}
        archive.write_archive(Path(path), manifest, files)

    def _read(self, query: Query) -> Prediction:
        try:
            substrate = read_substrate(query.substrate)
            self.scope.require_eligible_site(substrate)
            reaction = Reaction(substrate, self.conditions(query.components))
            self.method.check(reaction)
            return Prediction(substrate.text, query.id, reaction=reaction)
        except RegiositeError as error:
            return Prediction(query.substrate if isinstance(query.substrate, str) else "", query.id, str(error))

    def _complete(self, predictions: list[Prediction]) -> None:
        reactions = [prediction.reaction for prediction in predictions if prediction.reaction]
        if not reactions:
            return
        near = self.precedents.nearness(reactions)
        estimates = self.method.predict(reactions, near)
        for index, (prediction, reaction) in enumerate(zip(predictions, reactions, strict=True)):
            substrate, partner = reaction.substrate, reaction.conditions.partner
            prediction.estimate = estimates[index]
            prediction.group = self.groups.get(partner.key) or incoming_group(partner)
            prediction.familiarity, why = self.scope.familiarity(substrate, near.overall[index], near.conditions[index])
            prediction.similarity = float(near.substrate[index])
            prediction.nearest_source = self.precedents.sources[near.example[index]]
            prediction.notes = substrate.notes + why
            if prediction.no_site_reacts:
                prediction.notes += ("no site is predicted to react; the ranking holds only if one does",)

    def __repr__(self) -> str:
        return f"Model({self.card.name!r}, method={self.method_name!r}, reactions={len(self.precedents.ids)})"


def load(name_or_path: str | os.PathLike[str]) -> Model:
    """A shipped model by its name, or a model file."""
    is_shipped = isinstance(name_or_path, str) and name_or_path.lower() in SHIPPED
    path = SHIPPED_FOLDER / f"{str(name_or_path).lower()}.model" if is_shipped else Path(name_or_path)
    if not path.is_file():
        raise RegiositeError(f"There is no model {name_or_path}. The shipped ones are {', '.join(SHIPPED)}.")
    manifest, files = archive.read_archive(path)

    def folder(name: str) -> dict[str, bytes]:
        return {key.removeprefix(name): data for key, data in files.items() if key.startswith(name)}

    try:
        method = method_class(manifest["method"])(manifest["seed"], **manifest["settings"])
        method.from_files(folder("method/"))
        return Model(
            manifest["method"],
            method,
            Conditions().updated(manifest["standard_conditions"]),
            Precedents.from_files(folder("precedents/")),
            Scope(**manifest["scope"]),
            manifest["groups"],
            Card(**manifest["card"]),
        )
    except RegiositeError:
        raise
    except Exception as error:  # each method's runtime has errors of its own
        raise archive.damaged(path) from error

"""A prediction as flat rows, one for each site: the fields of every output format."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from regiosite.errors import RegiositeError
from regiosite.model.prediction import Prediction, Site

if TYPE_CHECKING:
    import pandas


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


_OF_SITE: dict[str, Callable[[Site], Any]] = {
    "rank": lambda site: site.rank,
    "atom_index": lambda site: site.atom_index,
    "equivalent_atoms": lambda site: list(site.equivalent_atoms),
    "position": lambda site: site.position,
    "probability": lambda site: round(site.probability, 4),
    "product": lambda site: site.product,
    "yield_percent": lambda site: _rounded(site.yield_percent, 0),
    "yield_low": lambda site: site.yield_interval and round(site.yield_interval[0], 0),
    "yield_high": lambda site: site.yield_interval and round(site.yield_interval[1], 0),
    "reactive": lambda site: site.reactive,
    "reactivity": lambda site: _rounded(site.reactivity, 4),
    "site_yield": lambda site: _rounded(site.site_yield, 1),
}
_OF_PREDICTION: dict[str, Callable[[Prediction], Any]] = {
    "id": lambda prediction: prediction.id,
    "substrate": lambda prediction: prediction.substrate,
    "familiarity": lambda prediction: prediction.familiarity or None,
    "similarity": lambda prediction: _rounded(prediction.similarity, 2),
    "nearest_source": lambda prediction: prediction.nearest_source or None,
    "works_probability": lambda prediction: _rounded(prediction.works_probability, 2),
    "mixture_likely": lambda prediction: prediction.mixture_likely,
    "written": lambda prediction: [one.smiles for one in prediction.written if one.keeps_substrate] or None,
    "notes": lambda prediction: "; ".join(prediction.notes) or None,
    "cautions": lambda prediction: "; ".join(caution.heading for caution in prediction.cautions) or None,
    "error": lambda prediction: prediction.error or None,
}

# The fields that only some models give, by the name of what the model must have learned.
OPTIONAL_FIELDS = {
    "yield": ("yield_percent", "yield_low", "yield_high"),
    "works": ("works_probability",),
    "mixture": ("mixture_likely",),
    **{name: (name,) for name in ("reactive", "reactivity", "site_yield", "written")},
}
FIELDS = (
    *("id", "substrate", "rank", "atom_index", "equivalent_atoms", "position", "probability", "familiarity", "product"),
    *(name for names in OPTIONAL_FIELDS.values() for name in names),
    *("similarity", "nearest_source", "notes", "cautions", "error"),
)


def prediction_rows(
    prediction: Prediction, fields: Sequence[str] = FIELDS, top: int | None = None
) -> list[dict[str, Any]]:
    """Only the named fields are computed. An input that failed has one row, with no site."""
    shared = {name: _OF_PREDICTION[name](prediction) if name in _OF_PREDICTION else None for name in fields}
    of_site = [(name, _OF_SITE[name]) for name in fields if name in _OF_SITE]
    return [shared | {name: read(site) for name, read in of_site} for site in prediction.sites[:top]] or [shared]


def to_dataframe(predictions: Prediction | Iterable[Prediction], top: int | None = None) -> "pandas.DataFrame":
    """The rows as a pandas table, without the optional columns that none of them fills."""
    try:
        import pandas
    except ModuleNotFoundError as error:
        raise RegiositeError("A DataFrame needs pandas. Run: pip install pandas") from error

    many = [predictions] if isinstance(predictions, Prediction) else predictions
    table = pandas.DataFrame([row for one in many for row in prediction_rows(one, top=top)], columns=list(FIELDS))
    unfilled = [name for names in OPTIONAL_FIELDS.values() for name in names if table[name].isna().all()]
    # A failed input leaves gaps, which would turn whole numbers into floats.
    return table.drop(columns=unfilled).astype({"rank": "Int64", "atom_index": "Int64"})

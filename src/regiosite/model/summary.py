"""What a reader is told beside a prediction, the same in a terminal, a picture and a page."""

from regiosite.model.prediction import Prediction, Site
from regiosite.wording import percent

LISTED_FROM = 0.01
MOST_LISTED, FEWEST_LISTED = 8, 3

FAMILIARITY = {
    "close": "the model has seen similar reactions",
    "distant": "no close precedent; take it as a guide",
    "outside": "beyond the training data; do not rely on it",
}


def listed_sites(prediction: Prediction, top: int | None) -> list[Site]:
    """The `top` best sites; without a `top`, those worth a line in a short table."""
    if top:
        return prediction.sites[:top]
    return [s for s in prediction.sites[:MOST_LISTED] if s.rank <= FEWEST_LISTED or s.probability >= LISTED_FROM]


def remarks(prediction: Prediction) -> list[str]:
    """Familiarity first, then whatever else qualifies the probabilities."""
    lines = [f"Familiarity: {prediction.familiarity} ({FAMILIARITY[prediction.familiarity]})."]
    if len(prediction.sites) == 1:
        lines.append("There is only one kind of C–H, so its probability says nothing about whether it reacts.")
    if prediction.works_probability is not None:
        lines.append(f"Chance that the reaction works: {percent(prediction.works_probability)}.")
    if reactive := [site for site in prediction.sites if site.reactive]:
        lines.append(f"Called reactive: {'; '.join(map(_with_amount, reactive))}.")
    if prediction.written:
        kept = dict.fromkeys(one.smiles for one in prediction.written if one.keeps_substrate)
        lines.append(f"Written freely, with the substrate intact: {', '.join(kept) or 'nothing'}")
    if prediction.mixture_likely:
        lines.append("A mixture of isomers is likely.")
    return lines + [f"Note: {note}." for note in prediction.notes]


def _with_amount(site: Site) -> str:
    amount = f"{site.site_yield:.0f}% yield" if site.reactivity is None else percent(site.reactivity)
    return f"atom {site.atom_index} ({amount})"

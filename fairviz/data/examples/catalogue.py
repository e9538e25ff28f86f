"""The built-in examples, by key. Each is built once; the real ones go through the ordinary loaders."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from fairviz.data.labelled.choices import Attribute, LabelledChoices
from fairviz.errors import InputError

if TYPE_CHECKING:  # the command line lists the keys without loading NumPy
    from fairviz.data.datasets import Labelled, Places

LABELLED_EXAMPLES = {"synthetic": "Synthetic applicants", "adult": "Adult census income"}
PLACES_EXAMPLES = {
    "town": "Synthetic town",
    "georgia": "Counties of Georgia",
    "pacific": "Pacific island towns",
}

ABOUT = {
    "adult": "48,842 adults from the 1994 US census, labelled by whether they earn over $50,000 a year.",
    "georgia": "The 159 counties of Georgia, USA, each weighted by its population in 1990.",
    "pacific": "Towns of ten Pacific island countries and territories, on both sides of the 180th meridian, "
    "weighted by population.",
}
SUGGESTED_K = {"georgia": 6, "pacific": 6}
ADULT = LabelledChoices(
    label="income",
    positive=">50K",
    attributes=(
        Attribute("sex"),
        Attribute("race", keep=("White",)),
        Attribute("age", cuts=(40,)),
        Attribute("native_country", keep=("United-States",)),
    ),
    features=("age..native_country",),
    split="split",
    missing=("?",),
)


def labelled_example(key: str = "synthetic") -> "Labelled":
    return _example(_known(key, LABELLED_EXAMPLES))


def places_example(key: str = "town") -> "Places":
    return _example(_known(key, PLACES_EXAMPLES))


def _known(key: str, examples: dict[str, str]) -> str:
    if key not in examples:
        raise InputError(f'There is no example "{key}". Choose from: {", ".join(examples)}.')
    return key


@cache
def _example(key: str) -> Any:
    from fairviz import data
    from fairviz.data.examples import synthetic
    from fairviz.data.places import outlines

    if key in ("synthetic", "town"):
        return synthetic.applicants() if key == "synthetic" else synthetic.town()
    source = data.Source.at(outlines.BUNDLED / f"{key}.csv.gz", f"{key}.csv.gz")
    loaded: Labelled | Places
    if key == "adult":
        loaded = data.load_labelled(source, ADULT)
    else:
        loaded = replace(data.load_places(source), suggested_k=SUGGESTED_K[key])
    name = (LABELLED_EXAMPLES | PLACES_EXAMPLES)[key]
    return replace(loaded, name=name, about=ABOUT[key], example=key, arguments=("--example", key))

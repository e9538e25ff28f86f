"""The built-in examples, by key. Each is built once; the real ones go through the ordinary loaders."""

from functools import cache

import numpy as np
import pandas as pd

from fairviz.data import synthetic
from fairviz.data.datasets import Labelled, Places, Summary
from fairviz.data.outlines import BUNDLED
from fairviz.data.recipe import Encoding
from fairviz.errors import InputError

LABELLED_EXAMPLES = {"synthetic": "Synthetic applicants", "adult": "Adult census income"}
PLACES_EXAMPLES = {"town": "Synthetic town", "georgia": "Counties of Georgia"}


@cache
def labelled_example(key: str = "synthetic") -> Labelled:
    if key not in LABELLED_EXAMPLES:
        raise InputError(f'There is no example "{key}". Choose from: {", ".join(LABELLED_EXAMPLES)}.')
    if key == "synthetic":
        return synthetic.applicants()
    rows = pd.read_csv(BUNDLED / "adult.csv.gz", na_values="?")
    Z = pd.DataFrame(
        {
            "sex": rows.sex,
            "race": rows.race.where(rows.race == "White", "Other"),
            "age": np.where(rows.age > 40, "over 40", "40 or under"),
            "native_country": rows.native_country.where(
                rows.native_country.isna() | (rows.native_country == "United-States"), "Other"
            ),
        }
    ).astype("category")
    table = rows.drop(columns=["income", "split"])
    numeric = table.select_dtypes("number").columns
    table[numeric] = (table[numeric] - table[numeric].mean()) / table[numeric].std()
    X = pd.get_dummies(table)
    train = np.random.default_rng(0).permutation(np.flatnonzero(rows.split == "train"))
    return Labelled(
        name=LABELLED_EXAMPLES[key],
        digest=key,
        example=key,
        about="48,842 adults from the 1994 US census.",
        X=X.to_numpy(np.float32),
        feature_names=tuple(X.columns),
        y=(rows.income == ">50K").to_numpy(),
        label="income",
        positive=">50K",
        Z=Z,
        train=np.sort(train[8140:]),
        dev=np.sort(train[:8140]),
        test=np.flatnonzero(rows.split == "test"),
        rows=rows,
        row_numbers=np.arange(2, len(rows) + 2),
        summary=Summary(len(rows)),
        arguments=("--example", key),
        encoding=Encoding("file", X.shape[1], ()),
    )


@cache
def places_example(key: str = "town") -> Places:
    if key not in PLACES_EXAMPLES:
        raise InputError(f'There is no example "{key}". Choose from: {", ".join(PLACES_EXAMPLES)}.')
    if key == "town":
        return synthetic.town()
    rows = pd.read_csv(BUNDLED / "georgia.csv.gz")
    return Places(
        name=PLACES_EXAMPLES[key],
        digest=key,
        example=key,
        about="The 159 counties of Georgia, by 1990 population.",
        points=rows[["latitude", "longitude"]].to_numpy(),
        columns=("latitude", "longitude"),
        metric="haversine",
        geographic=True,
        unit="km",
        weights=rows.population.to_numpy(float),
        weight_column="population",
        rows=rows,
        row_numbers=np.arange(2, len(rows) + 2),
        summary=Summary(len(rows)),
        arguments=("--example", key),
        suggested_k=8,
    )

"""The rows that the debiasing benchmarks run on. `data` is the folder holding public/ and reference/."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fairviz.debias import Rows

HATE_ATTRIBUTES = ["gender", "age", "country", "ethnicity"]


class Splits(NamedTuple):
    train: Rows
    dev: Rows
    test: Rows


def split(X: np.ndarray, y: pd.Series, Z: pd.DataFrame, names: np.ndarray | pd.Series) -> Splits:
    """By each row's split name."""
    rows = Rows(X.astype(np.float32), np.asarray(y, bool), Z.astype("category"))
    return Splits(*(rows.take(np.asarray(names == name)) for name in ("train", "dev", "test")))


def hate_speech_table(data: Path) -> pd.DataFrame:
    """The paper's rows and splits."""
    return pd.read_csv(data / "reference" / "hate_speech.csv.gz").fillna({"tokens": ""})


def hate_speech(data: Path) -> Splits:
    """As TF-IDF + SVD 300."""
    table = hate_speech_table(data)
    embed = make_pipeline(
        TfidfVectorizer(min_df=2, sublinear_tf=True, token_pattern=r"\S+"), TruncatedSVD(300, random_state=0)
    )
    X = embed.fit(table.tokens[table.split == "train"]).transform(table.tokens)
    return split(X, table.label, table[HATE_ATTRIBUTES], table.split)


def adult(data: Path) -> Splits:
    """With four binary attributes, which are also among the features."""
    table = pd.read_csv(data / "public" / "adult.csv.gz")
    Z = pd.DataFrame(
        {
            "sex": table.sex,
            "white": table.race == "White",
            "over 40": table.age > 40,
            "US-born": (table.native_country == "United-States").where(table.native_country != "?"),
        }
    )
    to_dev = (table.split == "train") & (np.random.default_rng(0).random(len(table)) < 0.2)
    names = table.split.mask(to_dev, "dev")
    X = _encoded(table.drop(columns=["fnlwgt", "income", "split"]), names)
    return split(X, table.income.str.startswith(">"), Z, names)


def compas(data: Path) -> Splits:
    """Two-year recidivism from age and record, over sex, race and age band."""
    table = pd.read_csv(data / "reference" / "compas.csv")
    race = table.race.where(table.race.isin(["African-American", "Caucasian"]), "Other")
    names = np.random.default_rng(0).choice(["train", "dev", "test"], len(table), p=[0.6, 0.2, 0.2])
    counts = ["juv_fel_count", "juv_misd_count", "juv_other_count", "priors_count"]
    X = _encoded(table[["age", *counts, "c_charge_degree"]], names)
    return split(X, table.two_year_recid, table[["sex", "age_cat"]].assign(race=race), names)


def synthetic(n: int = 23_053, d: int = 300, seed: int = 0) -> Splits:
    """`n` training rows shaped like the hate-speech ones: a falling spectrum, and 80 uneven groups."""
    rng, held_out = np.random.default_rng(seed), n * 3 // 14
    total = n + 2 * held_out
    cell = rng.choice(16, total, p=rng.dirichlet(np.full(16, 4.0)))
    y = rng.random(total) < rng.uniform(0.15, 0.5, 16)[cell]
    signal = rng.standard_normal(d, np.float32) * np.float32(1.5 / d**0.5)
    X = rng.standard_normal((total, d), np.float32)
    X += (rng.standard_normal((16, d)) * 0.8 / d**0.5).astype(np.float32)[cell]
    X[y] += rng.uniform(0.7, 1.3, 16).astype(np.float32)[cell[y], None] * signal
    X *= np.arange(1, d + 1, dtype=np.float32) ** -0.3
    Z = pd.DataFrame({name: cell >> bit & 1 for bit, name in enumerate(HATE_ATTRIBUTES)})
    return split(X, pd.Series(y), Z, np.repeat(["train", "dev", "test"], [n, held_out, held_out]))


def _encoded(table: pd.DataFrame, names: np.ndarray | pd.Series) -> np.ndarray:
    encoder = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return encoder.fit(table[names == "train"]).transform(table)

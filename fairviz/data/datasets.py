"""What loading produces: labelled rows for debiasing, and places for siting."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from fairviz.data.cache import Cache
from fairviz.data.labelled.features.encoding import Encoding
from fairviz.errors import InputError

Metric = Literal["euclidean", "manhattan", "haversine", "precomputed"]


def _nothing_left_out() -> pd.DataFrame:
    return pd.DataFrame({"row": pd.Series(dtype=int), "reason": pd.Series(dtype=str)})


@dataclass(frozen=True, eq=False)
class Summary:
    """What became of a file's rows. Reasons and notes are plain text and may quote the file."""

    rows_read: int
    left_out: pd.DataFrame = field(default_factory=_nothing_left_out)  # columns: row, reason
    notes: tuple[str, ...] = ()

    @property
    def rows_dropped(self) -> int:
        return len(self.left_out)

    @property
    def rows_used(self) -> int:
        return self.rows_read - self.rows_dropped


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Dataset:
    """Every per-row field holds the used rows only, in the file's order. Arrays are shared: never write."""

    name: str
    digest: str  # of the files' names and whole content, and the choices
    about: str  # one plain sentence
    rows: pd.DataFrame  # the original columns, without wide vectors, indexed from 0
    row_numbers: np.ndarray  # as a spreadsheet or editor shows them
    summary: Summary
    arguments: tuple[str, ...]  # command-line words that load this again; empty for clicked points
    ids: np.ndarray | None = None  # text
    id_column: str | None = None
    example: str | None = None

    @property
    def n(self) -> int:
        return len(self.row_numbers)

    @property
    def nbytes(self) -> int:
        values = [getattr(self, each.name) for each in fields(self)]
        arrays = sum(each.nbytes for each in values if isinstance(each, np.ndarray))
        return arrays + sum(
            int(each.memory_usage().sum()) for each in values if isinstance(each, pd.DataFrame)
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self.n:,} rows)"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Labelled(Dataset):
    """Rows with a yes-or-no label and protected attributes, and vectors or predictions or both.

    With predictions, a row stays even if its features or its split cannot be read, since an audit needs
    neither. It is then in none of train, dev and test, and its X is NaN. So whatever runs a model over all
    rows, as exports do, or says how many rows a trained model left out, must use `for_training`.
    """

    X: np.ndarray | None  # float32, n x d; None for an audit of predictions alone
    feature_names: tuple[str, ...]
    y: np.ndarray  # bool
    label: str  # the label's column
    positive: str  # the value of it that counts as positive, or a cut in words such as "0.5 or more"
    Z: pd.DataFrame  # categoricals of text, NaN where missing
    train: np.ndarray  # row indices, ascending
    dev: np.ndarray
    test: np.ndarray
    encoding: Encoding
    scores: np.ndarray | None = None  # the user's predictions, float64
    hard_predictions: bool = False  # the scores are 0 and 1, so there is no threshold to choose
    low_is_positive: bool = False  # the scores run backwards: the lower, the more likely positive
    people: np.ndarray | None = None  # a number for each row's person; None unless some have several rows
    training_summary: Summary | None = None  # where training leaves out more rows than `summary` lists
    untrainable: str = ""  # why X is None although features were chosen

    @cached_property
    def for_training(self) -> "Labelled":
        """Only the rows in train, dev and test, with a summary that lists all the others."""
        if self.untrainable:
            raise InputError(self.untrainable)
        if self.X is None or self.training_summary is None:
            return self
        kept = np.sort(np.concatenate([self.train, self.dev, self.test]))
        per_row = ("X", "y", "scores", "people", "ids", "row_numbers")
        arrays: dict[str, Any] = {
            **{name: each[kept] for name in per_row if (each := getattr(self, name)) is not None},
            **{name: np.searchsorted(kept, getattr(self, name)) for name in ("train", "dev", "test")},
        }
        return replace(
            self,
            digest=f"{self.digest} for training",
            Z=self.Z.iloc[kept].reset_index(drop=True),
            rows=self.rows.iloc[kept].reset_index(drop=True),
            summary=self.training_summary,
            training_summary=None,
            **arrays,
        )

    @property
    def attributes_in_features(self) -> tuple[str, ...]:
        """The protected attributes that a model trained on X can see directly."""
        used = {feature.column for feature in self.encoding.features}
        return tuple(column for column in self.Z.columns if column in used)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Places(Dataset):
    """Points that need a center, and the sites where one may open.

    With `metric == "precomputed"`, distances come from `costs` and coordinates only serve for drawing.
    """

    points: np.ndarray | None  # float64, n x d, latitude first when geographic; None with costs alone
    columns: tuple[str, ...]  # a name for each coordinate
    metric: Metric
    geographic: bool = False
    unit: str = ""  # of distances; empty when unknown
    weights: np.ndarray | None = None
    weight_column: str | None = None
    candidates: np.ndarray | None = (
        None  # m x d; None when the points are the candidates, or with costs alone
    )
    fixed: tuple[int, ...] = ()  # rows of the candidates that must stay open
    costs: np.ndarray | None = None  # n x m, inf where unreachable
    names: np.ndarray | None = None  # of the points
    candidate_names: np.ndarray | None = None  # always given with `candidates` or `costs`
    candidates_dropped: int = 0  # rows of the file of candidates that were left out
    suggested_k: int | None = None
    cache: Cache = field(default_factory=Cache)  # shared with copies that fix more sites

    @property
    def may_be_people(self) -> bool:
        """Whether the points may be real people's. Those of an example are not, nor are drawn ones."""
        return self.example is None and bool(self.arguments)

    @property
    def sites(self) -> np.ndarray | None:
        """Coordinates of the candidates, whether or not they are the points themselves."""
        return self.points if self.candidate_names is None else self.candidates

    def site_name(self, site: int) -> str:
        """What to call a row of the candidates."""
        names = self.names if self.candidate_names is None else self.candidate_names
        return f"row {self.row_numbers[site]}" if names is None else str(names[site])

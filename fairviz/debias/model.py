"""The one deployable model that every method returns. It needs neither torch nor scikit-learn.

Each row is computed by its own dot products. A matrix product would round differently from one
batch to another, and a row near the threshold could then change its answer with its neighbours.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from fairviz.debias.groups import Key, Value, find_groups, value_codes
from fairviz.debias.rows import same_length
from fairviz.errors import InputError

_BLOCK = 256  # rows at a time: small enough to stay in cache


@dataclass(frozen=True, eq=False)
class Eraser:
    """The map x -> x - (x - mean) @ read.T @ write, where both matrices are rank x d.

    `read` measures how much of the groups a row shows, and `write` holds the directions along which that is
    subtracted. For INLP, both are the removed directions.
    """

    read: np.ndarray
    write: np.ndarray

    def apply(self, X: np.ndarray, mean: np.ndarray) -> np.ndarray:
        X = _checked(X, mean)
        erased, write = np.empty(X.shape, np.result_type(X, np.float32)), np.ascontiguousarray(self.write.T)
        for at, rows in _centred_blocks(X, mean):
            erased[at] = X[at] - _times(_times(rows, self.read), write)
        return erased


@dataclass(frozen=True, eq=False)
class Hidden:
    """One layer of ReLUs."""

    weights: np.ndarray  # units x d
    bias: np.ndarray


@dataclass(frozen=True, eq=False)
class Guess:
    """Guesses a row's cell from the hidden units, and gives the expected shift + slope * score over cells."""

    weights: np.ndarray  # cells x units
    bias: np.ndarray
    shifts: np.ndarray
    slopes: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    """Predicts positive where a row's score is above its threshold. Inputs are in the user's units.

    The head is blind to whatever the eraser removes, so it takes rows erased or not.
    """

    mean: np.ndarray
    weights: np.ndarray  # one for each feature, or for each hidden unit
    bias: float
    threshold: float = 0.0
    hidden: Hidden | None = None
    eraser: Eraser | None = None
    guess: Guess | None = None
    group_thresholds: tuple[tuple[Key, float], ...] = ()  # the last group that holds a row sets its threshold

    @property
    def attributes(self) -> tuple[str, ...]:
        """The protected attributes that `predict` needs."""
        return tuple(dict.fromkeys(name for key, _ in self.group_thresholds for name, _ in key))

    @property
    def needs_attributes(self) -> bool:
        return bool(self.group_thresholds)

    def values(self, attribute: str) -> list[Value]:
        """The values of an attribute that the thresholds know."""
        pairs = (pair for key, _ in self.group_thresholds for pair in key)
        return list(dict.fromkeys(value for name, value in pairs if name == attribute and value is not None))

    def unknown(self, Z: pd.DataFrame | None) -> dict[str, list[Value]]:
        """For each attribute that has some, its values in `Z` that the thresholds do not know."""
        if Z is None or set(self.attributes) - set(Z.columns):
            raise InputError(f"This model needs these attributes to predict: {', '.join(self.attributes)}.")
        known = {name: set(self.values(name)) for name in self.attributes}
        new = {name: [v for v in value_codes(Z[name])[1] if v not in known[name]] for name in known}
        return {name: values for name, values in new.items() if values}

    def allowing(self, values: Mapping[str, Iterable[Value]]) -> "Model":
        """This model, with the common threshold for those of the attributes' values that it does not know."""
        known = {name: set(self.values(name)) for name in values if name in self.attributes}
        keys = [((name, v),) for name in known for v in values[name] if v not in known[name]]
        common = tuple((key, self.threshold) for key in keys)
        return replace(self, group_thresholds=common + self.group_thresholds)

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The rows with the eraser applied, in their own units. float32 stays float32."""
        nothing = np.empty((0, len(self.mean)))
        return (self.eraser or Eraser(nothing, nothing)).apply(X, self.mean)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Each row's score. For the baseline it is the log-odds of being positive."""
        return shared_scores([self], X)[0]

    def thresholds(self, Z: pd.DataFrame | None) -> np.ndarray | float:
        """Each row's threshold. A row in none of the groups gets the common one."""
        return self.threshold_list[self.threshold_numbers(Z)] if self.needs_attributes else self.threshold

    @property
    def threshold_list(self) -> np.ndarray:
        """Each group's threshold, and last the common one."""
        return np.array([*(at for _, at in self.group_thresholds), self.threshold])

    def threshold_numbers(self, Z: pd.DataFrame | None) -> np.ndarray:
        """Each row's place in `threshold_list`. A new combination of known values gets the common one."""
        for name, new in self.unknown(Z).items():
            raise InputError(
                f"The attribute {name!r} holds {_listed(new)}, which this model never saw. It knows "
                f"{_listed(self.values(name))}. Write the values as in training. To give a new group the "
                "common threshold, train on a Categorical whose categories include it."
            )
        assert Z is not None
        number = {key: i for i, (key, _) in enumerate(self.group_thresholds)}
        result = np.full(len(Z), -1)
        for names in {tuple(name for name, _ in key) for key in number}:
            known = np.flatnonzero(Z[list(names)].notna().all(axis=1))
            if known.size:
                groups = find_groups(Z[list(names)].iloc[known], "inter")
                own = groups.cells.T @ np.array([number.get(key, -1) for key in groups.keys])
                result[known] = np.maximum(result[known], own[groups.cell])
        return result

    def predict(self, X: np.ndarray, Z: pd.DataFrame | None = None) -> np.ndarray:
        """True for the rows called positive."""
        if self.needs_attributes and Z is not None:
            same_length(features=X, attributes=Z)
        return self.scores(X) > self.thresholds(Z)

    def to_parts(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Contiguous arrays, and the rest as JSON can hold it."""
        arrays = {"mean": self.mean, "weights": self.weights}
        for prefix, part in (("hidden", self.hidden), ("eraser", self.eraser), ("guess", self.guess)):
            arrays |= {f"{prefix}.{name}": array for name, array in vars(part).items()} if part else {}
        rest = {
            "bias": float(self.bias),
            "threshold": float(self.threshold),
            "group_thresholds": [
                [[list(pair) for pair in key], float(at)] for key, at in self.group_thresholds
            ],
        }
        return {name: np.array(array, order="C") for name, array in arrays.items()}, rest

    @classmethod
    def from_parts(cls, arrays: Mapping[str, np.ndarray], rest: Mapping[str, Any]) -> "Model":
        """The model that `to_parts` took apart."""

        def part(prefix: str, kind: type) -> Any:
            names = [f"{prefix}.{field.name}" for field in fields(kind)]
            return kind(*(arrays[name] for name in names)) if names[0] in arrays else None

        return cls(
            mean=arrays["mean"],
            weights=arrays["weights"],
            bias=rest["bias"],
            threshold=rest["threshold"],
            hidden=part("hidden", Hidden),
            eraser=part("eraser", Eraser),
            guess=part("guess", Guess),
            group_thresholds=tuple((tuple(map(tuple, key)), at) for key, at in rest["group_thresholds"]),
        )


def shared_scores(models: Sequence[Model], X: np.ndarray) -> np.ndarray:
    """A row of scores for each model. They share one mean and hidden layer, which is computed once."""
    first = models[0]
    X = _checked(X, first.mean)
    scores = np.empty((len(models), len(X)))
    for at, rows in _centred_blocks(X, first.mean):
        if first.hidden is not None:
            rows = np.maximum(_times(rows, first.hidden.weights) + first.hidden.bias, 0).astype(float)
        for model, out in zip(models, scores, strict=True):
            out[at] = _times(rows, model.weights[None])[:, 0] + model.bias
            if model.guess is not None:
                chances = softmax(_times(rows, model.guess.weights) + model.guess.bias, axis=1)
                shift, slope = _times(chances, np.array([model.guess.shifts, model.guess.slopes])).T
                out[at] = shift + slope * out[at]
    return scores


def _listed(values: Sequence[Value], most: int = 8) -> str:
    return ", ".join(map(repr, values[:most])) + (f" and {len(values) - most:,} more" * (len(values) > most))


def _checked(X: np.ndarray, mean: np.ndarray) -> np.ndarray:
    X = np.asarray(X)
    if X.ndim != 2 or X.shape[1] != len(mean):
        raise InputError(f"This model takes {len(mean)} features a row, but the shape is {X.shape}.")
    return X


def _centred_blocks(X: np.ndarray, mean: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    for start in range(0, len(X), _BLOCK):
        at = slice(start, start + _BLOCK)
        if not (finite := np.isfinite(X[at])).all():
            row = start + finite.all(axis=1).argmin()
            raise InputError(f"Row {row} (counting from 0) has a feature that is missing or infinite.")
        yield at, X[at] - mean


def _times(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """rows @ matrix.T in the matrix's precision, each entry rounded alike in any batch."""
    return np.vecdot(np.ascontiguousarray(rows, matrix.dtype)[:, None, :], np.ascontiguousarray(matrix))

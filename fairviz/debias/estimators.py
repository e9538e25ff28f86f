"""The debiasing methods as scikit-learn estimators.

Labels may be any two classes. The positive one, whose recall is made equal, is `pos_label`; only
booleans, 0 and 1, or -1 and 1 need none. In a Pipeline, pass the attributes to `fit` as
`stepname__sensitive_features`; with metadata routing on, `sensitive_features` is enough.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from fairviz.debias.groups import Family, Value, find_groups, value_codes
from fairviz.debias.methods.constrained import constrained_grid
from fairviz.debias.methods.constrained_results import SLACKS, Head
from fairviz.debias.methods.inlp import Projector
from fairviz.debias.methods.inlp_results import Variant
from fairviz.debias.methods.leace import erasure
from fairviz.debias.methods.thresholds import fit_group_thresholds
from fairviz.debias.model import Eraser
from fairviz.debias.rows import (
    Rows,
    as_attributes,
    as_labels,
    need_groups,
    positive_class,
    same_length,
    same_order,
)
from fairviz.debias.training.features import array, standardise
from fairviz.debias.training.logistic import fit_baseline, warn_unconverged
from fairviz.errors import InputError

_FLOATS = [np.float64, np.float32]
_RARE = 0.05  # the share of scored rows that may hold values never seen
_MAX_CLASSES = 100  # a target of whole numbers with more values is a quantity


class _Debiaser(BaseEstimator):
    __metadata_request__fit = {"sensitive_features": True}  # noqa: RUF012

    def _training(self, X: ArrayLike, y: Any, sensitive_features: Any) -> tuple[np.ndarray, pd.DataFrame]:
        same_order(X=X, y=y, sensitive_features=sensitive_features)
        features, Z = validate_data(self, X, dtype=_FLOATS), as_attributes(sensitive_features)
        same_length(X=features, sensitive_features=Z)
        need_groups(Z)
        return features, Z

    def _features(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=_FLOATS, reset=False)


class _Eraser(OneToOneFeatureMixin, TransformerMixin, _Debiaser):
    mean_: np.ndarray
    eraser_: Eraser

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows with the groups erased, in their own units. No attributes are needed."""
        features = self._features(X)
        return self.eraser_.apply(features, self.mean_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class _Classifier(ClassifierMixin, _Debiaser):
    pos_label: Any

    def _rows(self, X: ArrayLike, y: ArrayLike, sensitive_features: Any) -> Rows:
        features, Z = self._training(X, y, sensitive_features)
        self.classes_, self.pos_label_, positives = _two_classes(y, self.pos_label)
        return Rows(features, positives, Z)

    def _classes(self, positive: np.ndarray) -> np.ndarray:
        return self.classes_[(positive == (self.pos_label_ == self.classes_[1])).astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class INLP(_Eraser):
    """Remove, step by step, the directions along which linear probes find the groups.

    Without `n_steps` it takes up to ten, and stops once no probe finds a group beyond chance. It also stops
    before a fifth of what the features tell about `y` is lost or, without `y`, over half of the dimensions.

    After `fit`, `directions_` holds orthonormal rows in the order removed, `ranks_` the rank from step 0
    on, and `stopped_` the reason for stopping, or None if it was that `n_steps` were taken.
    """

    def __init__(
        self,
        n_steps: int | None = None,
        groups: Family = "gerry",
        variant: Variant = "principal",
        C: float = 1.0,
        positives_only: bool = False,
        pos_label: Any = None,
    ) -> None:
        self.n_steps = n_steps
        self.groups = groups
        self.variant = variant
        self.C = C
        self.positives_only = positives_only
        self.pos_label = pos_label

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, sensitive_features: Any = None) -> Self:
        features, Z = self._training(X, y, sensitive_features)
        positives = Rows(features, _two_classes(y, self.pos_label)[2], Z).y if self.positives_only else None
        groups, task = find_groups(Z, self.groups), _task(features, y)
        run = Projector(features, groups, self.n_steps, self.variant, self.C, positives, task)
        self.ranks_ = [run.space.rank for _ in run.steps()]
        self.mean_, self.eraser_, self.directions_ = run.features.mean, run.eraser, run.eraser.read
        self.stopped_ = run.stopped
        if run.ruined:
            warnings.warn(f"{run.ruined} Lower n_steps, or leave it out.", stacklevel=2)
        elif self.n_steps is None and not run.step:
            warnings.warn(f"INLP removed nothing. {run.stopped} Give n_steps to go on.", stacklevel=2)
        return self


class LEACE(_Eraser):
    """Give every group the same mean, by the linear map that moves the rows least. `y` is ignored."""

    def __init__(self, groups: Family = "gerry") -> None:
        self.groups = groups

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, sensitive_features: Any = None) -> Self:
        values, Z = self._training(X, None, sensitive_features)
        groups, features = find_groups(Z, self.groups), standardise(values)
        self.mean_, self.eraser_ = features.mean, Eraser(*map(array, erasure(features, groups)))
        return self


class ConstrainedClassifier(_Classifier):
    """Keep gamma x |group TPR - overall TPR| within `slack` on the training rows, if that can be done.

    After `fit`, `met_` says whether it could, `slack_reached_` how near it came, and `model_` is the
    deployable model. Predictions need no attributes.
    """

    def __init__(
        self,
        slack: float = 0.1,
        groups: Family = "gerry",
        head: Head = "linear",
        use_gamma: bool = True,
        pos_label: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.slack = slack
        self.groups = groups
        self.head = head
        self.use_gamma = use_gamma
        self.pos_label = pos_label
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sensitive_features: Any = None) -> Self:
        rows, seed = self._rows(X, y, sensitive_features), self.random_state
        seed = int(seed) if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        slacks = list(dict.fromkeys([*SLACKS, self.slack]))  # the others' iterates are candidates too
        grid = constrained_grid(rows, rows, slacks, self.groups, self.head, self.use_gamma, seed)
        result = grid.results[slacks.index(self.slack)]
        self.model_, self.met_, self.slack_reached_ = result.model, result.met, result.train_reached
        if not self.met_:
            warn_unconverged(
                f"The slack of {self.slack:g} was not met: the model reaches {self.slack_reached_:.3g} on the "
                "training rows. Raise the slack, or pool groups that have few positives."
            )
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Above 0 for `classes_[1]`."""
        features = self._features(X)
        return self.model_.scores(features) * (1 if self.pos_label_ == self.classes_[1] else -1)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The sigmoid of the score. The constraints bend it, so it is not calibrated."""
        return expit(self.decision_function(X)[:, None] * [-1, 1])

    def predict(self, X: ArrayLike) -> np.ndarray:
        features = self._features(X)
        return self._classes(self.model_.predict(features))


class GroupThresholds(_Classifier):
    """Logistic regression with a fixed threshold for each intersection. It needs attributes to predict.

    Every group is brought to `target_tpr`, or by default to the TPR with the best training F1.
    """

    __metadata_request__predict = {"sensitive_features": True}  # noqa: RUF012
    __metadata_request__score = {"sensitive_features": True}  # noqa: RUF012

    def __init__(self, target_tpr: float | None = None, pos_label: Any = None) -> None:
        self.target_tpr = target_tpr
        self.pos_label = pos_label

    def fit(self, X: ArrayLike, y: ArrayLike, sensitive_features: Any = None) -> Self:
        rows = self._rows(X, y, sensitive_features)
        self.model_ = fit_group_thresholds(fit_baseline(rows), rows, self.target_tpr)
        return self

    def predict(self, X: ArrayLike, sensitive_features: Any = None) -> np.ndarray:
        features = self._features(X)
        with _fatal_when_scoring():
            return self._classes(self.model_.predict(features, _attributes(X, sensitive_features)))

    def score(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None, sensitive_features: Any = None
    ) -> float:
        """Accuracy. A held-out fold may hold a rare value, so a few such rows get the common threshold."""
        features, model = self._features(X), self.model_
        with _fatal_when_scoring():
            same_order(X=X, y=y, sample_weight=sample_weight, sensitive_features=sensitive_features)
            Z = _attributes(X, sensitive_features)
            if (new := model.unknown(Z)) and _share_holding(Z, new) <= _RARE:
                warnings.warn(
                    f"Scored with the common threshold, as training never saw them: {new}.", stacklevel=2
                )
                model = model.allowing(new)
            predicted = self._classes(model.predict(features, Z))
        return float(accuracy_score(y, predicted, sample_weight=sample_weight))


def _attributes(X: ArrayLike, sensitive_features: Any) -> pd.DataFrame:
    """The attributes of rows to predict."""
    if sensitive_features is None:
        raise InputError(
            "GroupThresholds needs sensitive_features to predict and to score. In a search, cross-validation "
            "or Pipeline, first call sklearn.set_config(enable_metadata_routing=True), and leave scoring "
            "unset: scikit-learn's named scorers pass no attributes."
        )
    same_order(X=X, sensitive_features=sensitive_features)
    return as_attributes(sensitive_features)


def _share_holding(Z: pd.DataFrame, values: dict[str, list[Value]]) -> float:
    """The share of the rows that hold any of these values of their attributes."""
    held = np.zeros(len(Z), bool)
    for name, wanted in values.items():
        codes, present = value_codes(Z[name])
        held |= np.isin(codes, pd.Index(present, dtype=object).get_indexer(pd.Index(wanted, dtype=object)))
    return float(held.mean())


@contextmanager
def _fatal_when_scoring() -> Iterator[None]:
    """Make a refusal stop a search.

    scikit-learn turns a failure to score into NaN and a warning, and goes on to pick a "best" setting.
    The filter raises that warning when it quotes a refusal of ours.
    """
    try:
        yield
    except InputError:
        warnings.filterwarnings("error", r"(?s)Scoring failed.*fairviz\.errors\.InputError", UserWarning)
        raise


def _task(features: np.ndarray, y: ArrayLike | None) -> np.ndarray | None:
    """Any target that a later step of a Pipeline may have: floats for quantities, and otherwise classes."""
    if y is None:
        return None
    target = check_array(y, ensure_2d=False, dtype=None, input_name="y")
    same_length(X=features, y=target)
    if target.ndim == 2 and target.dtype.kind not in "biuf":
        return np.unique(target.astype(str), axis=0, return_inverse=True)[1]
    many = target.dtype.kind in "iu" and len(np.unique(target)) > _MAX_CLASSES
    return target.astype(float) if many or target.ndim == 2 else target


def _two_classes(y: ArrayLike | None, pos_label: Any) -> tuple[np.ndarray, Any, np.ndarray]:
    """The sorted classes, the positive one, and which rows have it."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    labels = as_labels(column_or_1d(y, warn=True), "y")
    check_classification_targets(labels)
    classes = np.unique(labels)
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}. Two are needed.")
    if len(classes) > 2:
        raise InputError(
            f"Only binary classification is supported. y has {len(classes)} classes: pass y == one of them."
        )
    positive = classes[classes.tolist().index(positive_class(set(classes.tolist()), pos_label))]
    return classes, positive, labels == positive

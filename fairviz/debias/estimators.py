"""The debiasing methods as scikit-learn estimators.

In a Pipeline, pass the attributes to `fit` as `stepname__sensitive_features`. With metadata routing on,
`sensitive_features` is enough.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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

from fairviz.debias.docstrings import documented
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

    @documented
    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the rows with the groups erased, in their own units. No attributes are needed.

        Parameters
        ----------
        {X}
        """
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


@documented
@dataclass(repr=False, eq=False)
class INLP(_Eraser):
    """Iterative nullspace projection: remove the directions in which linear classifiers find the groups.

    Each step trains a logistic regression, called a probe, to recognise each group, and projects the rows
    away from the probes' weights. A non-linear model may still recognise the groups afterwards.

    Parameters
    ----------
    n_steps : int, optional
        How many projections to make. By default it makes up to ten, and stops once no probe finds a group
        beyond chance. It also stops before a fifth of what the features tell about `y` is lost or, if there
        is no `y` that they predict, before more than half of the dimensions are.
    {groups}
    variant : {"principal", "naive"}, default="principal"
        Whether a step removes only the probes' main direction, or all of their directions.
    C : float, default=1.0
        The probes' inverse regularisation strength, as in scikit-learn's LogisticRegression.
    positives_only : bool, default=False
        Train the probes only on the rows of the positive class.
    {pos_label}

    Attributes
    ----------
    directions_ : ndarray of shape (n_removed, n_features)
        The orthonormal directions that were removed, in that order.
    ranks_ : list of int
        The number of dimensions left at the start and after each step.
    stopped_ : str or None
        Why it stopped, or None if it simply made `n_steps` projections.
    {mean_, n_features_in_}

    Examples
    --------
    >>> import numpy as np, fairviz
    >>> X = np.random.default_rng(0).normal(size=(400, 4))
    >>> eraser = fairviz.INLP(n_steps=1).fit(X, sensitive_features={"older": X[:, 0] > 0})
    >>> eraser.ranks_, eraser.transform(X).shape
    ([4, 3], (400, 4))
    """

    n_steps: int | None = None
    groups: Family = "gerry"
    variant: Variant = "principal"
    C: float = 1.0
    positives_only: bool = False
    pos_label: Any = None

    @documented
    def fit(self, X: ArrayLike, y: ArrayLike | None = None, sensitive_features: Any = None) -> Self:
        """Find the directions to remove.

        Parameters
        ----------
        {X, sensitive_features}
        y : array-like of shape (n_rows,), optional
            The target of your task, so that the harm to it can be judged. `positives_only` needs two classes.
        """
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


@documented
@dataclass(repr=False, eq=False)
class LEACE(_Eraser):
    """Least-squares concept erasure: give every group the same mean, by a linear map that moves rows little.

    Parameters
    ----------
    {groups}

    Attributes
    ----------
    {mean_, n_features_in_}

    Examples
    --------
    >>> import numpy as np, fairviz
    >>> X = np.random.default_rng(0).normal(size=(400, 4))
    >>> older = X[:, 0] > 0
    >>> erased = fairviz.LEACE().fit_transform(X, sensitive_features={"older": older})
    >>> np.allclose(erased[older].mean(axis=0), erased[~older].mean(axis=0), atol=1e-5)
    True
    """

    groups: Family = "gerry"

    @documented
    def fit(self, X: ArrayLike, y: ArrayLike | None = None, sensitive_features: Any = None) -> Self:
        """Find the map that erases the groups.

        Parameters
        ----------
        {X, sensitive_features}
        y : None
            Not used.
        """
        values, Z = self._training(X, None, sensitive_features)
        groups, features = find_groups(Z, self.groups), standardise(values)
        self.mean_, self.eraser_ = features.mean, Eraser(*map(array, erasure(features, groups)))
        return self


@documented
@dataclass(repr=False, eq=False)
class ConstrainedClassifier(_Classifier):
    """A classifier trained to keep every group's true positive rate (TPR) close to the overall one.

    On the training rows it aims for gamma * |group TPR - overall TPR| <= `slack`, where gamma is the group's
    size divided by its number of positives. It needs no attributes to predict.

    Parameters
    ----------
    slack : float, default=0.1
        The limit. At 0.1, a group that is half positive may be 5 percentage points from the overall TPR.
    {groups}
    head : {"linear", "mlp"}, default="linear"
        A linear classifier, or a network with one hidden layer of 300 units.
    use_gamma : bool, default=True
        If False, gamma is 1, so every group may have a gap of `slack` itself.
    {pos_label}
    random_state : int, RandomState or None, default=0
        Seeds the training of the network.

    Attributes
    ----------
    met_ : bool
        Whether the slack is met on the training rows. If it is not, `fit` gives a ConvergenceWarning.
    slack_reached_ : float
        The smallest slack that the model meets on the training rows.
    {model_, classes_, n_features_in_}

    Examples
    --------
    >>> import numpy as np, fairviz
    >>> X = np.random.default_rng(0).normal(size=(400, 4))
    >>> y, Z = X[:, 0] + X[:, 1] > 0, {"older": X[:, 1] > 0}
    >>> model = fairviz.ConstrainedClassifier(slack=0.1).fit(X, y, sensitive_features=Z)
    >>> model.met_, model.predict([[2, 2, 0, 0]]).tolist()
    (True, [True])
    """

    slack: float = 0.1
    groups: Family = "gerry"
    head: Head = "linear"
    use_gamma: bool = True
    pos_label: Any = None
    random_state: Any = 0

    @documented
    def fit(self, X: ArrayLike, y: ArrayLike, sensitive_features: Any = None) -> Self:
        """Train under the constraints.

        Parameters
        ----------
        {X, y, sensitive_features}
        """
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

    @documented
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each row's score, which is above 0 where `classes_[1]` is predicted.

        Parameters
        ----------
        {X}
        """
        features = self._features(X)
        return self.model_.scores(features) * (1 if self.pos_label_ == self.classes_[1] else -1)

    @documented
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the sigmoid of the score for each of `classes_`. The constraints leave it uncalibrated.

        Parameters
        ----------
        {X}
        """
        return expit(self.decision_function(X)[:, None] * [-1, 1])

    @documented
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each row's predicted class.

        Parameters
        ----------
        {X}
        """
        features = self._features(X)
        return self._classes(self.model_.predict(features))


@documented
@dataclass(repr=False, eq=False)
class GroupThresholds(_Classifier):
    """Logistic regression with a threshold for each combination of attributes, to equalise their TPR.

    It needs the attributes to predict. To use it in a search, turn on scikit-learn's metadata routing and
    leave `scoring` unset.

    Parameters
    ----------
    target_tpr : float, optional
        The true positive rate to bring each group near. By default, the one with the best training F1.
    {pos_label}

    Attributes
    ----------
    {model_, classes_, n_features_in_}

    Examples
    --------
    >>> import numpy as np, fairviz
    >>> X = np.random.default_rng(0).normal(size=(400, 4))
    >>> y, Z = X[:, 0] + X[:, 1] > 0, {"older": X[:, 1] > 0}
    >>> model = fairviz.GroupThresholds(target_tpr=0.8).fit(X, y, sensitive_features=Z)
    >>> print(model.predict(X, sensitive_features=Z)[y].mean().round(1))
    0.8
    """

    __metadata_request__predict = {"sensitive_features": True}  # noqa: RUF012
    __metadata_request__score = {"sensitive_features": True}  # noqa: RUF012

    target_tpr: float | None = None
    pos_label: Any = None

    @documented
    def fit(self, X: ArrayLike, y: ArrayLike, sensitive_features: Any = None) -> Self:
        """Train the regression and choose the thresholds.

        Parameters
        ----------
        {X, y, sensitive_features}
        """
        rows = self._rows(X, y, sensitive_features)
        self.model_ = fit_group_thresholds(fit_baseline(rows), rows, self.target_tpr)
        return self

    @documented
    def predict(self, X: ArrayLike, sensitive_features: Any = None) -> np.ndarray:
        """Return each row's predicted class. An attribute value that training never saw is refused.

        Parameters
        ----------
        {X, sensitive_features}
        """
        features = self._features(X)
        with _fatal_when_scoring():
            return self._classes(self.model_.predict(features, _attributes(X, sensitive_features)))

    @documented
    def score(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None, sensitive_features: Any = None
    ) -> float:
        """Return the accuracy. Up to 5% of the rows may hold unseen values, and get the common threshold.

        Parameters
        ----------
        {X, y, sensitive_features}
        sample_weight : array-like of shape (n_rows,), optional
            How much each row counts.
        """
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
    """Make an InputError stop a search.

    scikit-learn catches any exception in scoring, warns, scores NaN, and goes on to pick a "best" setting.
    An estimator can only prevent that by making the warning an error. The filter matches no other warning.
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

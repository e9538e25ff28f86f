"""The parameters and attributes that the public clustering names share, for `help()`."""

import inspect
from typing import TypeVar

from fairviz.docstrings import filled_from

T = TypeVar("T", bound=type)

documented = filled_from("""
X : array-like of shape (n_points, n_features)
    The points' coordinates or, with metric="precomputed", their travel costs to each candidate.
y : None
    Not used. Pipelines may pass it, but a direct call may not, so that weights are never mistaken for it.
sample_weight : array-like of shape (n_points,), optional
    How many people each point stands for. By default each stands for one.
candidates : array-like of shape (n_candidates, n_features), optional
    The places where a center could open. By default they are the points. Leave it out for travel costs.
fixed : array-like, optional
    The candidates that must stay open, by row number or by label.
centers : array-like of shape (n_centers, n_features)
    The plan to audit: coordinates anywhere or, for travel costs, a list of column numbers or labels.
problem : Problem
    The points and the candidates.
n_clusters : int, default=5
    The number of centers, k, including fixed ones. Any k-th of the total weight is entitled to a center.
metric : {"euclidean", "manhattan", "haversine", "precomputed"}, default="euclidean"
    "haversine" takes latitude and longitude in degrees, in that order unless the columns' names say
    otherwise, and measures in km. "precomputed" takes travel costs, with infinity where there is no route.
fill : bool, default=True
    If the method opens fewer than k centers, add the rest where they lower the cost most.
target_rho : float, optional
    The rho to aim for, at least 1. The plan can miss it, so check its rho.
time_limit : float, default=60.0
    After about this many seconds, stop searching and keep the best plan found.
sample_size : int, optional
    Choose the centers on this many points drawn by weight, and audit them on a fresh draw of that size.
    `plan_.sample` then says how far `rho_` can be trusted. By default every point is used.
random_state : int, RandomState or None, default=0
    Seeds every random choice. The same integer gives the same plan.
sample, seed : int, optional
    Work on `sample` points drawn by weight, and not on all. `seed` seeds every random choice.
delta : float, default=0.05
    The accepted chance that a sampled audit's guarantee fails.
progress : callable, optional
    Called with the share done and a few words. It may raise to stop the work.
""")

_CLUSTERER = """

Parameters
----------
{{{parameters}}}

Attributes
----------
cluster_centers_ : ndarray of shape (n_centers, n_features)
    The centers' coordinates or, for travel costs, their column numbers.
center_indices_ : ndarray of shape (n_centers,)
    The centers as rows of the candidates. Fixed centers come first.
labels_ : ndarray of shape (n_points,)
    The position of each point's nearest center, or -1 if it has no route to any.
rho_ : float
    The plan's unfairness: an entitled group could all be this many times nearer to one other candidate.
    At 1, no such group would gain, and the plan is proportional.
cost_ : float
    The weighted sum of the distances from the points to their centers.
plan_ : Plan
    The whole result, with its audit and history.
n_features_in_, feature_names_in_ : int, ndarray
    The number of columns of `X`, and their names if they had any.
{attributes}
Examples
--------
>>> import fairviz
>>> homes = [[0, 0], [0, 1], [1, 0], [9, 9], [9, 8], [8, 9]]
>>> model = fairviz.{name}(n_clusters=2).fit(homes)
>>> model.rho_, len(model.cluster_centers_)
(1.0, 2)
"""


def documented_clusterer(cls: T) -> T:
    """Complete a clusterer's docstring with its parameters, its attributes and an example."""
    properties = {name: each for name, each in vars(cls).items() if isinstance(each, property)}
    cls.__doc__ = inspect.cleandoc(cls.__doc__ or "") + _CLUSTERER.format(
        name=cls.__name__,
        parameters=", ".join(inspect.signature(cls).parameters),
        attributes="".join(f"{name}\n    {each.__doc__}\n" for name, each in properties.items()),
    )
    return documented(cls)

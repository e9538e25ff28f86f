"""Audit a classifier over intersecting groups, and reduce the gaps. Nothing here reads files or draws.

`audit` measures predictions, `methods` fit fairer models with the solvers in `training`, `compare` ranks
them, and `estimators` wraps them for scikit-learn. Names load on first use, so audits, models and result
types need neither torch nor scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Proportionally fair clustering on arrays: audit any plan, or make one. Nothing here reads files or draws.

Build a `Problem` once, then `solve` it, or `evaluate` a plan made elsewhere. `methods` choose centers,
`audit` measures them, `search` makes both fast, and `estimators` wraps them for scikit-learn. The terms are
defined in `rules`. Names load on first use, so a small problem needs only NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

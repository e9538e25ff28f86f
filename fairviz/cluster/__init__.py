"""Proportionally fair clustering: audit any plan, or make one.

Build a `Problem` once, then `solve` it or `evaluate` a plan made elsewhere. The estimators wrap those
two calls for scikit-learn. Names load on first use, so a small problem needs only NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Audit a classifier over intersecting groups, and reduce the gaps that the audit finds.

Names load on first use. Audits, models and result types need neither torch nor scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

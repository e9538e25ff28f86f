"""What INLP reports after each step."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from fairviz.debias.audit.leakage import Leak
from fairviz.debias.audit.predictions import Audit
from fairviz.debias.model import Model

Variant = Literal["principal", "naive"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)


@dataclass(frozen=True, eq=False)
class InlpStep:
    """The state after `step` projections. Step 0 is the baseline."""

    step: int
    rank: int  # dimensions left
    removed: np.ndarray  # the orthonormal directions that this step removed, as rows
    single_leak: Leak | None  # the worst group naming one attribute; None if none has 30 dev members
    intersection_leak: Leak | None
    model: Model  # its eraser holds every direction removed so far
    predictions: np.ndarray  # on dev
    audit: Audit  # on dev, over GERRY
    stopped: str | None  # why no step can follow this one
    ruined: str | None  # what the steps so far have cost the task, if that is too much

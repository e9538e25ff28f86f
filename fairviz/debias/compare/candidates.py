"""Every candidate model of a comparison, with its figures on dev."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fairviz.debias.audit.metrics import Metrics
from fairviz.debias.groups import Family
from fairviz.debias.model import Model

Method = Literal[
    "baseline",
    "threshold_only",
    "inlp",
    "inlp_naive",
    "inlp_positives",
    "leace",
    "constrained",
    "constrained_mlp",
    "penalty",
    "guessed_groups",
    "thresholds",
]
METHODS: dict[Method, str] = {
    "baseline": "Baseline",
    "threshold_only": "Threshold only",
    "inlp": "INLP",
    "inlp_naive": "INLP, naive",
    "inlp_positives": "INLP, positives only",
    "leace": "LEACE",
    "constrained": "Constrained",
    "constrained_mlp": "Constrained, MLP",
    "penalty": "Gap penalty",
    "guessed_groups": "Guessed groups",
    "thresholds": "Group thresholds",
}
BUDGETS = (0.05, 0.1)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One model. `groups` is what it was trained on; its figures are always over GERRY."""

    method: Method
    groups: Family | None
    setting: str
    model: Model
    dev: Metrics
    levelling_down: bool  # against the baseline, on dev

    @property
    def near_constant(self) -> bool:
        return self.dev.near_constant

    @property
    def needs_attributes(self) -> bool:
        return self.model.needs_attributes


@dataclass(frozen=True, eq=False)
class Comparison:
    """The candidates, by method and family. Nothing here has seen the test rows."""

    baseline: Candidate
    candidates: tuple[Candidate, ...]
    chance_average: float  # the baseline's, on dev

    def of(self, method: Method, groups: Family | None = None) -> list[Candidate]:
        """One method's candidates, for one family or for all."""
        return [each for each in self.candidates if each.method == method and groups in (None, each.groups)]

    def curve(self, method: Method, groups: Family = "gerry") -> list[Candidate]:
        """An INLP method step by step, from the baseline as step 0."""
        return [self.baseline, *self.of(method, groups)]

    @property
    def without_attributes(self) -> list[Candidate]:
        """The baseline and the candidates that need no attributes to predict."""
        return [each for each in (self.baseline, *self.candidates) if not each.needs_attributes]

    def frontier(self) -> list[Candidate]:
        return pareto(self.without_attributes)

    def best(self, budget: float, among: Sequence[Candidate]) -> Candidate | None:
        """The lowest average violation that gives up at most `budget` of the baseline's F1, all on dev."""
        floor = (1 - budget) * self.baseline.dev.f1
        within = [each for each in among if each.dev.f1 >= floor and not each.near_constant]
        return min(within, key=lambda each: (each.dev.avg_violation, -each.dev.f1), default=None)

    def recommended(self, budget: float) -> Candidate:
        """The best model that needs no attributes to predict; the baseline if none is fairer."""
        return self.best(budget, self.without_attributes) or self.baseline


def pareto(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that no other beats on both F1 and average violation, the most accurate first."""
    return [candidates[i] for i in undominated([each.dev for each in candidates])]


def undominated(figures: Sequence[Metrics]) -> list[int]:
    """The positions of the Pareto frontier. Of equals, the first is kept."""
    kept, least = [], np.inf
    for i in sorted(range(len(figures)), key=lambda i: (-figures[i].f1, figures[i].avg_violation)):
        if figures[i].avg_violation < least:
            kept.append(i)
            least = figures[i].avg_violation
    return kept

"""Choose on dev for a budget, and report the chosen models on test.

Intervals come from a bootstrap of the test people, paired where two models are compared. Resampling
adds noise and so inflates every violation; each interval is moved back by that bias.
"""

from dataclasses import dataclass

import numpy as np

from fairviz.debias.audit.chance import LEVEL, blocks, distinct_rows
from fairviz.debias.audit.change import levels_down
from fairviz.debias.audit.metrics import figure_columns, measure, ratio
from fairviz.debias.audit.predictions import Audit, audit_groups
from fairviz.debias.compare.candidates import Candidate, Comparison, Method
from fairviz.debias.groups import Family, Groups
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

RESAMPLES = 1_000


@dataclass(frozen=True)
class Interval:
    """A figure and its 95% interval. NaN where it is undefined."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Choice:
    """A model chosen on dev, as it does on test."""

    candidate: Candidate
    predictions: np.ndarray
    audit: Audit
    f1: Interval
    tpr: Interval
    fpr: Interval
    avg_violation: Interval
    max_violation: Interval
    cut: Interval  # the share of the baseline's average violation that is gone
    margin: Interval  # average violation of threshold-only at equal test F1, minus this model's
    levelling_down: bool


@dataclass(frozen=True, eq=False)
class Selection:
    """The best candidate of each method and family within one budget."""

    budget: float
    baseline: Choice
    choices: tuple[Choice, ...]
    recommended: Choice  # needs no attributes; one of `choices`, or `baseline` if none is fairer on dev
    over_budget: tuple[tuple[Method, Family | None], ...]  # these had no candidate within the budget


def choose(
    comparison: Comparison, test: Rows, budget: float = 0.05, seed: int = 0, progress: Progress = silent
) -> Selection:
    """`budget` is the share of the baseline's dev F1 that may be given up."""
    if not 0 <= budget <= 1:
        raise InputError(f"The budget is a share of F1 from 0 to 1, such as 0.05, not {budget!r}.")
    need_both_classes(test.y, "test")
    kinds = dict.fromkeys((each.method, each.groups) for each in comparison.candidates)
    best = {kind: comparison.best(budget, comparison.of(*kind)) for kind in kinds}
    reporter = _Reporter(comparison, test, seed)
    reports = {}
    for done, each in enumerate([comparison.baseline, *filter(None, best.values())]):
        progress(done / (len(best) + 1), "Measuring the chosen models on test")
        reports[each] = reporter.report(each)
    return Selection(
        budget=budget,
        baseline=reports[comparison.baseline],
        choices=tuple(reports[each] for each in best.values() if each),
        recommended=reports[comparison.recommended(budget)],
        over_budget=tuple(kind for kind, each in best.items() if each is None),
    )


class _Reporter:
    def __init__(self, comparison: Comparison, test: Rows, seed: int) -> None:
        self._test, self._seed, self._groups = test, seed, test.groups
        scores = comparison.baseline.model.scores(test.X)
        self._before = scores > comparison.baseline.model.threshold
        moved = [self._before, *(scores > each.model.threshold for each in comparison.of("threshold_only"))]
        self._moved = [(measure(test.y, predicted, self._groups), predicted) for predicted in moved]

    def report(self, candidate: Candidate) -> Choice:
        y, groups = self._test.y, self._groups
        predicted = candidate.model.predict(self._test.X, self._test.Z)
        result = audit_groups(y, predicted, groups)
        own, before, moved = bootstrap(
            y, [predicted, self._before, self._matched(result.f1)], groups, self._seed
        )
        return Choice(
            candidate=candidate,
            predictions=predicted,
            audit=result,
            **{
                name: _interval(own[name], 0)
                for name in ("f1", "tpr", "fpr", "avg_violation", "max_violation")
            },
            cut=_interval(1 - ratio(own["avg_violation"], before["avg_violation"]), -np.inf),
            margin=_interval(moved["avg_violation"] - own["avg_violation"], -1),
            levelling_down=levels_down(y, self._before, predicted, groups),
        )

    def _matched(self, f1: float) -> np.ndarray:
        """Threshold-only at its fairest without falling below this F1, or else at its most accurate."""
        floor = min(f1, max(figures.f1 for figures, _ in self._moved))
        return min(
            (each for each in self._moved if each[0].f1 >= floor), key=lambda each: each[0].avg_violation
        )[1]


def bootstrap(
    y: np.ndarray, predictions: list[np.ndarray], groups: Groups, seed: int
) -> list[dict[str, np.ndarray]]:
    """Each model's figures on the rows as they are (first), and then on the same resamples of them.

    Whole people are resampled. Those who agree in every cell, label and prediction are interchangeable, so
    only their counts are drawn.
    """
    tallies = [groups.per_person(np.ones(len(y), int), 2 * y + predicted, 4) for predicted in predictions]
    together = np.column_stack([y, *predictions]) @ 2 ** np.arange(1 + len(predictions))
    examples, sizes = distinct_rows(groups.per_person(np.ones(len(y)), together, 2 << len(predictions)))
    to_tally, cells = [each[examples].T for each in tallies], groups.known.cells

    def figures(counts: np.ndarray) -> list[dict[str, np.ndarray]]:
        return [figure_columns((each @ counts.T).reshape(-1, 2, 2, len(counts)), cells) for each in to_tally]

    rng, people = np.random.default_rng(seed), sizes.sum()
    drawn = [
        figures(rng.multinomial(people, sizes / people, draws))
        for draws in blocks(RESAMPLES, max(to_tally[0].shape))
    ]
    return [
        {name: np.concatenate([block[name] for block in model]) for name in model[0]}
        for model in zip(figures(sizes[None]), *drawn, strict=True)
    ]


def _interval(values: np.ndarray, least: float) -> Interval:
    value, resampled = float(values[0]), values[1:][np.isfinite(values[1:])]
    if np.isnan(value) or not resampled.size:
        return Interval(value, np.nan, np.nan)
    low, middle, high = np.quantile(resampled, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2])
    return Interval(value, max(value - float(middle - low), least), min(value + float(high - middle), 1.0))

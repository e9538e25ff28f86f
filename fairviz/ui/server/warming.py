"""Compute what the examples and lessons open on, before a class arrives."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from fairviz import data
from fairviz.progress import Progress
from fairviz.studies.debiasing import auditing, comparing, erasing, training
from fairviz.studies.debiasing.settings import CompareSettings, ConstraintSettings, InlpSettings
from fairviz.studies.siting.comparing import sweep as sweep_over_k
from fairviz.studies.siting.planning import make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.villages import two_villages
from fairviz.ui.jobs.pool import POOL, Owner

Work = tuple[Callable[..., Any], tuple[Any, ...]]


def _work() -> Iterator[Work]:
    for rows in map(data.labelled_example, data.LABELLED_EXAMPLES):
        yield auditing.scores, (rows, False)
        yield training.constraints, (rows, ConstraintSettings())
        yield comparing.sweep, (rows, CompareSettings().seed)
        for settings in (InlpSettings(), InlpSettings(groups="indep"), InlpSettings(variant="naive")):
            yield erasing.inlp, (rows, settings)
    for places in map(data.places_example, data.PLACES_EXAMPLES):
        for method in ("proportional", "greedy", "kmeans"):
            yield make_plan, (places, Siting(places.suggested_k or Siting.k, method))
    yield sweep_over_k, (data.places_example(), Siting(k=1))
    for k in range(2, 11):
        yield make_plan, (data.places_example(), Siting(k, "kmeans"))
    yield make_plan, (two_villages(), Siting(two_villages().suggested_k or Siting.k, "exact"))


def warm(progress: Progress) -> None:
    import_module("fairviz.ui.lessons")
    work = list(_work())
    for done, (function, arguments) in enumerate(work):
        job = POOL.submit(function, arguments, Owner("host", "warming", ""))
        while not job.done.wait(0.5):
            progress((done + job.share) / len(work), job.doing)
        if job.error:
            raise job.error

"""Run every method on every family of groups, as independent tasks."""

from joblib import cpu_count

from fairviz.debias.audit.metrics import measure
from fairviz.debias.audit.predictions import audit_groups
from fairviz.debias.compare.candidates import METHODS, Candidate, Comparison, Method
from fairviz.debias.compare.trials import TrialInputs, trial
from fairviz.debias.groups import FAMILIES, Family
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.training.logistic import fit_baseline
from fairviz.debias.training.network import fit_network
from fairviz.debias.training.torch_state import one_thread
from fairviz.parallel import sweep
from fairviz.progress import Progress, Tracker, part, silent

_SHARED_WORK = 0.1  # of the whole, before the tasks start
_LOCAL_TASKS = 4  # at once, since each holds a scaled copy of the rows


def compare_methods(
    train: Rows, dev: Rows, seed: int = 0, progress: Progress = silent, inlp_steps: int = 30
) -> Comparison:
    """Fit every candidate on train and measure it on dev.

    INLP stops after `inlp_steps`, or once it has lost a quarter of the F1. `progress` is called from
    several threads.
    """
    need_both_classes(dev.y, "dev")
    train.groups.with_any(train.y)
    groups, model = dev.groups, fit_baseline(train)
    predicted = model.predict(dev.X)
    chance_average = audit_groups(dev.y, predicted, groups).chance_average
    baseline = Candidate("baseline", None, "no debiasing", model, measure(dev.y, predicted, groups), False)
    inputs = TrialInputs(
        train, dev, model, fit_network(train, seed, part(progress, 0, _SHARED_WORK)), inlp_steps
    )

    tasks = [(method, family) for method in METHODS for family in _families(method)]
    tracker = Tracker(part(progress, _SHARED_WORK, 1), [0.0] * len(tasks))
    candidates: list[Candidate] = []
    arguments = [(inputs, *each, tracker, task) for task, each in enumerate(tasks)]
    for task, found in enumerate(sweep(_run, arguments, local_jobs=min(cpu_count(), _LOCAL_TASKS))):
        tracker.report(task, 1.0, f"Finished {METHODS[tasks[task][0]]}")
        candidates += found
    return Comparison(baseline, tuple(candidates), chance_average)


def _families(method: Method) -> tuple[Family, ...]:
    """Group thresholds need groups that do not overlap, and one threshold needs none."""
    special: dict[Method, tuple[Family, ...]] = {
        "baseline": (),
        "threshold_only": ("gerry",),
        "thresholds": ("inter",),
    }
    return special.get(method, FAMILIES)


def _run(inputs: TrialInputs, method: Method, family: Family, tracker: Tracker, task: int) -> list[Candidate]:
    doing = f"Trying {METHODS[method]} on {family.upper()}"
    tracker.report(task, 0.0, doing)
    with one_thread():  # tasks fill the cores, and sums then round alike wherever a task runs
        found = trial(inputs, method, family, lambda share, _: tracker.report(task, share, doing))
    tracker.report(task, 1.0, doing)
    return found

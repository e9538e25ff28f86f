"""Every method against every other: swept on dev, chosen for a budget, and only then shown on test."""

from dataclasses import dataclass

from fairviz import debias
from fairviz.data import Labelled
from fairviz.debias import METHODS, Candidate, Choice, Comparison, Family, Method, Selection
from fairviz.errors import InputError
from fairviz.progress import Progress, silent
from fairviz.studies.debiasing import verdicts
from fairviz.studies.debiasing.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Sweep:
    digest: str
    seed: int
    comparison: Comparison

    @property
    def models(self) -> tuple[Candidate, ...]:
        """A model's number, in a link or a command, is its place here."""
        return self.comparison.baseline, *self.comparison.candidates

    def number(self, choice: Choice) -> int:
        return self.models.index(choice.candidate)


def kind_name(method: Method, groups: Family | None) -> str:
    return METHODS[method] + (f" ({groups.upper()})" if groups else "")


def name(candidate: Candidate) -> str:
    return (
        verdicts.BASELINE if candidate.method == "baseline" else kind_name(candidate.method, candidate.groups)
    )


def sweep(data: Labelled, seed: int, progress: Progress = silent) -> Sweep:
    train, dev = verdicts.split(data, "train"), verdicts.split(data, "dev")
    return Sweep(f"{data.digest} {seed}", seed, debias.compare_methods(train, dev, seed, progress))


def select(data: Labelled, swept: Sweep, budget: float, progress: Progress = silent) -> Selection:
    return debias.choose(
        swept.comparison, verdicts.split(data, "test"), budget, swept.seed, progress=progress
    )


def look_at(data: Labelled, swept: Sweep, number: int, on: str, progress: Progress = silent) -> Verdict:
    """One model against the baseline. Use `rows_for` to say on which rows."""
    if not 0 <= number < len(swept.models):
        raise InputError(
            f"There is no model {number}. This comparison has models 0 to {len(swept.models) - 1}."
        )
    base = verdicts.judge(data, verdicts.BASELINE, swept.models[0].model, on)
    candidate = swept.models[number]
    return verdicts.judge(data, name(candidate), candidate.model, on, base) if number else base


def rows_for(swept: Sweep, selection: Selection, number: int) -> str:
    """Only a model that the budget chose may be seen on test; browsing test would spoil it."""
    return "test" if number in map(swept.number, (selection.baseline, *selection.choices)) else "dev"

"""The command that reproduces each result."""

from fairviz.data import Labelled
from fairviz.studies.debiasing.auditing import Scores
from fairviz.studies.debiasing.settings import (
    AuditSettings,
    CompareSettings,
    ConstraintSettings,
    InlpSettings,
)
from fairviz.studies.settings import command


def audit(data: Labelled, settings: AuditSettings, scored: Scores, threshold: float) -> str:
    return command(
        "audit", data.arguments, settings.arguments(), [] if scored.hard else [f"--threshold={threshold}"]
    )


def inlp(data: Labelled, settings: InlpSettings) -> str:
    return command("debias", data.arguments, ["--method", "inlp"], settings.arguments())


def constrained(data: Labelled, settings: ConstraintSettings, slack: float) -> str:
    """An infinite slack turns the constraints off."""
    return command(
        "debias", data.arguments, ["--method", "constrained", "--slack", str(slack)], settings.arguments()
    )


def method(data: Labelled, name: str, groups: str) -> str:
    return command("debias", data.arguments, ["--method", name, "--groups", groups])


def compare(data: Labelled, settings: CompareSettings, model: int | None) -> str:
    return command(
        "compare", data.arguments, settings.arguments(), [] if model is None else ["--model", str(model)]
    )

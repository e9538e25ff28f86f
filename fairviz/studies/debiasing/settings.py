"""What a user can choose in each debiasing study."""

from dataclasses import dataclass
from typing import Any

from fairviz.debias import SLACKS, Family, Head, Rate, Variant
from fairviz.studies.settings import Option, Settings, setting

FAMILIES = {"indep": "INDEP", "inter": "INTER", "gerry": "GERRY"}
FAMILIES_HELP = (
    "INDEP: each attribute alone, such as women. INTER: all attributes at once, such as older women from "
    "abroad. GERRY: every combination of one or more attributes."
)
SLACK = Option(
    0.1,
    "Slack",
    "A group's allowed gap is the slack times its share of positives: at 0.1, a group that is half positive may be "
    "5 points from the overall rate. Further right is stricter.",
    choices={slack: f"{slack:g}" for slack in SLACKS},
)


def _groups(label: str) -> Any:
    return setting("gerry", label, FAMILIES_HELP, choices=FAMILIES)


def _seed() -> int:
    return setting(0, "Seed", "Starts the random numbers of training.", low=0, high=2**31 - 1, expert=True)


@dataclass(frozen=True)
class AuditSettings(Settings):
    baseline: bool = setting(
        False, "Audit the built-in model", "Train a plain classifier on the features, and audit that instead."
    )
    rate: Rate = setting(
        "tpr",
        "Compare groups on",
        "TPR counts the true positives found, FPR the false alarms, and selection rate everyone picked. Where being "
        "called positive harms a person, as with a risk score, look at FPR.",
        choices={
            "tpr": "Positives found (TPR)",
            "fpr": "False alarms (FPR)",
            "selection_rate": "Selection rate",
        },
    )
    groups: Family = _groups("Groups to check")


@dataclass(frozen=True)
class InlpSettings(Settings):
    groups: Family = _groups("Groups to hide")
    variant: Variant = setting(
        "principal",
        "Each step removes",
        "Principal removes the one direction that reveals most. Naive removes every direction found.",
        choices={"principal": "Principal: one direction", "naive": "Naive: all directions found"},
    )
    steps: int = setting(10, "Steps to compute", "How many projections to make.", low=0, high=1000)
    positives_only: bool = setting(
        False,
        "Probe positives only",
        "Look for the groups among the true positives alone. Gaps often close further, and more leaks.",
        expert=True,
    )
    C: float = setting(
        1.0, "Probe strength C", "Smaller values regularise the probes more.", low=1e-6, high=1e6, expert=True
    )


@dataclass(frozen=True)
class ConstraintSettings(Settings):
    groups: Family = _groups("Groups to protect")
    head: Head = setting(
        "linear",
        "Classifier",
        "A linear classifier, or a network with one hidden layer of 300 units (MLP), which trains slower.",
        choices={"linear": "Linear", "mlp": "MLP"},
    )
    same_band: bool = setting(
        False,
        "The same band for every group",
        "Allow each group a gap of the slack itself, not the slack times its share of positives.",
        expert=True,
    )
    seed: int = _seed()


@dataclass(frozen=True)
class CompareSettings(Settings):
    budget: float = setting(
        0.05,
        "F1 you can give up",
        "The share of the baseline's F1 that a fairer model may lose.",
        low=0.0,
        high=0.3,
        step=0.01,
        format="percent",
    )
    seed: int = _seed()

"""Groups in reading order, and tables as people read them."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from fairviz.debias import Audit, Changes, Constrained
from fairviz.views.debiasing.words import MEASURES, UNKNOWN, short_names
from fairviz.views.listing import Listing

PERCENT, SIGNED = "%.1f%%", "%+.1f"
_ranked: WeakKeyDictionary[Audit, pd.DataFrame] = (
    WeakKeyDictionary()
)  # a page asks for one audit's many times
FEW = 5  # a group with fewer rows to count is among the worst only as a finding


def ranked(audit: Audit, before: Audit | None = None) -> pd.DataFrame:
    """The audit's table, by evidence of harm, indexed by group number. `harm` is the gap toward the worse.

    The worse off come first, their findings ahead, then the favoured findings, and then the rest. Given
    `before`, the stronger evidence of then and now counts, so that a group whose gap closed stays in view.
    """
    if before is not None:
        return _rank(audit, before)
    if audit not in _ranked:
        _ranked[audit] = _rank(audit, audit)
    return _ranked[audit]


def _rank(audit: Audit, before: Audit) -> pd.DataFrame:
    table, worse = audit.table, MEASURES[audit.rate].worse
    harm = np.fmax(*(worse * each.gaps for each in (audit, before)))
    evidence = np.fmax(*(worse * each.chance.evidence for each in (audit, before)))
    found, behind = table["finding"].to_numpy(), harm > 0
    harmed = found & (worse * audit.gaps > 0)
    order = np.lexsort(
        [-harm, -np.where(found, np.abs(evidence), evidence), ~found | behind, ~behind, ~harmed]
    )
    return table.assign(short=short_names(audit.groups.keys), harm=worse * audit.gaps, behind=behind).iloc[
        order
    ]


def leading(audit: Audit) -> pd.Series:
    """The finding to name: the surest harm or, without any, the surest favour."""
    table = ranked(audit)
    return table.iloc[table["finding"].argmax()]


def found_alone(audit: Audit) -> pd.DataFrame:
    """The single attributes that are no finding here, but are one when no combination is checked."""
    table = ranked(audit)
    return table[(audit.chance.alone[table.index] == 1) & ~table["finding"]]


def worst(audit: Audit, most: int, before: Audit | None = None) -> pd.DataFrame:
    """Every group with a rate if they fit, and otherwise only those with most evidence of harm."""
    table = ranked(audit, before).dropna(subset="gap")
    if len(table) <= most:
        return table
    return table[table["behind"] & (table["finding"] | (table["count"] >= FEW))].head(most)


def moved(changes: Changes) -> pd.DataFrame:
    """The groups that have positives: real losses first, then real gains, then noise."""
    table = changes.table.assign(short=short_names(changes.groups.keys)).dropna(subset="tpr_change")
    change, real = table["tpr_change"].to_numpy(), table["tpr_real"].to_numpy()
    size = np.abs(change) / np.where(real, 1, np.maximum(table["tpr_band"], 1e-12))
    verdict = np.where(real, np.where(change < 0, "lost", "gained"), "only noise")
    return table.assign(verdict=verdict).iloc[np.lexsort([-size, ~(real & (change < 0)), ~real])]


def by_slack_needed(fit: Constrained) -> pd.DataFrame:
    """The constrained groups, those that need most slack on train first."""
    table = fit.table.assign(short=short_names(fit.keys))
    return table.iloc[np.argsort(-fit.gamma * np.abs(fit.train_gaps), kind="stable")]


def groups(audit: Audit) -> Listing:
    table, measure = ranked(audit), MEASURES[audit.rate]
    rates = {measure.term.name: table["rate"], "95% from": table["low"], "95% to": table["high"]}
    gaps = {"Gap (points)": table["gap"], "Chance allows": np.copysign(table["band"], table["gap"])}
    rows = pd.DataFrame(
        {
            "Group": table["short"],
            "Rows": table["size"],
            **({} if measure.counted == "rows" else {measure.counted.capitalize(): table["count"]}),
            **{name: 100 * values for name, values in (rates | gaps).items()},
            "Verdict": np.select(
                [table["finding"], table["count"] > 0], ["beyond chance", "chance"], UNKNOWN
            ),
        }
    )
    return Listing(rows, dict.fromkeys(rates, PERCENT) | dict.fromkeys(gaps, SIGNED))


def changes(result: Changes) -> Listing:
    table = moved(result)
    direction = np.where(table["violation_change"] < 0, "narrowed", "widened")
    rows = pd.DataFrame(
        {
            "Group": table["short"],
            "Positives": table["positives"],
            "Found before": 100 * table["tpr_before"],
            "Found after": 100 * table["tpr_after"],
            "Change (points)": 100 * table["tpr_change"],
            "Verdict": table["verdict"],
            "Its gap": np.where(table["violation_real"], direction, "only noise"),
        }
    )
    return Listing(rows, {"Found before": PERCENT, "Found after": PERCENT, "Change (points)": SIGNED})

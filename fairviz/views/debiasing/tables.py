"""Groups in reading order, and tables as people read them."""

import numpy as np
import pandas as pd

from fairviz.debias import Audit, Changes, Constrained
from fairviz.views.debiasing.words import MEASURES, UNKNOWN, percent, points, short_names


def ranked(audit: Audit, most: int | None = None, before: Audit | None = None) -> pd.DataFrame:
    """The audit's table, worst first, indexed by group number.

    Findings come first, by size of gap, which counts double for the worse off. The rest follow by how near they come to
    their band, so that a large gap in a tiny group does not lead. Given `before`, the nearer of then and
    now counts, so that a mended group stays in view.
    """
    table = audit.table
    harm = table["gap"].to_numpy() * MEASURES[audit.rate].worse
    found = table["finding"].to_numpy()
    nearness = np.fmax(
        *(np.abs(each.gaps) / np.maximum(each.bands, 1e-12) for each in (audit, before or audit))
    )
    order = np.lexsort([-np.where(found, np.maximum(2 * harm, -harm), nearness), ~found])
    return table.assign(short=short_names(audit.groups.keys), harm=harm).iloc[order[:most]]


def moved(changes: Changes) -> pd.DataFrame:
    """The groups that have positives: real losses first, then real gains, then noise."""
    table = changes.table.assign(short=short_names(changes.groups.keys)).dropna(subset="tpr_change")
    change, real = table["tpr_change"].to_numpy(), table["tpr_real"].to_numpy()
    size = np.abs(change) / np.where(real, 1, np.maximum(table["tpr_band"], 1e-12))
    verdict = np.where(real, np.where(change < 0, "lost", "gained"), "only noise")
    return table.assign(verdict=verdict).iloc[np.lexsort([-size, ~(real & (change < 0)), ~real])]


def strained(fit: Constrained) -> pd.DataFrame:
    """The constrained groups, those that need most slack on train first."""
    table = fit.table.assign(short=short_names(fit.keys))
    return table.iloc[np.argsort(-fit.gamma * np.abs(fit.train_gaps), kind="stable")]


def groups(audit: Audit) -> pd.DataFrame:
    table, measure = ranked(audit), MEASURES[audit.rate]
    known = table["count"] > 0
    return pd.DataFrame(
        {
            "Group": table["short"],
            "Rows": table["size"],
            **({} if measure.counted == "rows" else {measure.counted.capitalize(): table["count"]}),
            measure.term.name: table["rate"].map(percent),
            "95% interval": (table["low"].map(percent) + " to " + table["high"].map(percent)).where(
                known, ""
            ),
            "Gap (points)": table["gap"].map(lambda gap: points(gap, signed=True)).where(known, ""),
            "Chance band": ("±" + table["band"].map(points)).where(known, ""),
            "Verdict": np.select([table["finding"], known], ["beyond chance", "chance"], UNKNOWN),
        }
    )


def changes(result: Changes) -> pd.DataFrame:
    table = moved(result)
    direction = np.where(table["violation_change"] < 0, "narrowed", "widened")
    return pd.DataFrame(
        {
            "Group": table["short"],
            "Positives": table["positives"],
            "Found before": table["tpr_before"].map(percent),
            "Found after": table["tpr_after"].map(percent),
            "Change (points)": table["tpr_change"].map(lambda change: points(change, signed=True)),
            "Verdict": table["verdict"],
            "Its gap": np.where(table["violation_real"], direction, "only noise"),
        }
    )

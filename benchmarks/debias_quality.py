"""How much violation each method removes: `python -m benchmarks.debias_quality DATA [NAME ...]`.

Models are chosen on dev with default settings, and reported on test.
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks import debias_data
from fairviz.debias import BUDGETS, METHODS, Interval, Selection, choose, compare_methods

DATASETS = {"hate_speech": debias_data.hate_speech, "adult": debias_data.adult, "compas": debias_data.compas}


def table(selection: Selection) -> pd.DataFrame:
    """A row for the baseline, and for the best model of each method and family."""
    return pd.DataFrame(
        {
            "method": METHODS[each.candidate.method] + " *" * (each is selection.recommended),
            "groups": (each.candidate.groups or "").upper(),
            "F1": each.f1.value,
            "TPR": each.tpr.value,
            "FPR": each.fpr.value,
            "max": each.max_violation.value,
            "average": each.avg_violation.value,
            "chance": each.audit.chance_average,
            "cut": _with_interval(each.cut, ".0%"),
            "margin": _with_interval(each.margin, ".3f"),
            "flags": "levels down" * each.levelling_down
            + "needs attributes" * each.candidate.needs_attributes,
        }
        for each in (selection.baseline, *selection.choices)
    )


def _with_interval(figure: Interval, form: str) -> str:
    return f"{figure.value:{form}} ({figure.low:{form}} to {figure.high:{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder holding public/ and reference/")
    parser.add_argument("names", nargs="*", default=list(DATASETS), help=", ".join(DATASETS))
    arguments = parser.parse_args()
    for name in arguments.names:
        splits = DATASETS[name](arguments.data)
        comparison = compare_methods(splits.train, splits.dev)
        for budget in BUDGETS:
            print(f"\n{name}, {budget:.0%} budget, on test. * is recommended; margin is over threshold-only.")
            print(table(choose(comparison, splits.test, budget)).to_string(index=False, float_format="%.3f"))


if __name__ == "__main__":
    main()

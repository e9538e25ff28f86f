"""Time each job beside its peer, and print a Markdown table. Exits 1 if any answers disagree."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

SUITES = ("debias", "cluster", "player", "page")

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--data", type=Path, help="a folder of real data; see docs/performance.md")
parser.add_argument("--only", choices=SUITES, action="append")
args = parser.parse_args()

print("| Job | Peer | fairviz | Peer | Peer / fairviz | Target | Met | Notes |\n" + "|---" * 8 + "|")
agree = True
for suite in args.only or SUITES:
    for row in import_module(f"benchmarks.{suite}_speed").rows(args.data):
        ratio = row.theirs / row.ours
        met = "answers differ" if not row.agrees else "yes" if ratio >= row.target else "**no**"
        times = [f"{each:.3g} {row.unit}" for each in (row.ours, row.theirs)]
        print(
            "|",
            " | ".join([row.job, row.peer, *times, f"{ratio:.3g}", f"{row.target:.3g}", met, row.note]),
            "|",
            flush=True,
        )
        agree &= row.agrees
sys.exit(0 if agree else 1)

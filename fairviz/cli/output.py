"""What commands print: a summary or strict JSON on standard output, and progress on standard error."""

import json
import math
import re
import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TextIO

from fairviz.progress import Progress
from fairviz.views.terms import Stat

if TYPE_CHECKING:
    import pandas as pd

    from fairviz.data import Summary

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
SHOWN_ROWS = 5


def say(text: str = "", file: TextIO | None = None) -> None:
    """Print, with control characters made visible so that a name from a file cannot drive the terminal."""
    stream = file or sys.stdout
    visible = _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(visible.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def say_table(table: "pd.DataFrame") -> None:
    say("\n" + table.to_string(index=False) + "\n")


def say_stats(stats: Sequence[Stat]) -> None:
    width = max(len(each.term.name) for each in stats)
    for each in stats:
        say(f"  {each.term.name:{width}}  {each.value}" + (f"  ({each.aside})" if each.aside else ""))


def say_reading(summary: "Summary") -> None:
    """On standard error, so that it is seen with --json too."""
    lines = [f"Read {summary.rows_read:,} rows and used {summary.rows_used:,}.", *summary.notes]
    lines += [f"Left out row {r.row}: {r.reason}" for r in summary.left_out.head(SHOWN_ROWS).itertuples()]
    if summary.rows_dropped > SHOWN_ROWS:
        lines.append(f"Left out {summary.rows_dropped - SHOWN_ROWS:,} more; --json lists them all.")
    say("\n".join(lines), sys.stderr)


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    if hasattr(value, "tolist"):
        return _strict(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def say_json(summary: "Summary", result: dict[str, Any]) -> None:
    """An undefined number becomes null, and an infinite one "inf"."""
    reading = {
        "rows_used": summary.rows_used,
        "rows_dropped": summary.rows_dropped,
        "left_out": summary.left_out.to_dict("records"),
    }
    print(json.dumps(_strict(reading | result), allow_nan=False))


def progress() -> Progress:
    """A line on standard error, at most one a second."""
    last = time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal last
        if time.monotonic() - last >= 1:
            last = time.monotonic()
            say(f"{share:4.0%} {doing}", sys.stderr)

    return report

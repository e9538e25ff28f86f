"""A table for people to read. Its numbers stay numbers until the last moment, so that a page sorts them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Listing:
    rows: pd.DataFrame
    formats: Mapping[str, str | Callable[[float], str]] = field(default_factory=dict)  # a str is for printf

    def text(self) -> pd.DataFrame:
        """For a report or a terminal. Under printf, an undefined number is an empty cell."""

        def written(cells: pd.Series, form: str | Callable[[float], str]) -> pd.Series:
            return (
                cells.map(form) if callable(form) else cells.map(form.__mod__, na_action="ignore").fillna("")
            )

        formats = {name: form for name, form in self.formats.items() if name in self.rows}
        return self.rows.assign(**{name: written(self.rows[name], form) for name, form in formats.items()})

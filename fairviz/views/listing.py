"""A table for people to read. Its numbers stay numbers until the last moment, so that a page sorts them."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Listing:
    rows: pd.DataFrame
    formats: dict[str, str] = field(default_factory=dict)  # by column, as for printf

    def text(self) -> pd.DataFrame:
        """For a report or a terminal. An undefined number is an empty cell."""
        written = {
            name: self.rows[name].map(form.__mod__, na_action="ignore").fillna("")
            for name, form in self.formats.items()
            if name in self.rows
        }
        return self.rows.assign(**written)

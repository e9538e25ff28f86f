"""The credit for bundled data, which every page and report that shows it must carry."""

import tomllib
from html import escape
from importlib.resources import files

from fairviz.data import Labelled, Places

CREDITS = tomllib.loads(files("fairviz.data.examples").joinpath("bundled", "CREDITS.toml").read_text("utf-8"))


def markup(dataset: Labelled | Places) -> str:
    """HTML, or nothing if the dataset owes no credit."""
    owed = {
        "Data": dataset.example,
        "Map": "world" if isinstance(dataset, Places) and dataset.geographic else None,
    }
    return " ".join(
        f"{what}: {_link(of['source'], of['address'])}, {_link(of['licence'], of.get('terms'))}. {escape(of['changes'])}"
        for what, name in owed.items()
        if (of := CREDITS.get(name or ""))
    )


def _link(words: str, address: str | None) -> str:
    return (
        f'<a href="{address}" target="_blank" rel="noreferrer">{escape(words)}</a>'
        if address
        else escape(words)
    )

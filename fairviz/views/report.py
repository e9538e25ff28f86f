"""One HTML file that opens offline and prints well. Its policy forbids every request to the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd
from jinja2 import Environment
from plotly.graph_objects import Figure
from plotly.io import to_json
from plotly.offline import get_plotlyjs

from fairviz.views.terms import Stat


@dataclass(frozen=True)
class Section:
    heading: str
    paragraphs: Sequence[str] = ()
    figure: Figure | None = None
    table: pd.DataFrame | None = None  # already formatted
    markup: str = ""  # trusted HTML, such as the player. Everything else is escaped.


@dataclass(frozen=True)
class Report:
    question: str
    finding: str
    summary: Sequence[str]
    stats: Sequence[Stat]
    sections: Sequence[Section]
    method: Sequence[str]
    limits: Sequence[str]
    command: str | None
    credit: str  # trusted HTML, from `credit.markup`

    def html(self) -> bytes:
        source = files("fairviz.views").joinpath("report.html").read_text(encoding="utf-8")
        template = Environment(autoescape=True, trim_blocks=True).from_string(source)
        return template.render(
            report=self, plotly=get_plotlyjs(), to_json=lambda figure: to_json(figure, validate=False)
        ).encode()

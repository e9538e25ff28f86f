"""What does a tighter slack buy, and was it met?"""

import streamlit as st

from fairviz.studies.debiasing import replay, training
from fairviz.studies.debiasing.settings import ConstraintSettings
from fairviz.studies.settings import Option
from fairviz.ui import controls, datasets, layout
from fairviz.ui.debiasing import details, downloads, pictures, stepping
from fairviz.ui.jobs import running
from fairviz.views.debiasing import reports, sentences, trend_charts

SWITCH = Option(True, "Constraints on", "Off shows the same classifier trained for accuracy alone.")

data = datasets.labelled().for_training
with st.sidebar:
    on = controls.control("on", SWITCH)
settings = controls.sidebar(ConstraintSettings)
grid = running.compute(training.constraints, data, settings)

top = st.container()
slack = stepping.slack(disabled=not on)
chosen = grid.on[slack] if on else grid.off
verdict = chosen.verdict
with top:
    layout.headline(
        "Training can be told to keep each group's gap within a band. What does a tighter slack buy, and was it met?",
        sentences.slack(chosen),
        sentences.slack_met(chosen),
    )
layout.stats(sentences.slack_stats(chosen))
pictures.cautions(data, verdict)

left, right = st.columns(2, gap="medium")
with left:
    pictures.bands(grid, chosen)
with right:
    layout.chart(trend_charts.slacks(grid, chosen, columns=2), "slacks")


def multipliers() -> None:
    layout.note(
        "A multiplier is the price that training puts on a group's gap. It rises while the group is outside its "
        "band, and settles once it is inside. With the constraints off, all are zero."
    )
    layout.chart(trend_charts.multipliers(chosen.fit), "multipliers")


details.tabs(
    {
        "Who got worse": lambda: details.who_moved(verdict),
        "Multipliers through training": multipliers,
        "Every band": lambda: pictures.bands(grid, chosen, details.DRAWN_GROUPS, "every-band"),
        "Every group against chance": lambda: details.every_group(verdict),
    }
)
layout.note(sentences.basis(data, verdict))
command = replay.constrained(data, settings, chosen.fit.slack)
downloads.show(data, verdict, command, lambda: reports.of_slack(data, grid, chosen, command))

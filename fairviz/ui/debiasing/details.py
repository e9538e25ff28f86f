"""What lies a click away under a model's main picture. Only the open tab is computed."""

from collections.abc import Callable

import streamlit as st

from fairviz.data import Labelled
from fairviz.data.files.source import digest_of
from fairviz.debias import Model
from fairviz.studies.debiasing import auditing, embedding
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout
from fairviz.ui.jobs import running
from fairviz.views.debiasing import group_charts, point_charts, sentences, tables, words

DRAWN_GROUPS = 300
SHOWN_ROWS = 1_000
UMAP = Option(
    False,
    "UMAP instead of PCA",
    "PCA shows the two widest directions, at once. UMAP keeps neighbours together, and takes a minute.",
)
WRONGED = {"tpr": "true positives missed", "fpr": "false alarms", "selection_rate": "rows not picked"}


def _tab(count: int) -> controls.Value:
    return controls.Value("tab", Option(1, "", low=1, high=count, expert=True))


def tabs(panels: dict[str, Callable[[], None]]) -> None:
    titles, chosen = list(panels), _tab(len(panels))
    made = controls.mirror(
        lambda _, **more: st.tabs(titles, **more),
        "tab",
        titles[chosen.get() - 1],
        lambda title: chosen.set(titles.index(title) + 1),
    )
    for tab, show in zip(made, panels.values(), strict=True):
        if tab.open:
            with tab:
                show()


def every_group(verdict: Verdict, limit: float | None = None) -> None:
    audit = verdict.audit
    layout.table(tables.groups(audit), height=min(360, 38 + 35 * len(audit.groups)))
    layout.note(
        words.BAND_NOTE
        + (f" The first {DRAWN_GROUPS} are drawn." if len(audit.groups) > DRAWN_GROUPS else "")
    )
    drawn = tables.ranked(audit, verdict.before).dropna(subset="gap").head(DRAWN_GROUPS)
    layout.chart(group_charts.gaps(audit, drawn, verdict.before, limit), "every-group")


def who_moved(verdict: Verdict, table: bool = True) -> None:
    layout.text(sentences.who_moved(verdict))
    if verdict.changes:
        layout.chart(group_charts.moves(verdict.changes), "gains-and-losses")
        if table:
            layout.note(
                "A group can lose while its gap narrows: one that was far ahead is brought back to the rest."
            )
            fold = st.expander("Every group's change", key="changes", on_change="rerun")
            if fold.open:
                with fold:
                    layout.table(tables.changes(verdict.changes))


def group_rows(data: Labelled, verdict: Verdict) -> None:
    """The rows that the model got wrong in one group: the worst, or the one clicked."""
    group = _group(data, verdict).show("list")
    rows = auditing.wronged_rows(data, verdict, group)
    first = f" The first {SHOWN_ROWS:,} are shown." if len(rows) > SHOWN_ROWS else ""
    layout.text(
        f"{sentences.group(verdict.audit, group)} Below: its {len(rows):,} {WRONGED[verdict.audit.rate]}.{first}"
    )
    st.dataframe(rows.head(SHOWN_ROWS), height=280)


def open_group(data: Labelled, verdict: Verdict) -> Callable[[int], None]:
    """A chart's click handler, which turns to the first tab and shows that group's rows."""

    def clicked(group: int) -> None:
        _group(data, verdict).set(group)
        _tab(1).set(1)

    return clicked


def _group(data: Labelled, verdict: Verdict) -> controls.Value:
    """By number, so that a link holds no name from an upload."""
    names = tables.ranked(verdict.audit)["short"].to_dict()
    option = Option(next(iter(names)), "Group (or click a dot above)", choices=names)
    return controls.Value(
        "group", option, digest_of(data.digest, verdict.split, verdict.audit.groups.names)[:12]
    )


def embeddings(data: Labelled, model: Model | None) -> None:
    if model is None or model.eraser is None:
        layout.text("This model leaves the embeddings as they are. INLP and LEACE change them.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # By position, so that a link holds no name from an upload.
        option = Option(0, "Colour by", choices=dict(enumerate(data.Z.columns)))
        colour = controls.control("colour", option, "list", width=260)
        umap = controls.control("umap", UMAP, about=data.digest)
    plane = running.attempt(embedding.plane, data, model, "umap") if umap else None
    method = "UMAP" if plane else "PCA"
    if plane := plane or running.attempt(embedding.plane, data, model, "pca"):
        layout.chart(point_charts.before_and_after(plane, data.Z.iloc[:, colour]), "embeddings")
        layout.note(
            f"A sample of {len(plane.rows):,} dev rows by {method}, on axes fitted before erasure. "
            "Two dimensions hide a lot: groups that mix here may still be told apart."
        )

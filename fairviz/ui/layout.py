"""The few elements that every page is made of. All of them show their text as text, never as Markdown."""

from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from fairviz.ui import plotting, session
from fairviz.views.terms import Stat

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from fairviz.views.listing import Listing


def presenting() -> bool:
    return session.workspace().presenting


def page(name: str) -> Any:
    """The page at `/name`, for `st.page_link` and `st.switch_page`."""
    return st.session_state.pages[name]


def begin() -> None:
    st.session_state.whose = []


def whose(words: str, own: bool = False) -> None:
    """Say beside the finding whose data or plan this page shows. Call it before `headline`."""
    st.session_state.whose.append(f"<span{' class=fv-own' * own}>{escape(words)}</span>")


def headline(question: str, finding: str, detail: str = "") -> None:
    """The top of a page: its question in small type, then the finding, then a line of detail."""
    owners = f'<p class="fv-whose">{"".join(st.session_state.whose)}</p>' * bool(st.session_state.whose)
    st.html(
        f'<div class="fv-above"><p class="fv-question">{escape(question)}</p>{owners}</div>'
        f'<h1 class="fv-finding">{escape(finding)}</h1>'
        + (f'<p class="fv-detail">{escape(detail)}</p>' if detail else "")
    )


def heading(title: str, explanation: str = "") -> None:
    """Above a picture or table: what it shows, and how to read it."""
    below = f'<p class="fv-note">{escape(explanation)}</p>' if explanation else ""
    st.html(f'<h2 class="fv-heading">{escape(title)}</h2>{below}')


def text(words: str) -> None:
    st.html(f'<p class="fv-text">{escape(words)}</p>')


def note(words: str, width: Literal["stretch", "content"] = "stretch") -> None:
    st.html(f'<p class="fv-note">{escape(words)}</p>', width=width)


def warning(words: str) -> None:
    st.html(f'<p class="fv-box fv-warning" role="status">{escape(words)}</p>')


def answer(words: str) -> None:
    st.html(f'<p class="fv-box fv-answer" role="status">{escape(words)}</p>')


def trail(stages: Sequence[str], at: int) -> None:
    """Where the reader is among a few stages."""
    marks = (f"<li{' aria-current=step' * (i == at)}>{escape(each)}</li>" for i, each in enumerate(stages))
    st.html(f'<ol class="fv-trail">{"".join(marks)}</ol>')


def error(words: str) -> None:
    st.html(f'<p class="fv-box fv-error" role="alert">{escape(words)}</p>')


def stats(figures: Sequence[Stat]) -> None:
    """A row of figures, each explained on hover or focus."""
    tiles = "".join(
        f'<div class="fv-stat" tabindex="0"><span>{escape(each.term.name)}</span><b>{escape(each.value)}</b>'
        f'<small>{escape(each.aside)}</small><p role="tooltip">{escape(each.term.meaning)}</p></div>'
        for each in figures
    )
    st.html(f'<div class="fv-stats">{tiles}</div>')


def table(listing: "Listing", **options: Any) -> None:
    """Its first column names each row, and stays in view if the table is wide."""
    rows, forms = listing.rows, listing.formats.items()
    config: dict[str, Any] = {
        n: st.column_config.NumberColumn(format=f) for n, f in forms if isinstance(f, str)
    }
    config[rows.columns[0]] = {"pinned": len(rows.columns) > 10}
    worded: dict[Any, Any] = {name: form for name, form in forms if callable(form)}
    shown = rows.style.format(worded) if worded else rows
    st.dataframe(shown, hide_index=True, column_config=config, placeholder="", **options)


def chart(figure: "Figure", key: str, on_click: Callable[[Any], None] | None = None) -> None:
    """Draw a figure. `on_click` gets the first `customdata` value of the clicked point."""
    plotting.mount(figure, key, 15 if presenting() else 12, on_click)

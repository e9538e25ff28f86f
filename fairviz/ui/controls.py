"""Widgets drawn from options. Each keeps its value across pages and writes it into the link."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeVar

import streamlit as st

from fairviz.studies.settings import Option, Settings
from fairviz.ui import layout, link

S = TypeVar("S", bound=Settings)
Look = Literal["auto", "slider", "list"]


def key(name: str) -> str:
    """Where this page's value of `name` lives in the session state; a callback may set it."""
    return f"{link.page()}.{name}"


def value(name: str, option: Option, about: str | None = None) -> Any:
    """The value from the link, the widget or the default, without drawing anything.

    A value that only makes sense for one result names its digest as `about`, and is reset with it.
    """
    if about is not None and st.session_state.get(key(f"{name}.about")) != about:
        st.session_state[key(f"{name}.about")], st.session_state[key(name)] = about, option.default
    if (text := link.take(name)) is not None:
        with suppress(ValueError):
            st.session_state[key(name)] = option.read(text)
    current = st.session_state.get(key(name))
    if isinstance(current, int | float) and option.choices is None and not isinstance(current, bool):
        current = type(option.default)(min(max(current, option.low), option.high))
    current = current if current is not None and option.allows(current) else option.default
    st.session_state[key(name)] = current
    if current != option.default or not (option.expert or isinstance(current, bool)):
        link.put(name, option.write(current))
    return current


def control(name: str, option: Option, look: Look = "auto", about: str | None = None, **extra: Any) -> Any:
    """One widget. Labels of choices are Markdown unless `look` is "list", which suits names from a file."""
    current = value(name, option, about)
    if option.expert and layout.presenting():
        return current
    shared: dict[str, Any] = {
        "key": key(name),
        "help": option.help or None,
        "persist_state": "session",
    } | extra
    if option.choices is not None:
        values, shared["format_func"] = list(option.choices), option.choices.__getitem__
        if look == "slider":
            return st.select_slider(option.label, values, **shared)
        if look == "auto" and sum(len(each) + 4 for each in option.choices.values()) <= 36:
            return st.segmented_control(option.label, values, required=True, **shared)
        if look == "auto" and len(values) <= 3:
            return st.radio(option.label, values, **shared)
        return st.selectbox(option.label, values, **shared)
    if isinstance(option.default, bool):
        return st.toggle(option.label, **shared)
    kind = type(option.default)
    low, high, step = (
        kind(each) if each is not None and math.isfinite(each) else None
        for each in (option.low, option.high, option.step)
    )
    shared.setdefault("format", option.format if kind is float else None)
    if look == "slider" or (option.step and high is not None):
        return st.slider(option.label, low, high, step=step, **shared)
    return st.number_input(option.label, low, high, step=step, **shared)


def sidebar(kind: type[S], skip: Collection[str] = (), **changes: dict[str, Any]) -> S:
    """Widgets for a study's settings, the expert ones folded away.

    `changes` adapts an option to the data, as in `k={"high": 12}`. Skipped fields keep their defaults.
    """
    options = {n: replace(o, **changes.get(n, {})) for n, o in kind.options().items() if n not in skip}
    with st.sidebar:
        chosen = {name: control(name, option) for name, option in options.items() if not option.expert}
        experts = {name: option for name, option in options.items() if option.expert}
        with st.expander("Expert settings") if experts and not layout.presenting() else st.container():
            chosen |= {name: control(name, option) for name, option in experts.items()}
    return kind(**chosen)

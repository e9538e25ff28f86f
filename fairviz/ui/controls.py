"""Widgets drawn from options. A widget only mirrors the workspace, which keeps its value and puts it in the link."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import streamlit as st

from fairviz.studies.settings import Option, Settings
from fairviz.ui import layout, link, session

S = TypeVar("S", bound=Settings)
Look = Literal["auto", "slider", "list", "radio"]


@dataclass(frozen=True)
class Value:
    """One setting of this page.

    A value that only makes sense for one result names that result as `about`, and is kept apart for each.
    """

    name: str
    option: Option
    about: str = ""
    shared: bool = False  # with the other pages of its section
    linked: bool = True

    @property
    def _key(self) -> str:
        key = f"{link.shared_scope() if self.shared else link.page()}.{self.name}"
        return f"{key}@{self.about}" if self.about else key

    def get(self) -> Any:
        """From the link, the workspace or the default, without drawing anything."""
        option = self.option
        if self.linked and (text := link.take(self.name)) is not None:
            with suppress(ValueError):
                self.set(option.read(text))
        value = option.default
        with suppress(KeyError, ValueError):
            value = option.nearest(session.workspace().values[self._key])
        if self.linked and (value != option.default or not (option.expert or isinstance(value, bool))):
            link.put(self.name, option.write(value))
        return value

    @property
    def is_set(self) -> bool:
        return self._key in session.workspace().values

    def set(self, value: Any) -> None:
        session.workspace().set_value(self._key, self.option.write(value))

    def show(self, look: Look = "auto", **extra: Any) -> Any:
        value = self.get()
        if not (self.option.expert and layout.presenting()):
            draw(self.name, self.option, value, self.set, look, **extra)
        return value


def control(name: str, option: Option, look: Look = "auto", about: str = "", **extra: Any) -> Any:
    return Value(name, option, about).show(look, **extra)


def mirror(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    record: Callable[[Any], None],
    /,
    *options: Any,
    **more: Any,
) -> Any:
    """A widget that shows `value`, and reports a change. `label` is Markdown, so it must never come from a file."""
    key = f"{link.page()}.{more.pop('key', label)}"
    st.session_state[key] = value
    return widget(label, *options, key=key, on_change=lambda: record(st.session_state[key]), **more)


def draw(
    name: str, option: Option, value: Any, record: Callable[[Any], None], look: Look = "auto", **extra: Any
) -> None:
    """The widget that suits an option. Choices are Markdown unless `look` is "list", which suits names from a file."""

    def as_(widget: Callable[..., Any], *options: Any, **more: Any) -> None:
        mirror(
            widget, option.label, value, record, *options, key=name, help=option.help or None, **more | extra
        )

    if option.choices is not None:
        values, named = list(option.choices), {"format_func": option.choices.__getitem__}
        if look == "slider":
            as_(st.select_slider, values, **named)
        elif look == "auto" and sum(len(each) + 4 for each in option.choices.values()) <= 36:
            as_(st.segmented_control, values, required=True, **named)
        elif look == "radio" or (look == "auto" and len(values) <= 3):
            as_(st.radio, values, **named)
        else:
            as_(st.selectbox, values, **named)
    elif isinstance(option.default, bool):
        as_(st.toggle)
    else:
        kind = type(option.default)
        low, high, step = (
            kind(each) if each is not None and math.isfinite(each) else None
            for each in (option.low, option.high, option.step)
        )
        slides = look == "slider" or (option.step and high is not None)
        as_(
            st.slider if slides else st.number_input,
            low,
            high,
            step=step,
            format=option.format if kind is float else None,
        )


def sidebar(kind: type[S], skip: Collection[str] = (), shared: bool = False, **changes: dict[str, Any]) -> S:
    """Widgets for a study's settings, the expert ones folded away.

    `changes` adapts an option to the data, as in `k={"high": 12}`. Skipped fields keep their defaults.
    """
    options = {n: replace(o, **changes.get(n, {})) for n, o in kind.options().items() if n not in skip}
    values = [Value(name, option, shared=shared) for name, option in options.items()]
    experts = [each for each in values if each.option.expert]
    with st.sidebar:
        chosen = {each.name: each.show() for each in values if not each.option.expert}
        with st.expander("Expert settings") if experts and not layout.presenting() else st.container():
            chosen |= {each.name: each.show() for each in experts}
    return kind(**chosen)

"""Flags that commands share, and flags made from a study's settings."""

import argparse
import math
from collections.abc import Collection
from typing import TypeVar

from fairviz.studies.settings import Settings

S = TypeVar("S", bound=Settings)


def add_settings(
    parser: argparse._ActionsContainer, kind: type[Settings], skip: Collection[str] = ()
) -> None:
    for name, option in kind.options().items():
        if name in skip:
            continue
        explained = (option.help or option.label).replace("%", "%%")
        if isinstance(option.default, bool):
            parser.add_argument(kind.flag(name), dest=name, action="store_true", help=explained)
        else:
            parser.add_argument(
                kind.flag(name),
                dest=name,
                type=type(option.default),
                default=option.default,
                choices=option.choices and list(option.choices),
                help=f"{explained} (default: {option.default})",
            )


def settings_from(args: argparse.Namespace, kind: type[S]) -> S:
    return kind(**{name: getattr(args, name) for name in kind.options()})


def number(text: str) -> float:
    """For --fail-above: against NaN every check would pass."""
    if math.isnan(value := float(text)):
        raise ValueError(text)
    return value


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the summary")


def add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE.html", help="write a report that opens offline")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run sweeps on this Dask scheduler")

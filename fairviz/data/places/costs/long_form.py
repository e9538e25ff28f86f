"""Which columns of a cost table hold the point, the site and the cost, if it lists pairs."""

import numpy as np
import pandas as pd

from fairviz.data.arguments import answer
from fairviz.data.places.costs.summaries import is_helper
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.keys import best_key, key_columns, key_counts
from fairviz.data.tables.table import Table
from fairviz.errors import InputError, Question

SITE = ("site", "destination")


def list_columns(table: Table, points: Table) -> tuple[str, ...]:
    """Point, site and cost if the file lists pairs, and () if it is a matrix."""
    if not 3 <= len(table.columns) <= 12:
        return ()
    kinds = {name: table.profile(name).kind for name in table.columns}
    if "text" not in kinds.values() and not any(sounds_like(name, "cost", "origin") for name in kinds):
        return ()
    if 2 * best_key(points, np.array(table.columns, object))[1] > len(table.columns):
        return ()  # a column for each point
    costs = [name for name in column_hints.named(table, "cost") if _holds_costs(table, name)]
    free = [name for name in key_columns(table) if name not in costs]
    coded = {name: pd.factorize(table.texts(name)) for name in free}
    distinct = {name: each[1] for name, each in coded.items()}
    matched = {
        name: max(key_counts(points, each).values(), default=0)
        for name, each in distinct.items()
        if len(each) <= 2 * points.n + 5
    }

    def as_point(name: str) -> tuple[bool, int, int, int]:
        mostly = 2 * matched[name] > len(distinct[name])
        hint = sounds_like(name, "origin") + bool(points.lookup(name)) - sounds_like(name, "site")
        return mostly, hint, matched[name], -table.columns.index(name)

    def as_site(name: str) -> tuple[bool, bool, bool, bool, int]:
        pairs = pd.unique(coded[point][0] * len(distinct[name]) + coded[name][0])
        repeats = len(distinct[name]) < table.n
        named, text = sounds_like(name, *SITE) and repeats, kinds[name] == "text"
        return named, named or len(pairs) > 0.9 * table.n, repeats, text, -len(distinct[name])

    first = table.columns[0]
    one_row_each = matched.get(first) == table.n == points.n and first != "column 1"
    point = first if one_row_each else max(matched, key=as_point, default="")
    if not point:
        return ()
    rest = [name for name in free if name != point and not sounds_like(name, "route detail")]
    rest = [name for name in rest if not sounds_like(name, "origin") or sounds_like(name, *SITE)] or rest
    site = max(rest, key=as_site, default="")
    others = [name for name in kinds if kinds[name] == "number" and name not in (point, site)]
    unnamed = [name for name in others if not (is_helper(name) or column_hints.is_identifier(table, name))]
    if len(distinct[point]) == table.n:  # a row for each point is a matrix, unless it names one site for each
        one_each = site and (sounds_like(site, *SITE) or (kinds[site] == "text" and not is_helper(site)))
        if not (one_each and len(costs) == 1 and set(unnamed) <= set(costs)):
            return ()
    sides = [coded[each][0] for each in (point, site) if each]
    unnamed = [name for name in unnamed if not any(_follows(table, name, codes) for codes in sides)]
    costs = _total(table, costs) or costs or unnamed
    if not site or not costs:
        raise InputError(
            f"Say which columns of {table.name} hold the point, the site and the cost "
            f"(--cost-columns POINT,SITE,COST): it has {cells.quoted(table.columns, 12)}."
        )
    if len(costs) > 1:
        raise Question(
            f"{table.name} has several columns that could be the cost of a trip.",
            *(answer(f'The cost is "{each}"', cost_columns=(point, site, each)) for each in costs),
        )
    cost = costs[0]
    if matched[point] < points.n == matched.get(site) == len(distinct[site]):
        raise Question(
            f'In {table.name}, "{site}" names every point of {points.name}, and "{point}" does not.',
            answer(f'"{site}" holds the points and "{point}" the sites', cost_columns=(site, point, cost)),
            answer(f'"{point}" holds the points and "{site}" the sites', cost_columns=(point, site, cost)),
        )
    return point, site, cost


def _follows(table: Table, name: str, codes: np.ndarray) -> bool:
    """Whether each point, or each site, has one value all through: that describes it, and is no cost."""
    if (distinct := codes.max() + 1) >= table.n:
        return False
    return len(pd.DataFrame({"of": codes, "value": table.numbers(name)}).drop_duplicates()) == distinct


def _holds_costs(table: Table, name: str) -> bool:
    numbers = table.profile(name).kind == "number" or table.profile(name).numerals > 0
    return not sounds_like(name, "id") and (numbers or table.columns[2:] == (name,))


def _total(table: Table, costs: list[str]) -> list[str]:
    """The one column that adds up the others, as total_cost does entry, network and exit costs."""
    if len(costs) < 3:
        return []
    values = np.column_stack([table.numbers(name) for name in costs])
    values = values[np.isfinite(values).all(axis=1)]
    whole = np.isclose(2 * values, values.sum(axis=1, keepdims=True), rtol=1e-3, atol=0.03).all(axis=0)
    return [costs[whole.argmax()]] if whole.sum() == 1 else []

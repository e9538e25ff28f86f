"""The label, as yes or no."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairviz.data import limits
from fairviz.data.tables import cells
from fairviz.data.tables.column_hints import words_of
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.spans import Span, span_of, written
from fairviz.data.tables.table import Table
from fairviz.errors import Answer, InputError, Question

YES = {"1", "true", "t", "yes", "y", "positive", "pos", "ja", "oui", "wahr", "vrai", "+1"}
NO = {"0", "false", "f", "no", "n", "negative", "neg", "nein", "non", "falsch", "faux", "-1"}
SCORE_WORDS = r"\b(p|pr|probs?|probas?|probability|preds?|predicted|scores?|logits?|y|class|label|of|is)\b"


@dataclass(frozen=True, eq=False)
class Target:
    """A label, and what counts as positive in it."""

    label: str
    positive: str  # one of its values, or a cut in words
    cut: Span | None
    classes: dict[str, bool]  # whether each value is positive, by its key; empty for a measured label

    @property
    def is_yes_or_no(self) -> bool:
        return len(self.classes) == 2 and all(self.classes.keys() & words for words in (YES, NO))

    def meanings(self, said: Iterable[str]) -> dict[str, bool]:
        """Whether each value predicts positive. Values that say neither are absent."""
        return max(self.as_classes(said), self.as_yes_or_no(said), key=len)

    def as_classes(self, said: Iterable[str]) -> dict[str, bool]:
        by_key = {_key(value): positive for value, positive in self.classes.items()}
        return {value: by_key[_key(value)] for value in said if _key(value) in by_key}

    def as_yes_or_no(self, said: Iterable[str]) -> dict[str, bool]:
        keys = {value: _key(value) for value in said}
        words = YES | NO
        if {"0", "-1"} <= set(keys.values()):  # only one of them can be the no
            words -= {"0" if "-1" in self.classes else "-1"}
        no_is_positive = self.is_yes_or_no and any(self.classes.get(each) for each in NO)
        return {value: (key in YES) != no_is_positive for value, key in keys.items() if key in words}

    def class_named(self, column: str) -> bool | None:
        """For a name such as prob_0 or p_yes, whether the class that it names is the positive one."""
        rest = " ".join(re.sub(SCORE_WORDS, "", words_of(column)).split())
        label = words_of(self.label).removeprefix("is ")
        if self.is_yes_or_no and re.fullmatch(f"(not |non |no )?{label}", rest):
            rest = "yes" if rest == label else "no"
        for left in (rest, rest.removeprefix(f"{label} "), rest.rpartition(" ")[2]):
            for value, positive in self.classes.items():
                # Signs are lost in a column's name, so -1 and <=50K stand in none.
                if left == (words_of(value) if value[0].isalnum() else value):
                    return positive
            if self.is_yes_or_no and left in YES | NO:
                return self.as_yes_or_no([left])[left]
        return None

    def names_other_class(self, column: str) -> bool:
        """Whether the column is named as the probability of the other of two classes."""
        named = re.search(r"\b(p|probs?|probas?|probability|pred|logits?)\b", words_of(column))
        return bool(named) and len(self.classes) == 2 and self.class_named(column) is False

    def __str__(self) -> str:
        return f'"{self.label}" = {self.positive}'


def classes(table: Table, label: str, missing: tuple[str, ...] = ()) -> pd.Categorical:
    """The label's values. A stray word among numbers is no class."""
    mend = 'Choose a column of classes, or cut its numbers in two (--positive ">=X").'
    limits.check(table.count_distinct(label), limits.CLASSES, f'The label "{label}" has {{}} values', mend)
    values = table.categories(label, missing)
    if table.profile(label).kind == "number":
        return values.remove_categories([each for each in values.categories if not cells.is_number(each)])
    return values


def evident_positive(values: pd.Categorical) -> str | None:
    """The positive class, where the words leave no doubt: 1, true, yes, "toxic" against "not toxic"."""
    if len(values.categories) > 2:
        return None
    keys = [cells.key(each) for each in values.categories]
    for value, this, other in zip(values.categories, keys, keys[::-1], strict=True):
        negated = [
            prefix + gap + this for prefix in ("not", "non", "no", "un") for gap in ("", " ", "-", "_")
        ]
        if (this in YES and other in NO) or other in negated or (this[0] == ">" and other[0] in "<≤"):
            return value
    return None


def is_measured(table: Table, label: str) -> bool:
    """Whether it holds amounts, such as the share of raters who said yes, and not classes."""
    if table.profile(label).kind != "number" or table.count_distinct(label) <= 2:
        return False
    numbers = np.sort(pd.unique(table.numbers(label)))
    numbers = numbers[np.isfinite(numbers)]
    return len(numbers) > 2 and bool((numbers % 1).any())


def outcome_of(table: Table, label: str, positive: str | None, missing: tuple[str, ...]) -> Target:
    """`positive` is spelt as the table does. Only among numbers is it a cut, so ">50K" can be a class."""
    cut = None
    if positive and table.profile(label).kind == "number" and not cells.is_number(positive):
        cut = span_of(positive)
    measured = is_measured(table, label)
    if cut and (measured or table.count_distinct(label) > limits.CLASSES):
        return Target(label, cut.words, cut, {})
    if measured:
        raise _where_to_cut(table, label, positive, missing)
    values = classes(table, label, missing).categories
    keys = [cells.key(each) for each in values]
    if cut:
        inside = cut.holds(pd.to_numeric(pd.Series(keys, dtype=object), errors="coerce").to_numpy(float))
        return Target(label, cut.words, cut, dict(zip(keys, inside.tolist(), strict=True)))
    if positive is not None and positive not in values:
        raise InputError(
            f'No row has "{positive}" in "{label}", so there are no positives. '
            f"Its values are {cells.quoted(values, 10)}."
        )
    if positive is not None:
        return Target(label, positive, None, dict(zip(keys, (values == positive).tolist(), strict=True)))
    if len(values) < 2:
        held = f"only {cells.quoted(values)}" if len(values) else "nothing"
        raise InputError(f'The label "{label}" holds {held}. It needs two classes, with some positives.')
    raise InputError(f'Say which value of "{label}" is positive (--positive): {cells.quoted(values, 10)}.')


def read_label(row_filter: RowFilter, outcome: Target, missing: tuple[str, ...]) -> np.ndarray:
    label, positive = outcome.label, outcome.positive
    if outcome.cut:
        numbers = row_filter.table.numbers(label)
        absent, y = np.isnan(numbers) | row_filter.marked(label, missing), outcome.cut.holds(numbers)
    else:
        values = classes(row_filter.table, label, missing)
        absent, y = values.isna(), cells.positions(values, [positive]) == 0
        if len(others := values.categories.drop(positive)) > 1:
            row_filter.note(
                f'In "{label}", "{positive}" is positive, and these are not: {cells.quoted(others, 10)}.'
            )
    row_filter.drop_unclear("the label", label, absent)
    return y


def check_classes(y: np.ndarray, outcome: Target, where: str) -> None:
    has = f'has "{outcome.positive}" in "{outcome.label}"'
    if not y.any():
        raise InputError(f"No row {where} {has}, so there are no positives.")
    if y.all():
        raise InputError(f"Every row {where} {has}. A label needs two classes.")


def _key(value: str) -> str:
    """Hugging Face calls class 1 "LABEL_1"."""
    return re.sub(r"^label_(\d+)$", r"\1", cells.key(value))


def _where_to_cut(table: Table, label: str, positive: str | None, missing: tuple[str, ...]) -> Question:
    numbers = table.numbers(label)
    numbers = numbers[np.isfinite(numbers) & ~RowFilter(table).marked(label, missing)]
    low, high = numbers.min(initial=np.inf), numbers.max(initial=-np.inf)
    middle = 0.5 if 0 <= low < 0.5 <= high <= 1 else np.median(numbers)
    named = span_of(positive or "")
    cuts = [Span("<" if named and named.ends[0] < middle else ">=", (float(middle),))]
    cuts += [named] if named and named.holds(numbers).any() else []

    def answer(cut: Span) -> Answer:
        typed = cut.sign + written(cut.ends[0])
        words = f"Only exactly {cut.words} is positive" if cut.sign == "=" else f"Positive means {cut.words}"
        quoted = f"'{typed}'" if cut.sign == "=" else shlex.quote(typed)  # zsh expands a leading =
        return Answer(words, f"--positive {quoted}", {"label": label, "positive": typed})

    return Question(
        f'The label "{label}" holds amounts from {low:g} to {high:g}, not classes. Say where to cut it.',
        *map(answer, cuts),
    )

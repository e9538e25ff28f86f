"""The user's predictions, as yes or no or as scores. Where they can be read in two ways, loading asks."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.labelled.choices import LabelledChoices
from fairviz.data.labelled.target import Target
from fairviz.data.tables import cells
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import Answer, InputError, Question

BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}  # how programs write an empty cell
BEYOND_NOISE = 2.33  # standard errors; a model that only guesses seems backwards one time in a hundred
COMPARED = 20_000  # rows, in judging which way predictions run
OFFERED = 10  # values, each as an answer of its own

SCORES = answer("They are scores", scores=True)
SKIP = answer("Leave those rows out", skip_unclear=True)


@dataclass(frozen=True, eq=False)
class Predictions:
    values: np.ndarray  # for each row of the table; NaN where it has none
    hard: bool  # 1 for positive and 0 for negative
    low_is_positive: bool = False

    @property
    def rising(self) -> np.ndarray:
        return -self.values if self.low_is_positive else self.values


def read_predictions(
    row_filter: RowFilter, chosen: LabelledChoices, outcome: Target, y: np.ndarray
) -> Predictions:
    table, column = row_filter.table, chosen.prediction or ""
    if chosen.scores and chosen.predicted_positive:
        raise InputError("Predictions are scores or classes, not both (--scores, --predicted-positive).")
    if chosen.predicted_positive or (not chosen.scores and holds_classes(table, column, outcome)):
        values = _read_classes(row_filter, chosen, outcome, y)
        read = Predictions(1 - values if chosen.flip else values, True)
    else:
        flip = outcome.names_other_class(column) if chosen.flip is None else chosen.flip
        read = Predictions(_read_scores(row_filter, chosen), False, flip)
        way = "lower" if flip else "higher"
        row_filter.note(f'"{column}" is read as a score: the {way}, the more likely "{outcome.positive}".')
    kept = row_filter.kept()
    if np.ptp(read.values[kept]) == 0 and not chosen.allow_constant:
        first = read.values[kept[0]]
        same = f"predicts {'' if first else 'against '}{outcome}" if read.hard else f"is {first:g}"
        raise Question(
            f'"{column}" {same} in every row, so no group can differ from another. '
            "It may be the wrong column, or a failed export.",
            answer("The model does give everyone one answer", allow_constant=True),
        )
    if chosen.flip is None and _agreement(read.rising[kept], y[kept]) < -BEYOND_NOISE:
        raise _which_way(column, outcome, read, y, kept)
    return read


def at_face_value(table: Table, column: str, outcome: Target) -> Predictions | None:
    """A column as it reads without any question, or None if it does not read as predictions."""
    if not holds_classes(table, column, outcome):
        return Predictions(table.numbers(column), False, outcome.names_other_class(column))
    values = table.categories(column)
    meanings = outcome.meanings(values.categories)
    return Predictions(_spread(values, meanings), True) if meanings else None


def holds_classes(table: Table, column: str, outcome: Target) -> bool:
    """Words are classes. Whole numbers are, if mostly the label's own or 0 and 1, or one for each class."""
    profile = table.profile(column)
    if table.count_distinct(column) > limits.CLASSES:
        return profile.numerals < 0.3
    counts = table.categories(column).value_counts()
    numbers = [value for value in counts.index if cells.is_number(value)]
    if not numbers:
        return True
    known = outcome.meanings(numbers)
    if any(not re.fullmatch(r"[-+]?\d+", value) for value in numbers if value not in known):
        return False
    return (
        2 * len(known) > len(numbers)
        or counts[list(known)].sum() >= 0.8 * counts[numbers].sum()
        or len(numbers) == len(outcome.classes) > 2
    )


def _spread(values: pd.Categorical, meanings: dict[str, bool]) -> np.ndarray:
    return np.array([*(meanings.get(each, np.nan) for each in values.categories), np.nan])[values.codes]


def _read_classes(
    row_filter: RowFilter, chosen: LabelledChoices, outcome: Target, y: np.ndarray
) -> np.ndarray:
    table, column = row_filter.table, chosen.prediction or ""
    if table.count_distinct(column) > limits.CLASSES:
        raise InputError(
            f'The predictions in "{column}" have too many values to be classes. Use the words of '
            f'"{outcome.label}", 0 and 1, or scores.'
        )
    values = _as_written(table, column, chosen.missing)
    counts = values[row_filter.used].value_counts()
    blanks = BLANKS - outcome.classes.keys() - set(map(cells.key, chosen.predicted_positive))
    said = [value for value, n in counts.items() if n and cells.key(value) not in blanks]
    if chosen.predicted_positive:
        wanted = set(map(cells.key, chosen.predicted_positive))
        absent = wanted - set(map(cells.key, said))
        if absent and not chosen.allow_constant:
            raise InputError(f'"{column}" has no value {cells.quoted(absent)}. It has {cells.quoted(said)}.')
        meanings = {value: cells.key(value) in wanted for value in said}
    else:
        meanings = outcome.meanings(said)
        unclear = [value for value in said if value not in meanings]
        if said and (not meanings or (unclear and not chosen.skip_unclear)):
            raise _which_values(column, outcome, counts[said], meanings)
        if not outcome.is_yes_or_no and any(map(cells.is_number, outcome.classes)):
            meanings = _numbered_classes(row_filter, column, values, meanings, outcome, y)
    spread = _spread(values, meanings)
    row_filter.drop_unclear("the prediction", column, np.isnan(spread))
    positive = [value for value, meaning in meanings.items() if meaning != bool(chosen.flip)]
    if list(map(cells.key, positive)) != [cells.key(outcome.positive)]:
        row_filter.note(
            f'In "{column}", {cells.quoted(positive) or "no value"} predicts "{outcome.positive}".'
        )
    return spread


def _as_written(table: Table, column: str, missing: tuple[str, ...]) -> pd.Categorical:
    """The column's values, even those such as "unknown" that count as empty among numbers elsewhere."""
    values = table.categories(column, missing)
    if not (gaps := values.isna()).any():
        return values
    codes, words = pd.factorize(table.texts(column)[gaps])
    absent = {"", *map(cells.key, missing)}
    values = values.add_categories([word for word in words if cells.key(word) not in absent])
    filled = values.codes.astype(int)
    filled[gaps] = values.categories.get_indexer(words)[codes]
    return pd.Categorical.from_codes(filled, values.categories)


def _numbered_classes(
    row_filter: RowFilter,
    column: str,
    values: pd.Categorical,
    meanings: dict[str, bool],
    outcome: Target,
    y: np.ndarray,
) -> dict[str, bool]:
    """Against labels such as 0 to 4, a 1 may mean yes or the class 1. The rows must show which."""
    own, plain = outcome.as_classes(meanings), outcome.as_yes_or_no(meanings)
    if not own or own == plain or len(plain) < len(meanings):
        return meanings
    rows = row_filter.used & ~np.isnan(_spread(values, plain))
    yes = _spread(values, plain)[rows]
    class_one = cells.positions(row_filter.table.categories(outcome.label), ["1"])[rows] == 0
    if _agreement(yes, y[rows]) > BEYOND_NOISE and (
        outcome.classes.get("1") or _agreement(yes, class_one) < BEYOND_NOISE
    ):
        return plain
    answers = [_predicts([value], outcome) for value in reversed(meanings)]
    if len(own) == len(meanings) and not any(own.values()):
        never = "They are classes, and the model never predicts positive"
        answers.append(answer(never, predicted_positive=(outcome.positive,), allow_constant=True))
    raise Question(
        f'"{column}" holds {cells.quoted(meanings)}, and "{outcome.label}" holds '
        f"{cells.quoted(outcome.classes)}. Say which prediction means positive.",
        *answers,
    )


def _read_scores(row_filter: RowFilter, chosen: LabelledChoices) -> np.ndarray:
    table, column = row_filter.table, chosen.prediction or ""
    values = np.where(row_filter.marked(column, chosen.missing), np.nan, table.numbers(column))
    finite = values[np.isfinite(values) & row_filter.used]
    if not finite.size:
        raise InputError(f'The predictions in "{column}" hold no number, so they cannot be scores.')
    values = np.where(np.isinf(values), values.clip(finite.min(), finite.max()), values)  # logits of 0 or 1
    codes = np.zeros(table.n, bool) if chosen.scores else values == _code_among(finite)
    gaps = (np.isnan(values) | codes) & row_filter.used
    if gaps.any() and not chosen.skip_unclear:
        counts = pd.Series(table.texts(column)[gaps]).value_counts()
        blanks = BLANKS | set(map(cells.key, chosen.missing))
        if unclear := [word for word in counts.index if cells.key(word) not in blanks]:
            raise Question(
                f'"{column}" holds {"probabilities" if codes.any() else "scores"}, but {cells.quoted(unclear)} in '
                f"{_rows(counts[unclear].sum())}. Mend the file, or say what to do.",
                SKIP,
                *([SCORES] if codes.any() else []),
            )
    row_filter.drop_unclear("the prediction", column, gaps)
    return values


def _code_among(scores: np.ndarray) -> float:
    """A lone whole number such as -1 or 999 among probabilities, or else NaN."""
    inside = (scores >= 0) & (scores <= 1)
    outside = scores[~inside]
    lone = outside.size and np.ptp(outside) == 0 and outside[0] % 1 == 0
    return outside[0] if lone and (scores[inside] % 1).any() else np.nan


def _agreement(values: np.ndarray, y: np.ndarray) -> float:
    """By how many standard errors the positives rank higher than the rest: the Mann-Whitney test."""
    if len(y) > COMPARED:  # a rare class is kept whole
        random, sides = np.random.default_rng(0), (np.flatnonzero(y), np.flatnonzero(~y))
        rows = np.concatenate([random.choice(each, min(len(each), COMPARED // 2), False) for each in sides])
        values, y = values[rows], y[rows]
    if y.all() or not y.any() or np.ptp(values) == 0:
        return 0.0
    return float(np.corrcoef(pd.Series(values).rank(), y)[0, 1] * np.sqrt(len(y) - 1))


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def _predicts(values: list[str], outcome: Target) -> Answer:
    verb = "predicts" if len(values) == 1 else "predict"
    words = f"{cells.quoted(values)} {verb} {outcome}, and no other value does"
    return answer(words, predicted_positive=tuple(values))


def _which_values(column: str, outcome: Target, counts: pd.Series, meanings: dict[str, bool]) -> Question:
    said = list(counts.index)
    unclear = [value for value in said if value not in meanings]
    positive = [value for value in said if meanings.get(value)]
    options = [positive, positive + unclear] if positive and len(unclear) <= OFFERED else [positive]
    if not positive or len(outcome.classes) > 2:
        options = [positive, *([value] for value in counts.nlargest(OFFERED).index.sort_values())]
    answers = [_predicts(list(each), outcome) for each in dict.fromkeys(map(tuple, options)) if each]
    if not meanings:
        cause = f'The predictions in "{column}" ({cells.quoted(said)}) are neither scores nor values of "{outcome.label}".'
        return Question(f"{cause} Say which of them mean positive.", *answers)
    return Question(
        f'Besides {cells.quoted(meanings)}, "{column}" holds {cells.quoted(unclear)} in '
        f"{_rows(counts[unclear].sum())}. Say what that predicts.",
        *answers,
        SKIP,
        *([SCORES] if all(map(cells.is_number, said)) else []),
    )


def _which_way(column: str, outcome: Target, read: Predictions, y: np.ndarray, kept: np.ndarray) -> Question:
    values, y, low = read.values[kept], y[kept], read.low_is_positive
    if read.hard:
        shown = f"it calls {values[y].mean():.0%} of the positives positive, and {values[~y].mean():.0%} of the others"
        turned = "Its answers are the wrong way round, so swap them"
    else:
        shown = f"the positives tend to score {'higher' if low else 'lower'} than the others"
        shown += ", though its name says that it scores the other class" if low else ""
        turned = f"A {'high' if low else 'low'} score means positive"
    return Question(
        f'"{column}" runs backwards for {outcome}: {shown}.',
        answer(turned, flip=not low),
        answer("The model really is worse than chance", flip=low),
    )

"""Which columns a model wrote, and which of them to audit.

A name such as xgb_score or p_hat is proof enough. A name such as risk needs values that fit, and even then
only raises a question. Neither is a feature unasked. A credit or test score measures the person, and is one.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from fairviz.data.arguments import answer
from fairviz.data.labelled.predictions import SCORES, Predictions, at_face_value
from fairviz.data.labelled.target import NO, YES, Target
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like, without, words_of
from fairviz.data.tables.table import Table
from fairviz.errors import Answer, InputError, Question

BARE = (
    r"(risk|outputs?|decision|propensity|fitted|guess|forecast|prognose|pre(?= 1))"
    r"( (level|value|band|class|pct|percent|v? ?\d+))?"
)
LEARN = "No model wrote this, so learn from it"
TRAIN = Answer("Audit a model that fairviz trains", '--prediction ""', {"prediction": ""})


@dataclass(frozen=True)
class Outputs:
    sure: tuple[str, ...] = ()
    likely: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()  # worth a question, but features if the user audits no such column
    listed: tuple[str, ...] = ()  # a list of scores in each row, as Spark and predict_proba give

    @property
    def columns(self) -> tuple[str, ...]:
        return self.sure + self.likely + self.possible


def find_outputs(
    table: Table, taken: Collection[str], features: Collection[str], label: str, outcome: Target | None
) -> Outputs:
    """Among the columns that are not `taken` by some role, as the `features` are."""
    series = column_hints.longest_series(list(table.columns))
    dimensions = {name for name in series if len(series) >= 16 and not sounds_like(name, "prediction")}
    plain = [name for name in table.columns if name not in dimensions and name != label]
    plain = table.of_kind("number", "text", among=plain)
    sure = [name for name in plain if name not in taken and _is_sure(table, name, outcome)]
    rest = [name for name in plain if name not in sure and not sounds_like(name, "attribute")]
    free = {*features, *column_hints.free_columns(table, [name for name in rest if name not in taken])}
    rest = [name for name in rest if name in free]
    # A table with only one thing to learn from was hardly made for training.
    alone = len(rest) == 1 and not dimensions
    traits = [name for name in rest if sounds_like(name, "trait") and not sounds_like(name, "model")]
    rest = [name for name in rest if name not in taken and name not in traits]
    likely = [name for name in rest if _is_likely(table, name, label, outcome)]
    possible = [name for name in rest if name not in likely and _is_possible(table, name, outcome, alone)]
    listed = [name for name in column_hints.named(table, "prediction", "list") if name not in taken]
    return Outputs(tuple(sure), tuple(likely), tuple(possible), tuple(listed))


def propose_prediction(table: Table, outputs: Outputs, outcome: Target | None) -> str | None:
    """The column to audit, "" if there is none, or None if the user must say."""
    if not outputs.sure:
        return None if outputs.columns or outputs.listed else ""
    if len(outputs.sure) == 1 or outcome is None:
        return outputs.sure[0]
    read = _candidates(table, outputs, outcome)
    if not read:
        return None
    best = max(read, key=lambda name: (_is_probability(read[name]), not read[name].low_is_positive))
    for name, each in read.items():  # decisions taken at another threshold are what people were told
        if each.hard and not read[best].hard and not _is_cut_at_half(read[best], each):
            best = name
    return best if all(_in_step(read[best], each) for name, each in read.items() if name != best) else None


def which_prediction(
    table: Table, outputs: Outputs, outcome: Target, features: tuple[str, ...] | None
) -> Question:
    """`features` is None where they come from vectors or text."""
    if not outputs.columns:
        return Question(
            f"{cells.quoted(outputs.listed[:1])} holds a list of scores in each row. To audit that model, save "
            "the positive class's score in a column of its own.",
            TRAIN,
        )
    names = list(_candidates(table, outputs, outcome) or outputs.sure or outputs.columns)
    answers = [*map(_audit, names[:10]), TRAIN]
    if outputs.sure:
        return Question(
            f"{cells.quoted(names)} look like predictions, and they disagree. Choose one.", *answers
        )
    if not outputs.likely:
        answers[-1] = replace(TRAIN, words=LEARN)
    elif features is not None and not table.of_kind("list", among=features):
        wider = tuple(name for name in table.columns if name in {*features, *names})
        answers.append(replace(answer(LEARN, features=table.runs(wider)), choices={"features": wider}))
    return Question(f"{cells.quoted(names)} may hold a model's predictions. Say what to audit.", *answers)


def check_not_confidence(table: Table, column: str, label: str) -> None:
    for name in table.columns:
        named = words_of(name) == "label" or sounds_like(name, "prediction")
        if named and name != label and is_confidence(table, column, name):
            raise Question(
                f'"{column}" is high whichever class "{name}" holds, so it seems to say how sure the model is of '
                "that class, and not how likely a positive is.",
                _audit(name),
                SCORES,
            )


def is_confidence(table: Table, score: str, predicted: str) -> bool:
    """Whether `score` is the probability of whichever class `predicted` holds, as Hugging Face writes them."""
    classes = table.profile(predicted).distinct
    if score == predicted or not 2 <= classes <= 50 or table.profile(score).kind != "number":
        return False
    if table.profile(predicted).kind == "number" and not table.profile(predicted).whole:
        return False
    values, codes = table.sample_numbers(score)[:, 0], table.sample_values(predicted).codes
    codes, values = codes[np.isfinite(values) & (codes >= 0)], values[np.isfinite(values) & (codes >= 0)]
    if not ((values % 1).any() and values.min() >= 1 / classes and values.max() <= 1):
        return False
    ranges = sorted((values[codes == each].min(), values[codes == each].max()) for each in np.unique(codes))
    return bool((np.diff(np.ravel(ranges)) < 0).any())  # a class cut from a score would not overlap another


def is_pipeline_label(table: Table, name: str) -> bool:
    """A column called "label" that holds a model's answer, and not the truth."""
    if words_of(name) != "label" or table.profile(name).kind == "list":
        return False
    values = table.sample_values(name).categories
    if len(values) and all(re.fullmatch(r"LABEL_\d+", each) for each in values):
        return True
    scores = [each for each in table.columns if words_of(each) in ("score", "confidence")]
    return any(is_confidence(table, score, name) for score in scores)


def _audit(name: str) -> Answer:
    return answer(f'Audit "{name}"', prediction=name)


def _is_sure(table: Table, name: str, outcome: Target | None) -> bool:
    words = words_of(name)
    if sounds_like(name, "prediction"):
        trait = words.startswith("score") and sounds_like(name, "trait")
        return not trait and not sounds_like(name, "attribute")
    if outcome and re.match(r"p\b|label \d+$", words) and outcome.class_named(name) is not None:
        siblings = [each for each in table.columns if words_of(each).split()[:1] == words.split()[:1]]
        return _is_share(table, name) and all(outcome.class_named(each) is not None for each in siblings)
    if outcome and _names_a_class(name, outcome):
        shares = [each for each in table.columns if _names_a_class(each, outcome) and _is_share(table, each)]
        return name in shares and np.allclose(sum(map(table.sample_numbers, shares)), 1, atol=0.02)
    return is_pipeline_label(table, name)


def _names_a_class(name: str, outcome: Target) -> bool:
    """As a DataFrame of predict_proba names its columns: 1, or class_1."""
    bare = re.sub(r"^(?:class|confidence|conf)[ _.(]*(.+?)\)?$", r"\1", cells.key(name))
    return bare in outcome.classes or cells.key(name) in outcome.classes


def _is_likely(table: Table, name: str, label: str, outcome: Target | None) -> bool:
    """The name speaks of a model, or of a score for the label, and the values fit."""
    words, profile = words_of(name), table.profile(name)
    if re.fullmatch(BARE, words):
        return profile.kind == "number" or profile.distinct <= 10
    subject, of_label = ({word[:5] for word in without(each, "output").split()} for each in (name, label))
    modelled = sounds_like(name, "model")
    if sounds_like(name, "output") and (modelled or (subject & of_label) - {"is", "has", "label"}):
        return True
    if modelled:
        return _is_share(table, name) or _holds_answers(table, name, outcome)
    return bool(re.search(r"\b(outputs?|decision)\b", words)) and _holds_answers(table, name, outcome)


def _is_possible(table: Table, name: str, outcome: Target | None, alone: bool) -> bool:
    """Only the values suggest a model, and a feature could hold the same."""
    hinted, profile = sounds_like(name, "output"), table.profile(name)
    if profile.kind == "number":
        return (hinted and alone) or ((hinted or alone) and _is_share(table, name))
    return _holds_answers(table, name, outcome) and not _said(table, name) <= YES | NO


def _holds_answers(table: Table, name: str, outcome: Target | None) -> bool:
    if not outcome or not 2 <= table.profile(name).distinct <= max(len(outcome.classes), 2):
        return False
    return any(_said(table, name) <= answers for answers in (YES | NO, set(outcome.classes)))


def _said(table: Table, name: str) -> set[str]:
    return set(map(cells.key, table.sample_values(name).categories))


def _is_share(table: Table, name: str) -> bool:
    """Fractions from 0 to 1, or nearly: a linear model overshoots a little."""
    if table.profile(name).kind != "number" or table.profile(name).whole:
        return False
    values = table.sample_numbers(name)
    return not ((values < -0.1) | (values > 1.1)).any()


def _candidates(table: Table, outputs: Outputs, outcome: Target) -> dict[str, Predictions]:
    """The sure columns that could be audited for this outcome."""
    read = {}
    for name in outputs.sure:
        with suppress(InputError):  # a proposal never fails; loading says what is wrong with a chosen column
            if each := at_face_value(table, name, outcome):
                read[name] = each
    answers = [name for name in outputs.sure if name not in read or read[name].hard]
    for name in [name for name in read if name not in answers]:
        if outcome.class_named(name) is None and any(is_confidence(table, name, each) for each in answers):
            del read[name]
    named = {name: outcome.class_named(name) for name, each in read.items() if not each.hard}
    positive = [read[name].values for name, is_positive in named.items() if is_positive]
    others = [name for name, is_positive in named.items() if is_positive is False]
    if positive and others:  # unless they rise together, as the scores of models 1 and 2 would
        rest = np.sum([read[name].values for name in others], axis=0)
        both = np.isfinite(positive[0] + rest)
        if both.sum() > 1 and np.cov(positive[0][both], rest[both])[0, 1] <= 0:
            return {name: each for name, each in read.items() if name not in others}
    return read


def _is_probability(read: Predictions) -> bool:
    return not read.hard and not ((read.values < 0) | (read.values > 1)).any()


def _is_cut_at_half(score: Predictions, hard: Predictions) -> bool:
    differ = (score.values >= 0.5) == (hard.values == score.low_is_positive)
    return not differ[np.isfinite(score.values + hard.values)].any()


def _in_step(one: Predictions, other: Predictions) -> bool:
    """Whether no two rows are ranked one way by one and the other way by the other."""
    both = np.isfinite(one.values) & np.isfinite(other.values)
    first, second = one.rising[both], other.rising[both]
    if one.hard and other.hard:
        return bool((first == second).all())
    return bool(both.any() and (np.diff(second[np.lexsort((second, first))]) >= 0).all())

"""What the user says about a labelled table."""

from dataclasses import dataclass

from fairviz.data.choices import Reading


@dataclass(frozen=True)
class Attribute:
    """A protected attribute, and how its values become groups.

    Parameters
    ----------
    column : str
        The column that holds it.
    cuts : tuple of float, optional
        Where to cut numbers into bins. By default, many numbers are cut into thirds. () makes each a group.
    keep : tuple of str
        The values that stay groups of their own. Every other value is pooled as "Other".
    pool_below : int
        Values that have fewer rows than this are pooled.
    cut_above : bool
        Whether a number equal to a cut goes in the bin above it, as in "0.5 or more".

    Examples
    --------
    >>> attributes = (Attribute("race", keep=("White",)), Attribute("age", cuts=(40,)))
    """

    column: str
    cuts: tuple[float, ...] | None = None
    keep: tuple[str, ...] = ()
    pool_below: int = 0
    cut_above: bool = False


@dataclass(frozen=True, kw_only=True)
class LabelledChoices(Reading):
    """The role of each column of a labelled table. None asks for a proposal, and "" or () means none.

    Parameters
    ----------
    label, positive : str, optional
        The column of true outcomes, and its positive value or a cut of its numbers such as ">=0.5".
    attributes : tuple of Attribute, optional
        The protected attributes.
    features : tuple of str, optional
        The columns to learn from, with "FIRST..LAST" for a run of them, or one column of lists.
    scale : bool, optional
        False keeps numeric features in their units, as vectors.
    text, text_model : str, optional
        A column of text, and the sentence-transformers model that embeds it.
    array, match_by : str, optional
        Which matrix of a file of vectors to use, and whether it meets the rows by "id" or by "order".
    prediction : str, optional
        The column of a model's predictions or scores.
    flip : bool, optional
        Whether the predictions run backwards. None asks if they seem to.
    predicted_positive : tuple of str
        The predictions that mean positive. All others mean negative.
    scores : bool
        Read the predictions as scores, though they look like classes or codes.
    skip_unclear : bool
        Leave out the rows whose prediction is neither a class nor a score.
    allow_constant : bool
        Accept predictions that are the same for everyone.
    split, id, person : str, optional
        The columns that hold train, dev and test, that identify a row, and that keep rows in one split.
    missing : tuple of str
        Values that mean "not known", besides an empty cell.
    split_seed : int
        The seed of the random split.
    sheet, header_row, decimal : optional
        A workbook's sheet, the header's row from 1 (0 for none), and the decimal mark, "point" or "comma".

    Examples
    --------
    >>> choices = LabelledChoices(label="hired", positive="yes", attributes=(Attribute("sex"),))
    """

    label: str | None = None
    positive: str | None = None
    attributes: tuple[Attribute, ...] | None = None
    features: tuple[str, ...] | None = None
    scale: bool | None = None
    text: str | None = None
    text_model: str | None = None
    array: str | None = None
    prediction: str | None = None
    flip: bool | None = None
    predicted_positive: tuple[str, ...] = ()
    scores: bool = False
    skip_unclear: bool = False
    allow_constant: bool = False
    split: str | None = None
    id: str | None = None
    person: str | None = None
    missing: tuple[str, ...] = ()
    split_seed: int = 0

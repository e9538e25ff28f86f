"""A fitted model with its encoding, in one safetensors file. Nothing in it can run as code.

The arrays are the model's. The metadata key "fairviz" holds JSON with the format's version and the rest.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from fairviz import data
from fairviz.data import Encoding, Labelled, Source
from fairviz.debias import Model
from fairviz.docstrings import filled_from
from fairviz.errors import InputError
from fairviz.store import exports, files

VERSION = 2

_documented = filled_from("""
rows : DataFrame, ndarray or path
    The rows, in the form that they had in training. A row that cannot be used raises InputError.
vectors : ndarray or path, optional
    The rows' vectors, if the model was trained on vectors that came beside a table.
""")


@dataclass(frozen=True, eq=False)
class SavedModel:
    """A trained model with the steps that turn a table into its features. `load_model` returns one.

    Attributes
    ----------
    name : str
        The method and its settings, in words.
    label, positive : str
        The column that the model predicts, and the value of it that a prediction of 1 stands for.
    model : Model
        The weights and thresholds. `model.needs_attributes` says whether the rows must hold the attributes.
    encoding : Encoding
        How the columns became features and groups in training.

    Examples
    --------
    >>> import fairviz
    >>> saved = fairviz.load_model("model.fairviz")
    >>> saved.label, saved.positive
    ('hired', 'yes')
    """

    name: str
    model: Model
    encoding: Encoding
    label: str
    positive: str

    @classmethod
    def of(cls, dataset: Labelled, name: str, model: Model) -> "SavedModel":
        """Bundle a `model` with the encoding of the `dataset` that it was trained on, under a `name`."""
        return cls(
            name,
            _allowing_known_values(model, dataset.encoding),
            dataset.encoding,
            dataset.label,
            dataset.positive,
        )

    @_documented
    def predict(self, rows: Any, vectors: Any = None) -> pd.DataFrame:
        """Run the model.

        Parameters
        ----------
        {rows, vectors}

        Returns
        -------
        DataFrame
            For each row: its number as `row`, its ID if it has one, its `score`, the sigmoid of that as
            `probability`, and a `prediction` of 1 for the positive class or else 0.
        """
        return exports.predictions(self._encode(rows, vectors, self.model.needs_attributes), self.model)

    @_documented
    def transform(self, rows: Any, vectors: Any = None) -> np.ndarray:
        """Return the rows' features as an array, debiased if the model is INLP or LEACE.

        Parameters
        ----------
        {rows, vectors}
        """
        return self.model.transform(self._encode(rows, vectors, False).X)

    def _encode(self, rows: Any, vectors: Any, need_attributes: bool) -> "data.Encoded":
        rows, vectors = (
            Source.at(each) if isinstance(each, str | Path) else each for each in (rows, vectors)
        )
        encoded = data.encode(self.encoding, rows, vectors, need_attributes=need_attributes)
        if encoded.summary.rows_dropped:  # the answer must line up with the input
            first = encoded.summary.left_out.iloc[0]
            raise InputError(f"Row {first['row']} cannot be used: {first['reason']}. Mend or remove it.")
        return encoded

    def to_bytes(self) -> bytes:
        """Return the contents of the file that `save` writes."""
        arrays, rest = self.model.to_parts()
        about = {"name": self.name, "label": self.label, "positive": self.positive}
        header = {"version": VERSION, **about, "model": rest, "encoding": self.encoding.to_dict()}
        return save(arrays, {"fairviz": json.dumps(header)})

    def save(self, path: str | Path) -> None:
        """Write the model to `path`, for `load_model` and `fairviz apply`."""
        files.write(path, self.to_bytes())


def _allowing_known_values(model: Model, encoding: Encoding) -> Model:
    """A bin, pool or value that loading knew but no training row had gets the common threshold."""
    return model.allowing(
        {each.column: (*each.values, *filter(None, [each.other])) for each in encoding.attributes}
    )


def _from_version_1(encoding: Encoding) -> Encoding:
    """Those models read only the start of a long text, and did not record which values they pooled."""
    attributes = tuple(replace(each, pooled=None) for each in encoding.attributes)
    return replace(encoding, cut_texts=True, attributes=attributes)


def load_model(path: str | Path) -> SavedModel:
    """Open a model that was downloaded from a page, or written by a command with --save.

    Parameters
    ----------
    path : str or Path
        The model's file.

    Returns
    -------
    SavedModel
        Its `predict` and `transform` take rows like those that it was trained on.

    Examples
    --------
    After `fairviz debias people.csv --label hired --attributes sex --method leace --save model.fairviz`:

    >>> import fairviz
    >>> fairviz.load_model("model.fairviz").predict("people.csv").columns.tolist()
    ['row', 'score', 'prediction', 'probability']
    """
    try:
        with safe_open(Source.at(path).name, "numpy") as file:
            header = json.loads((file.metadata() or {})["fairviz"])
            if header["version"] > VERSION:
                raise InputError(
                    f"{path} was saved by a newer fairviz (format {header['version']}). Upgrade to open it."
                )
            model = Model.from_parts({name: file.get_tensor(name) for name in file.keys()}, header["model"])  # noqa: SIM118
        encoding = Encoding.from_dict(header["encoding"])
        if header["version"] == 1:
            encoding = _from_version_1(encoding)
        return SavedModel(
            header["name"],
            _allowing_known_values(model, encoding),
            encoding,
            header["label"],
            header["positive"],
        )
    except (SafetensorError, OSError, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(
            f"{path} is not a whole fairviz model. Give the file that --save or a page wrote."
        ) from None

"""Predictions, debiased vectors and group tables. Rows keep the input's order, number and ID."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from fairviz.data import Encoded, Labelled
from fairviz.debias import Audit, Changes, Model
from fairviz.errors import InputError
from fairviz.store import files
from fairviz.studies.debiasing.verdicts import features

TABLE_ENDINGS = (".csv", ".parquet")
VECTOR_ENDINGS = (".npz", ".parquet", ".npy")


def check_ending(path: str | None, endings: tuple[str, ...]) -> None:
    if path and Path(path).suffix.lower() not in endings:
        raise InputError(f"{path} must end in {' or '.join(endings)}.")


def check_lines_up(rows: Labelled | Encoded, name: str | None) -> None:
    """A .npy file has no room for row numbers."""
    if name and name.lower().endswith(".npy") and rows.summary.rows_dropped:
        raise InputError(
            f"Rows were left out, so {name} would not line up with the input. Use .npz or .parquet."
        )


def _matrix(rows: Labelled | Encoded) -> np.ndarray:
    return features(rows) if isinstance(rows, Labelled) else rows.X


def _keyed(rows: Labelled | Encoded, **columns: object) -> pd.DataFrame:
    table = pd.DataFrame({"row": rows.row_numbers, **columns})
    if rows.ids is not None:
        name = rows.id_column if rows.id_column and rows.id_column not in table else "id"
        table.insert(1, name, rows.ids)
    return table


def predictions(rows: Labelled | Encoded, model: Model) -> pd.DataFrame:
    scores = model.scores(_matrix(rows))
    called = scores > model.thresholds(rows.Z)
    table = _keyed(rows, score=scores, prediction=called.astype(int), probability=expit(scores))
    if isinstance(rows, Labelled):
        split = np.full(rows.n, "train", object)
        split[rows.dev], split[rows.test] = "dev", "test"
        table.insert(table.shape[1] - 3, "split", split, allow_duplicates=True)
    return table


def group_figures(audit: Audit) -> pd.DataFrame:
    """The audit's table without the columns that only repeat the audited rate for charts."""
    return audit.table.drop(columns=["depth", "count", "hits", "rate"])


def groups(audit: Audit, changes: Changes | None = None) -> pd.DataFrame:
    table = group_figures(audit).drop(columns="group").rename(columns={"name": "group"})
    if changes is None:
        return table
    moved = changes.table[["tpr_before", "gap_before", "tpr_change", "tpr_real"]]
    return table.join(moved.rename(columns={"tpr_real": "change_beyond_noise"}))


def table_bytes(table: pd.DataFrame, name: str) -> bytes:
    return table.to_parquet(index=False) if name.lower().endswith(".parquet") else files.csv_bytes(table)


def vector_bytes(rows: Labelled | Encoded, model: Model, name: str) -> bytes:
    """The format follows the ending of `name`."""
    vectors, ending, buffer = model.transform(_matrix(rows)), Path(name).suffix.lower(), io.BytesIO()
    if ending == ".parquet":
        offsets = np.arange(0, vectors.size + 1, vectors.shape[1])
        lists = pa.LargeListArray.from_arrays(offsets, vectors.ravel())
        return pd.DataFrame.to_parquet(_keyed(rows, vector=lists.to_pandas()), index=False)
    if ending == ".npz":
        ids = {} if rows.ids is None else {"ids": rows.ids.astype(str)}
        np.savez(buffer, allow_pickle=False, vectors=vectors, rows=rows.row_numbers, **ids)
    else:
        check_lines_up(rows, name)
        np.save(buffer, vectors)
    return buffer.getvalue()

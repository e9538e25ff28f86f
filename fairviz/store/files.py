"""Writing files: whole or not at all, never over an input, and with text that stays text."""

import secrets
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fairviz.errors import InputError

# A spreadsheet runs a cell that starts like this, unless it is only a number.
_FORMULA = r"^(?![+-]?\d+(?:\.\d+)?$)(\s*[=+\-@]|[\t\r])"


def check_targets(targets: Iterable[str | Path | None], inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work is done, a target that is an input, is named twice, or cannot be written."""
    paths = [Path(each) for each in targets if each]
    sources = [Path(each) for each in inputs if Path(each).exists()]
    for path in paths:
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the inputs. Choose another name for the output.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
        if [each.resolve() for each in paths].count(path.resolve()) > 1:
            raise InputError(f"{path} is named for two outputs. Give each its own file.")


def write(target: str | Path, content: bytes) -> None:
    path = Path(target).resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(_FORMULA, r"'\1", regex=True)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 CSV for a spreadsheet. Text that would run as a formula gets a leading apostrophe."""
    columns = [
        cells if pd.api.types.is_numeric_dtype(cells) else _as_text(cells) for _, cells in table.items()
    ]
    header = list(_as_text(table.columns.to_series()))
    return pd.concat(columns, axis=1).to_csv(index=False, header=header).encode("utf-8-sig")

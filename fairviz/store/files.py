"""Writing files: whole or not at all, never over an input, no more open than before, with text as text."""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
        with _writing(path):
            if path.exists() and any(path.samefile(source) for source in sources):
                raise InputError(f"{path} is one of the inputs. Choose another name for the output.")
            real = _real(path)
            if path.is_dir() or not real.parent.is_dir():
                raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
            if [_real(each) for each in paths].count(real) > 1:
                raise InputError(f"{path} is named for two outputs. Give each its own file.")
            old = _replaceable(path)
            if old and not stat.S_ISCHR(old.st_mode) and _is_printed_to(old):
                raise InputError(f"{path} is where this command prints. Give the output a file of its own.")
            if old is None or stat.S_ISREG(old.st_mode):
                tempfile.TemporaryFile(dir=real.parent).close()


def write(target: str | Path, content: bytes) -> None:
    """A file that is there keeps its permissions, and a link is followed. A pipe or device is written to."""
    with _writing(target):
        old = _replaceable(Path(target))
        if old and not stat.S_ISREG(old.st_mode):
            Path(target).write_bytes(content)
            return
        path = _real(Path(target))
        temporary = path.with_name(f".{secrets.token_hex(8)}.part")
        temporary.touch(0o600 if old else 0o666, exist_ok=False)
        try:
            temporary.write_bytes(content)
            if old:
                _copy_permissions(path, old, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _writing(target: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises its own error for a loop of links


def _replaceable(path: Path) -> os.stat_result | None:
    """The status of what is there now. Root may write to anything, so the mode is asked too."""
    try:
        old = path.stat()
    except FileNotFoundError:
        return None
    if not old.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only. Choose another name, or make it writable.")
    return old


def _is_printed_to(status: os.stat_result) -> bool:
    with suppress(OSError):  # a stream may be closed
        return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
    return False


def _copy_permissions(path: Path, old: os.stat_result, temporary: Path) -> None:
    """Only root can give a file away. If the group cannot be kept, its rights pass to no other group."""
    if os.name == "posix":
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, *owner)
    if temporary.stat().st_gid == old.st_gid:
        shutil.copystat(path, temporary)  # access control lists too
        os.utime(temporary)
    else:
        temporary.chmod(stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(_FORMULA, r"'\1", regex=True)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 CSV for a spreadsheet. Text that would run as a formula gets a leading apostrophe."""
    columns = [
        cells if pd.api.types.is_numeric_dtype(cells) else _as_text(cells) for _, cells in table.items()
    ]
    header = list(_as_text(table.columns.to_series()))
    return pd.concat(columns, axis=1).to_csv(index=False, header=header).encode("utf-8-sig")

"""One file, whether it lies on disk or was uploaded."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from gzip import BadGzipFile, GzipFile
from pathlib import Path, PurePath
from typing import Any, Self

from fairviz.data import limits
from fairviz.data.cache import Cache
from fairviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Source:
    r"""A file to load: `Source.at(path)` for one on disk, or `Source(name, data)` for one in memory.

    Parameters
    ----------
    name : str
        What messages call the file. Its ending tells the format.
    data : bytes, optional
        The file's content.

    Attributes
    ----------
    size : int
        The file's length in bytes.
    digest : str
        The SHA-256 of its content.

    Examples
    --------
    >>> Source("homes.csv", b"x,y\n1,2\n").size
    8
    """

    name: str
    data: bytes | None = field(default=None, repr=False)
    path: Path | None = None
    stamp: tuple[int, int] = (0, 0)  # the size and time of change of the file at `path`
    cache: Cache = field(default_factory=Cache, init=False, repr=False)  # of what was read from it

    @classmethod
    def at(cls, path: str | Path, name: str | None = None) -> Self:
        """The file at `path`, which messages call `name` if one is given."""
        if not Path(path).is_file():
            raise InputError(f"There is no file called {path}. Check the name and the folder.")
        status = Path(path).stat()
        return cls(name or str(path), path=Path(path), stamp=(status.st_size, status.st_mtime_ns))

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else len(self.data or b"")

    @property
    def gzipped(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def suffix(self) -> str:
        """The format's ending, in lower case and without any .gz."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def digest(self) -> str:
        with self._open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def read(self) -> bytes:
        """The whole content, gunzipped."""
        with self._open() as file:
            if not self.gzipped:
                return file.read() if self.data is None else self.data
            try:
                return self._gunzip(GzipFile(fileobj=file))
            except (BadGzipFile, EOFError, zlib.error) as error:
                raise InputError(f"{self.name} is not a whole gzip file ({error}). Pack it again.") from None

    def read_json(self) -> Any:
        content = self.read()
        limits.check_bytes(len(content), limits.JSON_BYTES, self.name)
        try:
            return json.loads(content)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.name} is not valid JSON: {error}.") from None

    def check_zip(self, content: bytes, limit: int) -> None:
        """Refuse a zip-based format that would unpack past `limit`."""
        if zipfile.is_zipfile(io.BytesIO(content)):
            size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
            limits.check_bytes(size, limit, f"{self.name}, unpacked,")

    def _gunzip(self, packed: GzipFile) -> bytes:
        """Measure first and keep nothing, so that a file past the limit costs no memory."""
        size = packed.seek(limits.UNPACKED_BYTES + 1)
        limits.check_bytes(size, limits.UNPACKED_BYTES, f"{self.name}, unpacked,")
        packed.seek(0)
        return packed.read(size)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            limits.check_bytes(self.size, limits.FILE_BYTES, self.name)
            if self.size == 0:
                raise InputError(f"{self.name} is empty.")
            with self.path.open("rb") if self.path else io.BytesIO(self.data or b"") as file:
                yield file
        except OSError as error:
            raise InputError(f"{self.name} cannot be opened: {error.strerror}.") from None


def identities(*sources: Source | None) -> list[tuple[str, str] | None]:
    """Content and bare name. Cached results quote a file's name, so two names must not share one."""
    return [(each.digest, PurePath(each.name).name) if each else None for each in sources]


def digest_of(*parts: Any) -> str:
    """One digest for JSON-able parts, such as files' digests and choices."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

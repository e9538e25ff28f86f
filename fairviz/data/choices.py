"""What the user says about how a file is read."""

from dataclasses import asdict, dataclass
from typing import Any

DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read the main file, where that cannot be seen from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counting from 1; 0 for no header
    decimal: str | None = None  # "point" or "comma"; settles 1.234, in every file
    match_by: str | None = None  # "id" or "order"; how a file of vectors meets the rows

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

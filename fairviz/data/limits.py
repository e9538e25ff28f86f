"""How much can be loaded. Each limit is checked before the memory is spent."""

from fairviz.errors import InputError
from fairviz.limits import GROUPS as GROUPS

FILE_BYTES = 2 * 1024**3
UNPACKED_BYTES = 4 * 1024**3
JSON_BYTES = 256 * 1024**2  # GeoJSON is parsed whole
SHEET_BYTES = 512 * 1024**2  # so is a workbook, once unzipped
ROWS = 10_000_000
COLUMNS = 10_000
DIMENSIONS = 8_192
CELLS = 500_000_000  # rows x dimensions
COSTS = 100_000_000  # points x sites
ATTRIBUTE_VALUES = 100
CLASSES = 1_000
ATTRIBUTES = 8
CATEGORIES = 200  # indicators per text feature; rarer values get none
KEPT_BYTES = 1024**3  # kept for reuse by one file or dataset: parsed tables, embedded text, searches
KEPT_VALUES = 8


def check(count: int, limit: int, what: str, mend: str) -> None:
    """Refuse a count above its limit. `what` has a {} for the count."""
    if count > limit:
        before, _, after = what.rpartition("{}")
        raise InputError(f"{before}{count:,}{after}, and the limit is {limit:,}. {mend}")


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is over the limit of {limit // 1024**2:,} MB. Keep fewer rows or columns.")


def check_costs(name: str, points: int, sites: int) -> None:
    check(points * sites, COSTS, f"{name} needs {{}} costs", "Keep fewer points or sites.")


def check_matrix(rows: int, dimensions: int, name: str) -> None:
    check(rows, ROWS, f"{name} has {{}} rows", "Keep a sample.")
    check(dimensions, DIMENSIONS, f"{name} gives {{}} dimensions", "Use fewer.")
    check(rows * dimensions, CELLS, f"{name} gives {{}} numbers", "Keep fewer rows or dimensions.")

"""A column that holds a vector in each cell."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import cells, limits
from fairviz.data.sieve import Sieve
from fairviz.errors import InputError


def read_lists(sieve: Sieve, name: str, dtype: type = np.float32) -> np.ndarray:
    """A column of lists, typed or written as "[0.1, 0.2]". Rows of an odd length are left out."""
    table = sieve.table
    column = table.data[table.find(name)]
    if not cells.is_list(column):
        bare = pc.utf8_trim(pc.replace_substring(cells.texts(column), ",", " "), "[] \r\n")
        column = pc.ascii_split_whitespace(pc.if_else(pc.equal(bare, ""), None, bare))
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    width = int(np.bincount(lengths[lengths > 0], minlength=1).argmax())
    limits.check_matrix(table.n, width, table.name)
    whole = (lengths == width) & (lengths > 0)
    sieve.drop(~whole, lambda i: f'"{name}" has {lengths[i]} numbers where other rows have {width}')
    try:
        flat = pc.list_flatten(column if whole.all() else column.filter(whole)).cast(
            pa.from_numpy_dtype(dtype), safe=False
        )
    except pa.ArrowException as error:
        raise InputError(
            f'The lists in column "{name}" of {table.name} must hold only numbers. {error}'
        ) from None
    X: np.ndarray = np.zeros((table.n, width), dtype)
    X[whole] = flat.to_numpy().reshape(whole.sum(), width)
    return X

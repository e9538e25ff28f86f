"""Matrices from .npy, .npz and safetensors files. Nothing is ever unpickled."""

import io
import math
import zipfile
import zlib
from typing import IO

import numpy as np
import pyarrow as pa

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.files.source import Source
from fairviz.data.tables.cells import key, quoted, texts
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.vector_cells import likely_vectors
from fairviz.errors import InputError, Question

ID_ARRAYS = {"id", "ids", "key", "keys", "words", "names", "vocab", "index"}
TENSOR_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "I8": "i1", "U8": "u1"}


def read_array(
    source: Source, name: str | None = None, id_name: str = ""
) -> tuple[np.ndarray, np.ndarray | None]:
    """The file's one matrix, or the one called `name`, and its rows' IDs as text if it holds any."""
    content = source.read()
    try:
        if source.suffix == ".npy":
            arrays, name = {"": _npy(source, io.BytesIO(content))}, None
        else:
            arrays = _npz(source, content) if source.suffix == ".npz" else _safetensors(content)
    except InputError:
        raise
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source.name} is not a whole {source.suffix} file: {error}") from None
    matrices = [each for each, array in arrays.items() if array.ndim == 2 and array.dtype.kind in "fiub"]
    if not matrices:
        shapes = ", ".join(f"{array.shape} of {array.dtype}" for array in arrays.values())
        raise InputError(f"{source.name} holds no matrix of numbers with a row per item. It holds: {shapes}.")
    likely = likely_vectors(matrices, [arrays[each].dtype.kind != "f" for each in matrices])
    if name not in matrices and (name or len(likely) > 1):
        answers = (answer(f'The vectors are "{each}"', array=each) for each in likely)
        raise Question(f"{source.name} holds the matrices {quoted(matrices)}.", *answers)
    matrix = arrays[name or likely[0]]
    if not matrix.size:
        raise InputError(f"{source.name} holds an empty matrix.")
    limits.check_matrix(len(matrix), matrix.shape[1], source.name)
    along = [each for each, array in arrays.items() if array.shape in ((len(matrix),), (len(matrix), 1))]
    along = [each for each in along if arrays[each] is not matrix]
    for found in (
        [each for each in along if key(each) == key(id_name)],
        [each for each in along if key(each) in ID_ARRAYS or sounds_like(each, "id")],
        [each for each in along if _tells_rows_apart(each, arrays[each])],
    ):
        if found:
            return matrix, _as_text(
                max((arrays[each].ravel() for each in found), key=lambda x: len(np.unique(x)))
            )
    return matrix, None


def _tells_rows_apart(name: str, array: np.ndarray) -> bool:
    """Words, or whole numbers that np.savez was given no name for."""
    kinds = "SUiu" if name.startswith("arr_") and len(array) >= 20 else "SU"
    return array.dtype.kind in kinds and len(np.unique(array)) == len(array)


def _as_text(ids: np.ndarray) -> np.ndarray:
    if ids.dtype.kind == "S":
        ids = np.strings.decode(ids, "utf-8", "replace")
    return texts(pa.chunked_array([ids.tolist()])).fill_null("").to_numpy()


def _npy(source: Source, file: IO[bytes]) -> np.ndarray:
    """The header is checked before any memory is set aside for the numbers."""
    old = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(
        file
    )
    if dtype.hasobject:
        raise InputError(
            f"{source.name} holds pickled Python objects, which could run code and are never opened. "
            "Save vectors with .astype('float32') and IDs with .astype(str)."
        )
    if len(shape) == 2:
        limits.check_matrix(shape[0], shape[1], source.name)
    limits.check_bytes(math.prod(shape) * dtype.itemsize, limits.UNPACKED_BYTES, f"{source.name}, unpacked,")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _npz(source: Source, content: bytes) -> dict[str, np.ndarray]:
    source.check_zip(content, limits.UNPACKED_BYTES)
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name.removesuffix(".npy"): _npy(source, archive.open(name)) for name in archive.namelist()}


def _safetensors(content: bytes) -> dict[str, np.ndarray]:
    import safetensors

    try:
        tensors = safetensors.deserialize(content)
    except safetensors.SafetensorError as error:
        raise ValueError(error) from None
    arrays = {}
    for name, tensor in sorted(tensors, key=lambda each: each[0]):
        if tensor["dtype"] == "BF16":  # the upper half of a float32; NumPy has no such type
            flat = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        elif tensor["dtype"] in TENSOR_TYPES:
            flat = np.frombuffer(tensor["data"], TENSOR_TYPES[tensor["dtype"]])
        else:
            continue
        arrays[name] = flat.reshape(tensor["shape"])
    return arrays

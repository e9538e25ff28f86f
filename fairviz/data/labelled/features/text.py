"""Raw text to vectors, with a sentence-transformers model."""

import math
from copy import deepcopy
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from fairviz.data import limits
from fairviz.data.files.readers import cache_of
from fairviz.data.files.source import digest_of
from fairviz.data.labelled.features.encoding import Encoding
from fairviz.data.tables.row_filter import RowFilter
from fairviz.errors import InputError
from fairviz.progress import Progress

BATCH = 64


def embed_column(row_filter: RowFilter, encoding: Encoding, progress: Progress) -> np.ndarray:
    """A vector for each row of the table. Its source keeps them, so a change of role embeds nothing again."""
    column, model_name = encoding.features[0].column, encoding.text_model or ""
    texts = row_filter.table.texts(column)
    row_filter.drop(texts == "", f'the text in "{column}" is empty')
    digest = digest_of(model_name, encoding.cut_texts, texts.tolist())
    X, long = cache_of(row_filter.table).get(
        digest,
        lambda: _embed_whole(texts, model_name, encoding.cut_texts, progress),
        lambda embedded: embedded[0].nbytes,
    )
    if count := (long & row_filter.used).sum():
        fate = "Each was embedded in parts, which were averaged."
        if encoding.cut_texts:
            fate = "Only the start of each was read, as when this model was trained."
        row_filter.note(
            f'In {count:,} of the rows, "{column}" is longer than {model_name} reads at once. {fate}'
        )
    return X


def _embed_whole(
    texts: np.ndarray, model_name: str, cut: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The vectors, and which texts are too long for the model. Their parts count by their tokens."""
    progress(0, "Loading the text model")
    model = _model(model_name)
    windows = _long_texts(model, texts, progress)
    long = np.isin(np.arange(len(texts)), list(windows))
    if cut or not windows:
        return _embed(texts, model, progress), long
    parts = [text for each in windows.values() for text, _ in each]
    vectors = _embed(np.concatenate([texts[~long], np.array(parts, object)]), model, progress)
    X, at = np.empty((len(texts), vectors.shape[1]), np.float32), (~long).sum()
    X[~long] = vectors[:at]
    for row, each in windows.items():
        own, at = vectors[at : at + len(each)], at + len(each)
        X[row] = np.average(own, axis=0, weights=[tokens or 1 for _, tokens in each])
        if np.allclose(np.linalg.norm(own, axis=1), 1, atol=1e-3):  # as long as the model's other vectors
            X[row] /= np.linalg.norm(X[row])
    return X, long


def _long_texts(model: Any, texts: np.ndarray, progress: Progress) -> dict[int, list[tuple[str, int]]]:
    """By row, each text that the model would cut, in parts that fit, with their numbers of tokens."""
    if not model.max_seq_length or not hasattr(model.tokenizer, "num_special_tokens_to_add"):
        return {}
    tokenizer = deepcopy(model.tokenizer)  # counting switches its truncation off, and jobs share the model

    def tokens(text: str) -> int:
        return len(tokenizer(text, add_special_tokens=False, truncation=False, verbose=False)["input_ids"])

    prompt = model.prompts.get(model.default_prompt_name) or ""
    room = max(model.max_seq_length - tokenizer.num_special_tokens_to_add() - tokens(prompt), 1)

    def split(text: str) -> list[tuple[str, int]]:
        count = tokens(text)
        if count <= room or len(text) < 2:
            return [(text, count)]
        size = len(text) // math.ceil(1.1 * count / room) or 1
        aims = range(size, len(text) - size + 1, size)
        ends = [0, *(max(text.rfind(" ", aim - size // 4, aim), 0) or aim for aim in aims), len(text)]
        return [each for start, end in pairwise(ends) for each in split(text[start:end])]

    found = {}
    for row, text in enumerate(texts):
        if len(text.encode()) >= room:  # a token takes at least a byte
            progress(0, "Measuring the texts")
            if len(parts := split(text)) > 1:
                found[row] = parts
    return found


def _embed(texts: np.ndarray, model: Any, progress: Progress) -> np.ndarray:
    width = model.encode([""], show_progress_bar=False).shape[1]
    limits.check_matrix(len(texts), width, "The text model")
    X = np.empty((len(texts), width), np.float32)
    order = np.argsort([-len(text) for text in texts], kind="stable")  # like lengths need least padding
    for start in range(0, len(texts), BATCH):
        progress(start / len(texts), f"Embedding text: {start:,} of {len(texts):,}")
        rows = order[start : start + BATCH]
        X[rows] = model.encode(texts[rows].tolist(), batch_size=BATCH, show_progress_bar=False)
    return X


@lru_cache(1)
def _model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError(
            'Embedding text needs an extra. In the fairviz folder run: pip install ".[text]"'
        ) from None
    try:
        return SentenceTransformer(name, trust_remote_code=False, model_kwargs={"use_safetensors": True})
    except (OSError, ValueError) as error:
        raise InputError(
            f'The text model "{name}" could not be loaded. Give a folder or a name on Hugging Face, with '
            f"safetensors weights. {str(error).partition(chr(10))[0][:200]}"
        ) from None

"""Raw text to vectors, with a sentence-transformers model."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from cachetools import LRUCache

from fairviz.data import limits
from fairviz.data.sieve import Sieve
from fairviz.data.source import digest_of
from fairviz.errors import InputError
from fairviz.progress import Progress

BATCH = 64

_kept: LRUCache[str, np.ndarray] = LRUCache(limits.KEPT_BYTES // 2, lambda X: X.nbytes)
_lock = threading.Lock()


def embed_column(sieve: Sieve, column: str, model_name: str, progress: Progress) -> np.ndarray:
    """A vector for each row of the table. They are kept, so that a change of role embeds nothing again."""
    texts = sieve.table.texts(column)
    sieve.drop(texts == "", f'the text in "{column}" is empty')
    digest = digest_of(model_name, texts.tolist())
    with _lock:
        X = _kept.get(digest)
    if X is None:
        X = _embed(texts, model_name, progress)
        with _lock:
            if X.nbytes <= _kept.maxsize:
                _kept[digest] = X
    return X


def _embed(texts: np.ndarray, model_name: str, progress: Progress) -> np.ndarray:
    progress(0, "Loading the text model")
    model = _model(model_name)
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

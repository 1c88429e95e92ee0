"""Vectors that say what documents mean: the caller's own, or those of a sentence model."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.fields.records import Documents, records_of
from carrotpy.kernels import Floats
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import TextParameters
from carrotpy.text.analysis import analyse

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
AUTO_MODELS = {ENGLISH_MODEL: 128, MULTILINGUAL_MODEL: 96}
"""The models that `auto` chooses from, and how many tokens of a document each reads."""

Model = str | PathLike[str]
"""`auto`, a name on the Hugging Face hub, or a folder."""

Progress = Callable[[int, int], object]
"""Is told how many distinct texts are done, and how many there are. It may raise, to stop the work."""

_MIN_ENGLISH_SHARE = 0.9  # of the words, for the English model
_LANGUAGE_SAMPLE, _SAMPLED_CHARACTERS = 300, 1_000
_MAX_CHARACTERS_PER_TOKEN = 16  # the rest of a long text would be tokenised only to be dropped
_BATCH = 64
_MODELS_KEPT = 2

_lock = threading.Lock()  # a model is loaded once, and its tokeniser serves one thread at a time


class Embeddings(NamedTuple):
    vectors: Floats
    """A row for each document, of unit length or all zeros."""
    model: str = ""
    """The hub name or the folder of the model that made them, if that is known."""


def checked(given: Any, count: int) -> Embeddings:
    """The embeddings of so many documents, from anything that NumPy reads as a matrix."""
    vectors, model = given if isinstance(given, Embeddings) else (given, "")
    try:
        matrix = np.asarray(vectors)
    except (TypeError, ValueError, RuntimeError):
        matrix = np.asarray(None)
    if matrix.dtype.kind not in "fiub":
        raise InputError("Embeddings must be a dense array of numbers, with a row for each document.")
    if not count and not matrix.size:
        return Embeddings(np.zeros((0, matrix.shape[-1]), np.float32), model)
    if matrix.ndim != 2 or len(matrix) != count or not matrix.shape[1]:
        raise InputError(
            f"Embeddings need a row for each document. Documents: {count:,}. Their shape: {matrix.shape}."
        )
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64, casting="unsafe"))
    if not np.isfinite(lengths).all():
        raise InputError(f"Row {np.isfinite(lengths).argmin()} of the embeddings holds NaN or infinity.")
    # Rows that have unit length already are left exactly as they are, so saving and loading changes nothing.
    lengths[(lengths == 0) | np.isclose(lengths, 1)] = 1
    unit = np.divide(matrix, lengths[:, None], out=np.empty(matrix.shape, np.float32), casting="unsafe")
    return Embeddings(unit, model)


def embed(
    documents: Documents,
    model: Model = "auto",
    *,
    language: str = "auto",
    progress: Progress | None = None,
    download: bool = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Embeddings:
    """Embed each distinct text once. Without `download`, the model must be on this machine already."""
    documents = records_of(documents, limits=limits).documents
    name = model_names(model)[0] if model != "auto" else _auto_model(documents, language)
    with _lock:
        encoder = _encoder(name, download)
    longest = _MAX_CHARACTERS_PER_TOKEN * min(encoder.max_seq_length or 10**6, 10**6)
    texts = [_text(document)[:longest] for document in documents]
    # Texts of like length share a batch, and the order of the input has no say in which.
    distinct = sorted(set(texts) - {""}, key=lambda text: (-len(text), text))
    batches = []
    for start in range(0, len(distinct), _BATCH):
        if progress:
            progress(start, len(distinct))
        with _lock:
            batches.append(encoder.encode(distinct[start : start + _BATCH], show_progress_bar=False))
    if progress:
        progress(len(distinct), len(distinct))
    with _lock:
        blank = np.zeros_like(batches[0][:1] if batches else encoder.encode(["."], show_progress_bar=False))
    rows = {text: row for row, text in enumerate([*distinct, ""])}
    vectors = np.concatenate([*batches, blank])[[rows[text] for text in texts]]
    return checked(Embeddings(vectors, name), len(texts))


def model_names(model: Model) -> list[str]:
    """What `Embeddings.model` may be for this choice of model."""
    if not isinstance(model, str | PathLike) or not (name := fspath(model)).strip():
        raise InputError("The model must be auto, a name on the Hugging Face hub, or a folder.")
    if model == "auto":
        return list(AUTO_MODELS)
    folder = Path(name).expanduser()
    if folder.is_dir():
        return [str(folder.resolve())]
    return [
        name
        if "/" in name or f"sentence-transformers/{name}" not in AUTO_MODELS
        else f"sentence-transformers/{name}"
    ]


def _auto_model(documents: Sequence[Document], language: str) -> str:
    if language == "auto":
        texts = sorted({_text(document)[:_SAMPLED_CHARACTERS] for document in documents})
        analysis = analyse(texts[:: max(1, len(texts) // _LANGUAGE_SAMPLE)], TextParameters())
        is_english = np.array(analysis.languages)[analysis.term_languages[analysis.terms]] == "en"
        language = "en" if is_english.sum() >= _MIN_ENGLISH_SHARE * len(is_english) else "other"
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL


def _text(document: Document) -> str:
    return ". ".join(filter(None, (document.title.strip(), document.snippet.strip())))


@lru_cache(maxsize=_MODELS_KEPT)
def _encoder(name: str, download: bool) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError(
            "A sentence model needs the `models` extra. In the checkout, run: pip install -e '.[models]'"
        ) from None
    try:
        encoder = SentenceTransformer(name, trust_remote_code=False, local_files_only=not download)
    except Exception as error:  # the hub, the file system and PyTorch each have their own
        reason = next(iter(str(error).splitlines()), "")
        raise InputError(f"Cannot load the model {name}: {reason}") from error
    if name in AUTO_MODELS:
        encoder.max_seq_length = AUTO_MODELS[name]
    return encoder

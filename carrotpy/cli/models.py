"""The --model flag, and the progress of embedding."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from carrotpy.cli.terminal import progress
from carrotpy.documents import Document
from carrotpy.limits import Limits

if TYPE_CHECKING:
    from carrotpy.features.embeddings import Embeddings, Progress

model_option = click.option(
    "--model",
    metavar="auto|NAME|FOLDER",
    help="Also compare documents by meaning, with a sentence model from the Hugging Face hub or a folder. "
    "It needs the `models` extra.",
)


@contextmanager
def embedding_progress() -> Iterator["Progress"]:
    with progress("Embedding") as advance:
        yield lambda done, total: advance(done / max(total, 1))


def embedded(
    documents: Sequence[Document], model: str | None, language: str, limits: Limits
) -> "Embeddings | None":
    if model is None:
        return None
    from carrotpy.features.embeddings import embed

    with embedding_progress() as advance:
        return embed(documents, model, language=language, progress=advance, limits=limits)

"""The documents that a file gives an index."""

from pathlib import Path

from carrotpy.documents import Document
from carrotpy.files.contents import Skipped
from carrotpy.files.reading import ReadOptions, read_whole
from carrotpy.limits import Limits


def documents_in(
    path: Path, address: str, options: ReadOptions, limits: Limits
) -> tuple[list[Document], list[Skipped]]:
    """A file that is one document is given `address`; records have their own."""
    reading = read_whole(path, options, limits)
    documents = [document for search in reading.searches for document in search.documents]
    if len(documents) == 1 and not reading.columns:
        documents = [documents[0]._replace(url=address)]
    return documents, reading.skipped

"""What goes in: documents, and the searches that hold them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

PARTS = ("title", "snippet", "url")

ADDRESSES = "addresses"
"""The field in which a document that is a search query lists its results, for the `topics` algorithm."""

Texts = tuple[str, str, str]
"""A document's title, snippet and address."""


class _NoFields(Mapping[str, Any]):
    """Empty for good, so that documents can share it. Unlike a mapping proxy, it can be pickled."""

    def __getitem__(self, name: str) -> Any:
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "{}"


NO_FIELDS: Mapping[str, Any] = _NoFields()


class Document(NamedTuple):
    """A search result or a record. Its title, snippet and address are plain text."""

    title: str = ""
    snippet: str = ""
    url: str = ""
    fields: Mapping[str, Any] = NO_FIELDS
    """Its other fields, with their types. They come out in exports. Only `ADDRESSES` is evidence."""

    @property
    def texts(self) -> Texts:
        return self.title, self.snippet, self.url

    def as_dict(self) -> dict[str, Any]:
        """One flat record."""
        record = {"title": self.title, "snippet": self.snippet, "url": self.url}
        return record | {name: value for name, value in self.fields.items() if name not in record}

    def __hash__(self) -> int:
        return hash(self.texts)


@dataclass(frozen=True, slots=True)
class Search:
    """A query and its results in rank order, from a source or a file."""

    query: str
    documents: Sequence[Document]
    problems: Sequence[str] = ()
    """Why some results are missing. Empty when the search is complete."""
    topics: Sequence[Sequence[str]] = ()
    """Each document's true subtopics, if the search is labelled. Empty, or as long as `documents`."""
    subtopics: Mapping[str, str] = field(default_factory=dict)
    """A description of each subtopic."""
    model_written: bool = False
    """The results and their labels were made up by a language model."""
    about: Mapping[str, Any] = field(default_factory=dict)
    """What else a file says of the search as a whole, such as its id or its clicks."""

"""What goes in: documents, and the searches that hold them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from carrotpy.errors import InputError

PARTS = ("title", "snippet", "url")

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
    """Its other fields, with their types. They play no part in grouping, and come out again in exports."""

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


DocumentLike = str | Document | Mapping[str, Any] | None


def fields_of(items: Iterable[DocumentLike]) -> list[Texts]:
    """Accept strings, and mappings with any of `title`, `snippet` and `url`."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"Documents must be a list of strings or mappings, not {type(items).__name__}.")
    found: list[Texts] = []
    for item in items:
        if isinstance(item, Document):
            title, snippet, url, _ = item
        elif isinstance(item, str) or item is None:
            title, snippet, url = "", item or "", ""
        elif not isinstance(item, dict) and not isinstance(item, Mapping):
            raise InputError(
                f"Document {len(found)} is {type(item).__name__}; expected a string or a mapping."
            )
        elif "title" in item or "snippet" in item or not item:
            title, snippet, url = item.get("title", ""), item.get("snippet", ""), item.get("url", "")
        else:
            raise InputError(
                f"Document {len(found)} has no title or snippet, but {', '.join(map(str, item))}."
            )
        is_text = type(title) is type(snippet) is type(url) is str
        found.append(
            (title, snippet, url) if is_text else (_as_text(title), _as_text(snippet), _as_text(url))
        )
    return found


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return "\n".join(map(_as_text, value))
    return "" if value is None or value != value else str(value)  # NaN is a data frame's empty cell

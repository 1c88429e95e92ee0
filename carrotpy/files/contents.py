"""What every reader gives: records before their fields are chosen, and what was left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from carrotpy.fields.guessing import Fields


class Skipped(NamedTuple):
    """A row, sheet or file that gave no record."""

    reason: str
    line: int = 0
    """The row's first line, from 1; 0 for a whole sheet or file."""
    text: str = ""
    place: str = ""
    """The file and the sheet."""
    files: int = 0
    """How many whole files this stands for."""

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.place, f"line {self.line}" if self.line else ""]))
        return f"{place}{': ' if place else ''}{self.reason}{f' ({self.text})' if self.text else ''}"


class Dialect(NamedTuple):
    """How a spreadsheet program writes CSV, and so how it expects to read it."""

    separator: str = ","
    decimal_mark: str = "."
    encoding: str = "utf-8-sig"


@dataclass(slots=True)
class Page:
    """The records of one search, or of one page of it."""

    records: list[Any]
    query: str = ""
    about: Mapping[str, Any] = field(default_factory=dict)
    fields: Fields | None = None
    """Where the layout keeps a document's parts; None if they have to be guessed."""
    html: bool | None = None
    """Whether the layout's texts are HTML; None if that has to be judged."""
    offset: int | None = None
    """In a search service's reply, a number that grows from each page of the search to the next."""


@dataclass(slots=True)
class Contents:
    """A file, or one sheet of it."""

    pages: list[Page]
    skipped: list[Skipped] = field(default_factory=list)
    separator: str | None = None
    """Empty in a text with one column; None in what is no delimited text."""
    is_article: bool = False
    name: str = ""
    format: str = ""
    encoding: str = ""
    sheet: str = ""
    sheets: Sequence[str] = ()
    """The names of all the sheets of its workbook."""

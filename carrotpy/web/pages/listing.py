"""Results as they are read: a title, a passage or the whole text with its marks, and a few fields."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from carrotpy.clusters import Piece
from carrotpy.documents import Document
from carrotpy.fields.paths import as_text
from carrotpy.web.pages.columns import LONGEST_VALUE, Column, entries, is_number
from carrotpy.web.pages.groups import Group
from carrotpy.web.pages.i18n import amount
from carrotpy.web.pages.matching import Span

PAGE_SIZE = 25
TITLE_CHARACTERS = 400
SNIPPET_CHARACTERS = 480
LEAD_CHARACTERS = 120
MOST_ENTRIES = 3

_WEB_PREFIX = re.compile(r"^https?://(?:www\.)?(?=.)")


class Marked(NamedTuple):
    """A text, with the places of a group's phrases and of the query's words."""

    text: str
    phrases: Sequence[Span] = ()
    words: Sequence[Span] = ()

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Marked":
        edges = pairwise(accumulate((len(piece.text) for piece in pieces), initial=0))
        marks = [span for span, piece in zip(edges, pieces, strict=True) if piece.marked]
        return cls("".join(piece.text for piece in pieces), marks)

    def exceeds(self, room: int) -> bool:
        return len(self.text) > room + LEAD_CHARACTERS

    def html(self, room: int | None = None) -> Markup:
        """All of it; or about `room` characters, cut between words, that hold the first mark."""
        text, start, end = self.text, 0, len(self.text)
        if room and self.exceeds(room):
            first = min(self.words or self.phrases, default=(0, 0))[0]
            if first > room // 2:
                start = text.find(" ", first - LEAD_CHARACTERS, first) + 1 or first
            if start + room < end:
                end = max(text.rfind(" ", start + room // 2, start + room), 0) or start + room
        return Markup("".join(["… " * (start > 0), *self._stretches(start, end), " …" * (end < len(text))]))

    def _stretches(self, start: int, end: int) -> Iterator[str]:
        if not (self.phrases or self.words):
            yield escape(self.text[start:end])
            return
        kinds = bytearray(len(self.text))
        for kind, spans in enumerate((self.phrases, self.words), 1):
            for first, last in spans:
                kinds[first:last] = bytes([kind]) * (last - first)
        inner = (edge for span in (*self.phrases, *self.words) for edge in span if start < edge < end)
        edges = {edge for edge in inner if kinds[edge] != kinds[edge - 1]}
        for first, last in pairwise(sorted({start, *edges, end})):
            yield ("{}", "<mark>{}</mark>", '<mark class="query">{}</mark>')[kinds[first]].format(
                escape(self.text[first:last])
            )


class Fact(NamedTuple):
    """One field of one result."""

    name: str
    """Empty if the value speaks for itself."""
    values: list[tuple[str, str]]
    """Each with the filter that it stands for, if any."""
    has_more: bool = False


class Hit(NamedTuple):
    position: int
    title: Markup
    snippet: Markup
    url: str
    site: str
    """Empty unless `url` is safe to link to."""
    facts: list[Fact]
    groups: Sequence[Group] = ()
    """Those that hold it, apart from the chosen ones and their parents."""
    has_more: bool = False
    """Whether opening it would show more."""
    is_whole: bool = False


class Listing(NamedTuple):
    hits: list[Hit]
    page: int
    total: int

    @property
    def first(self) -> int:
        return (self.page - 1) * PAGE_SIZE + 1

    @property
    def last(self) -> int:
        return min(self.page * PAGE_SIZE, self.total)


def brief_facts(columns: Sequence[Column], position: int) -> list[Fact]:
    facts = []
    for column in columns:
        value = column.values[position]
        if not (texts := entries(value)):
            continue
        if column.kind in ("text", "list"):
            values = [(_cut(text), f"{column.name}={text}") for text in texts[:MOST_ENTRIES]]
        else:
            values = [(_displayed(value, column.kind == "number"), "")]
        facts.append(Fact(column.name if column.needs_name else "", values, len(texts) > MOST_ENTRIES))
    return facts


def all_facts(document: Document) -> list[Fact]:
    texts = {str(name): _displayed(value).replace("\n", "; ") for name, value in document.fields.items()}
    return [Fact(name, [(text, "")]) for name, text in texts.items() if text.strip()]


def _displayed(value: Any, is_amount: bool = False) -> str:
    if is_amount and is_number(value):
        return amount(float(value))
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    return as_text(value)


def _cut(text: str) -> str:
    """A web address also loses the start that all of them have."""
    text = _WEB_PREFIX.sub("", text, count=1)
    return text if len(text) <= LONGEST_VALUE // 2 else text[: LONGEST_VALUE // 2].rstrip() + "…"

"""One page of the results, in rank order."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from carrotpy.clusters import Piece
from carrotpy.documents import Document
from carrotpy.web.pages.groups import Group, site_of, walk

PAGE_SIZE = 25
TITLE_CHARACTERS = 200
SNIPPET_CHARACTERS = 480
LEAD_CHARACTERS = 120
MOST_LINKS = 6


class Hit(NamedTuple):
    position: int
    title: Markup
    snippet: Markup
    is_cut: bool
    url: str
    site: str
    """Empty unless `url` is safe to link to."""
    groups: list[Group]
    """Those that hold it, apart from the chosen ones and their parents."""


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


def listing(
    documents: Sequence[Document],
    shown: Sequence[int],
    groups: Sequence[Group],
    chosen: Sequence[Group],
    page: int,
    whole: int | None,
) -> Listing:
    """A page past the end gives the last, since a regrouping may have shortened the list."""
    page = max(1, min(page, -(-len(shown) // PAGE_SIZE)))
    positions = shown[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    markers = _holders(positions, chosen)
    others = _holders(positions, [group for group in walk(groups) if group.made and not group.is_open])

    def hit(position: int) -> Hit:
        title, snippet, url = documents[position].texts
        marked = next(filter(None, (group.mark(position) for group in markers[position])), None)
        titles, snippets = marked or ([Piece(title, False)], [Piece(snippet, False)])
        is_cut = position != whole and len(snippet) > SNIPPET_CHARACTERS + LEAD_CHARACTERS
        return Hit(
            position,
            _html(excerpt(titles, TITLE_CHARACTERS) if len(title) > 2 * TITLE_CHARACTERS else titles),
            _html(excerpt(snippets, SNIPPET_CHARACTERS) if is_cut else snippets),
            is_cut,
            url,
            site_of(url),
            others[position][:MOST_LINKS],
        )

    return Listing(list(map(hit, positions)), page, len(shown))


def excerpt(pieces: Sequence[Piece], room: int) -> list[Piece]:
    """About `room` characters, cut between words, that hold the first marked phrase."""
    kept: list[Piece] = []
    for number, (text, marked) in enumerate(pieces):
        if number == 0 and not marked and len(pieces) > 1 and len(text) > room // 2:
            text = "… " + text[-LEAD_CHARACTERS:].split(" ", 1)[-1]
        if len(text) > room:
            return [*kept, Piece(text[:room].rsplit(" ", 1)[0], marked), Piece(" …", False)]
        kept.append(Piece(text, marked))
        room -= len(text)
    return kept


def _holders(positions: Sequence[int], groups: Sequence[Group]) -> dict[int, list[Group]]:
    holders: dict[int, list[Group]] = {position: [] for position in positions}
    wanted = set(positions)
    for group in groups:
        for position in wanted.intersection(group.documents):
            holders[position].append(group)
    return holders


def _html(pieces: Sequence[Piece]) -> Markup:
    return Markup("".join(f"<mark>{escape(text)}</mark>" if mark else escape(text) for text, mark in pieces))

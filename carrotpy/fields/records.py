"""From what a caller has (strings, mappings, a data frame or a column) to documents."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from carrotpy.documents import ADDRESSES, NO_FIELDS, PARTS, Document
from carrotpy.errors import InputError
from carrotpy.fields.guessing import Fields, given_fields, guess_fields, listing, sample_of, unused_text
from carrotpy.fields.paths import Record, abridged, as_text, is_missing, paths_in, text_at
from carrotpy.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from carrotpy.fields.frames import Frame

Documents = Iterable[Any] | Any
"""Strings, mappings or `Document`s; a data frame; or one of its columns."""

Named = tuple[str | None, str | None, str | None]
"""The fields that a caller named for the title, the snippet and the address. None means "guess"."""

OWN_NAMES = Fields(*PARTS)
UNNAMED: Named = (None, None, None)

_PROSE_SAMPLE = 20
_PARTS = frozenset(PARTS)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Records(NamedTuple):
    """Documents, and the shape in which they came."""

    documents: list[Document]
    names: Fields = OWN_NAMES
    """What the title, the snippet and the address were called."""
    frame: "Frame | None" = None
    unused_text: Sequence[str] = ()
    """Fields with prose that the guess passed over."""
    is_checked: bool = False
    """They keep to the limits, and any encoding can hold them."""


def records_of(
    items: Documents,
    named: Named = UNNAMED,
    limits: Limits = DEFAULT_LIMITS,
    likely: Fields | None = None,
    *,
    warn: bool = True,
) -> Records:
    """Find each item's parts. The `likely` fields, if all are there, beat a guess."""
    records = items if isinstance(items, Records) else _read(items, named, limits, likely)
    if records.is_checked:
        return records
    if warn and records.unused_text and records is not items:
        message = f"Other fields with text, which is not grouped: {listing(records.unused_text)}."
        warnings.warn(f"{message} To choose the text, pass snippet_field.", stacklevel=3)
    limits.check("documents", len(records.documents))
    longest = max([len(title) + len(text) + len(url) for title, text, url, _ in records.documents], default=0)
    limits.check("document_characters", longest)
    return records._replace(documents=_encodable(records.documents), is_checked=True)


def result_addresses(query: Document) -> list[str]:
    """Those that a search query found. A table's cell lists them as "a; b", and may be read as its `url`."""
    return (as_text(query.fields.get(ADDRESSES)) or query.url).replace("; ", " ").split()


def without_surrogates(text: str) -> str:
    """A text cut in the middle of an emoji ends in half a surrogate pair, which no encoding can hold."""
    return _SURROGATE.sub("\ufffd", text)


def _read(items: Documents, named: Named, limits: Limits, likely: Fields | None) -> Records:
    frame = None
    if not isinstance(items, list | tuple):
        items, frame = _listed(items, limits)
    limits.check("documents", len(items))
    if named == UNNAMED and frame is None and (plain := _plain(items)) is not None:
        return Records(plain)

    records = {at: _record(item) for at, item in enumerate(items) if isinstance(item, Mapping)}
    if items and not records and any(named):
        raise InputError("Fields can be named only for mappings and data frames.")
    names = _names(list(records.values()), named, likely)
    found = {at: _document(record, names) for at, record in records.items()}
    # Records from several places may have their text under several names.
    strays = {at: own for at, own in records.items() if not found[at].snippet and names.snippet not in own}
    if len(strays) == len(records):
        strays = {}
    if strays and named[1] is None:
        with suppress(InputError):  # they have no text at all
            own_names = _names(list(strays.values()), named, None)
            found |= {at: _document(record, own_names) for at, record in strays.items()}
    documents = [found.get(at) or _single(item, at) for at, item in enumerate(items)]
    if named[1] is not None or names == likely:
        return Records(documents, names, frame)
    kept = [
        abridged(own)
        for at, own in records.items()
        if at % (len(items) // _PROSE_SAMPLE + 1) == 0 and at not in strays
    ]
    return Records(documents, names, frame, unused_text(kept, paths_in(kept), names))


def _listed(items: Documents, limits: Limits) -> tuple[list[Any], "Frame | None"]:
    from carrotpy.fields import frames  # narwhals takes a while to load

    if found := frames.read(items, limits):
        return found
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"Documents must be a list or a data frame, not {type(items).__name__}.")
    return list(items), None


def _plain(items: Sequence[Any]) -> list[Document] | None:
    """The documents, unless a mapping has more to it than a title, a snippet and an address."""
    documents: list[Document] = []
    new = tuple.__new__  # twice as fast as the constructor
    for item in items:
        if type(item) is dict and item.keys() <= _PARTS and ("snippet" in item or "title" in item):
            title, snippet, url = item.get("title", ""), item.get("snippet", ""), item.get("url", "")
            if not type(title) is type(snippet) is type(url) is str:
                title, snippet, url = as_text(title), as_text(snippet), as_text(url)
            documents.append(new(Document, (title, snippet, url, NO_FIELDS)))
        elif type(item) is str:
            documents.append(new(Document, ("", item, "", NO_FIELDS)))
        elif not isinstance(item, Document) and isinstance(item, Mapping):
            return None
        else:
            documents.append(_single(item, len(documents)))
    return documents


def _single(item: Any, position: int) -> Document:
    if isinstance(item, Document):
        title, snippet, url, fields = item
        is_text = type(title) is type(snippet) is type(url) is str
        return item if is_text else Document(as_text(title), as_text(snippet), as_text(url), fields)
    if isinstance(item, str) or is_missing(item):
        return Document("", str(as_text(item)))
    raise InputError(f"Document {position} is {type(item).__name__}; expected a string or a mapping.")


def _record(item: Mapping[Any, Any]) -> Record:
    return dict(zip(map(str, item), item.values(), strict=True))


def _names(records: Sequence[Record], named: Named, likely: Fields | None) -> Fields:
    if named == UNNAMED and likely in (None, OWN_NAMES) and all(_has_text(records, part) for part in PARTS):
        return OWN_NAMES
    shapes = {tuple(record): record for record in records}
    paths = paths_in(map(abridged, [*sample_of(records), *sample_of(list(shapes.values()))]))
    given = given_fields(records, paths, named)
    if likely and any(likely) and all(_has_text(records, name) for name in likely if name):
        return likely._replace(**given)
    return guess_fields(records, paths, given)


def _has_text(records: Sequence[Record], path: str) -> bool:
    return any(text_at(record, path) for record in records)


def _document(record: Record, names: Fields) -> Document:
    title, snippet, url = (text_at(record, path) if path else "" for path in names)
    return Document(title, snippet, url, {name: own for name, own in record.items() if name not in names})


def _encodable(documents: list[Document]) -> list[Document]:
    try:
        for title, snippet, url, _ in documents:
            if not (
                snippet.isascii() and title.isascii() and url.isascii()
            ):  # which a string knows of itself
                title.encode(), snippet.encode(), url.encode()
    except UnicodeEncodeError:
        return [
            Document(without_surrogates(title), without_surrogates(text), without_surrogates(url), rest)
            for title, text, url, rest in documents
        ]
    return documents

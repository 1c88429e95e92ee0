"""Which fields hold a record's title, text and address: judged by their names, then by their content."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from carrotpy.errors import InputError, translatable
from carrotpy.fields import names
from carrotpy.fields.paths import Record, abridged, text_at, value_at

Item = TypeVar("Item")

ADDRESS = re.compile(r"(?:[a-z][a-z+]*://|www\.)\S+\s*$", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_CITATION = re.compile(
    r"\b10\.\d{4,}/|\d{4}[^;]{0,9}; ?\d|\d ?\(\d{1,3}\)[:,]|\bpp\. ?\d|, \d{4}, .*, [VP]\d"
    r"|^\S+ [A-Z]{1,3}(?:,|\.$)"  # or its authors
)
_SAMPLE = 200
_WHOLE, _LAST_STEP, _PART, _NONE = range(4)


class Fields(NamedTuple):
    """The dotted path of each part of a document; empty if the records have no such part."""

    title: str = ""
    snippet: str = ""
    url: str = ""


class Column(NamedTuple):
    """What a sample of the records says of one path. Shares and means leave out empty values."""

    path: str
    name: str
    filled: float
    addresses: float
    words: float
    distinct: float
    citations: float
    lists: float
    """Values that are a few short items, as tags, features and authors are."""
    proper_names: float


def sample_of(items: Sequence[Item]) -> Sequence[Item]:
    """A few hundred items, spread over the whole."""
    return items[:: max(1, len(items) // _SAMPLE)]


def given_fields(
    records: Sequence[Record], paths: Sequence[str], named: Sequence[str | None]
) -> dict[str, str]:
    """The path of each part that the user named. `named` has the title's, the snippet's and the address's."""
    given = dict(zip(Fields._fields, named, strict=True))
    return {
        part: name and find_field(name, records, paths) for part, name in given.items() if name is not None
    }


def guess_fields(records: Sequence[Record], paths: Sequence[str], given: dict[str, str]) -> Fields:
    """Guess the parts that are not given."""
    columns = _described(records, [path for path in paths if path not in given.values()])
    exact = {column.path: column.path for column in columns if column.path in Fields._fields}
    title, snippet, url = map((exact | given).get, Fields._fields)
    free = [path for path in paths if path not in (title, snippet, url)]
    columns = [column for column in columns if column.path in free]
    if url is None:
        url = _address(columns)
    texts = _about_the_subject(
        [column for column in columns if column.path != url and _is_text(column)], paths
    )
    if any(map(_is_prose, texts)):  # beside which `Comments` that hold yes or no are no text
        texts = [c for c in texts if c.words > 1.2 or c.distinct > 0.5 or c.name in names.TITLE]
    if title is None:
        title = _named([column for column in texts if _rank(column, names.SNIPPET) >= _PART], names.TITLE)
    if snippet is None:
        snippet = _named([column for column in texts if column.path != title], names.SNIPPET)

    texts = [column for column in texts if column.path not in (title, snippet)]
    if title is None and not snippet and not any(_is_prose(c) and c.words > 8 for c in texts):
        title = next((column.path for column in texts if column.name in names.KEYWORD + names.QUERY), None)
    phrases = [column for column in texts if column.path != title and _is_phrase(column)]
    if snippet is None:
        snippet = _wordiest(list(filter(_is_prose, phrases)) if title else phrases or texts)
    if title is None:
        rest = [c for c in phrases if c.path != snippet and c.words >= 2 and c.filled > 0.5]
        rest = [c for c in rest if "?" not in c.path]  # the answer to another question is no title
        # Beside a text that the user has named, only a field's name can make it the title.
        unnamed = [] if given.get("snippet") else [c for c in rest if c.proper_names < 0.8]
        title = _named(rest, names.SUMMARY) or _wordiest(unnamed)
        words = {column.path: column.words for column in columns}
        if title and snippet and "snippet" not in exact | given and words[title] > 2 * words[snippet]:
            title, snippet = snippet, title  # a review's `summary` is its title

    seen = {column.path for column in columns}
    unseen = [path for path in free if path not in seen]
    fields = Fields(
        _or_unseen(title, unseen, names.TITLE),
        _or_unseen(snippet, unseen, names.SNIPPET),
        _or_unseen(url, unseen, names.URL),
    )
    if paths and not (fields.title or fields.snippet):
        raise InputError(f"No field holds text. Name the title or snippet field, out of: {listing(paths)}.")
    return fields


def unused_text(records: Sequence[Record], paths: Sequence[str], fields: Fields) -> list[str]:
    """The paths that hold prose, yet were not chosen."""
    columns = _described(records, [path for path in paths if path not in fields])
    return [column.path for column in columns if _is_text(column) and _is_prose(column) and column.words >= 6]


def _is_text(column: Column) -> bool:
    """Whatever its name, a count, an address or a citation is not."""
    return column.words >= 0.5 and column.addresses < 0.5 and (column.citations < 0.7 or column.words > 40)


def _is_phrase(column: Column) -> bool:
    """Whether a column can be taken for text on its content alone."""
    return not _is_metadata(column) and column.distinct > 0.5 and column.lists < 0.6


def _is_prose(column: Column) -> bool:
    return _is_phrase(column) and column.words >= 4


def _about_the_subject(columns: Sequence[Column], paths: Sequence[str]) -> list[Column]:
    """Leave out who wrote a record, where they live and what it is filed under, unless no text is left."""
    header = {word for path in paths for word in names.folded(path).split()}
    # A bare `Name` is a thing's beside its description, but the writer's beside an answer or an e-mail.
    is_form = any("?" in path for path in paths) or not header.isdisjoint(names.FORM + names.REMARK)
    is_signed = is_form and header.isdisjoint(names.DESCRIPTION)

    def is_aside(column: Column) -> bool:
        words = set(column.name.split())
        if column.name == "name":
            return is_signed and column.words <= 3
        if len(words) > 1 and words & {"name", "nazwa"}:  # Customer name; the few values of Project name
            return column.distinct <= 0.5 or not words.isdisjoint(names.PERSON)
        may_be_text = len(words) > 3 or not words.isdisjoint(names.SNIPPET + names.TITLE)
        return not may_be_text and not words.isdisjoint(names.CONTACT)

    kept = [column for column in columns if not is_aside(column)]
    return kept if any(not _is_metadata(column) for column in kept) else list(columns)


def _or_unseen(path: str | None, unseen: Sequence[str], known: Sequence[str]) -> str:
    """A well-named field that is empty throughout the sample is still better than none."""
    return next((path for path in unseen if names.folded(path) in known), "") if path is None else path


def find_field(given: str, records: Sequence[Record], paths: Sequence[str]) -> str:
    """The path that the user means, whatever its letter case."""
    if given in paths or not records:
        return given
    for path in paths:
        if names.folded(path) == names.folded(given):
            return path
    if any(value_at(record, given) is not None for record in records):
        return given
    raise InputError(f"No record has the field {given!r}. The fields are: {listing(paths)}.")


def listing(items: Sequence[str], most: int = 40) -> str:
    """Names from a file, quoted so that they are safe to print."""
    shown = ", ".join(repr(item[:80]) for item in items[:most])
    return shown if len(items) <= most else translatable(f"{shown} and {len(items) - most:,} more")


def _described(records: Sequence[Record], paths: Sequence[str]) -> list[Column]:
    sample = [abridged(record) for record in sample_of(records)]
    return [column for path in paths if (column := _describe(path, sample))]


def _describe(path: str, sample: Sequence[Record]) -> Column | None:
    values = [text for record in sample if (text := text_at(record, path)[:500].strip())]
    if not values:
        return None
    return Column(
        path,
        names.folded(path),
        filled=len(values) / len(sample),
        addresses=sum(1 for value in values if ADDRESS.match(value)) / len(values),
        words=sum(len(_WORD.findall(value)) for value in values) / len(values),
        distinct=len(set(values)) / len(values),
        citations=sum(1 for value in values[:30] if _CITATION.search(value)) / len(values[:30]),
        lists=sum(map(_is_list, values[:30])) / len(values[:30]),
        proper_names=sum(value.istitle() and value.count(" ") < 3 for value in values) / len(values),
    )


def _is_list(value: str) -> bool:
    items = re.split(r"[,;|\n]", value)
    return len(items) > 2 and len(value.split()) <= 3 * len(items)


def _rank(column: Column, known: Sequence[str]) -> int:
    """How well a column's name matches: as a whole, in the last step of its path, or in one word."""
    if column.name in known:
        return _WHOLE
    if _is_metadata(column):  # author.name, title_length
        return _NONE
    if names.folded(column.path.rpartition(".")[2]) in known:
        return _LAST_STEP
    return _PART if set(column.name.split()) & set(known) else _NONE


def _named(columns: Sequence[Column], known: Sequence[str]) -> str | None:
    def order(column: Column) -> tuple[bool, int, int, bool]:
        places = [known.index(word) for word in column.name.split() if word in known]
        return column.filled < 0.1, _rank(column, known), min(places, default=0), column.distinct <= 0.5

    matches = [column for column in columns if _rank(column, known) < _NONE]
    return min(matches, key=order).path if matches else None


def _is_metadata(column: Column) -> bool:
    steps = column.path.split(".")[-2:]
    words = names.folded(steps[-1]).split() + [names.folded(step) for step in steps[:-1] if step != "data"]
    return "_source" not in steps and any(word in names.NOT_TEXT for word in words)


def _address(columns: Sequence[Column]) -> str | None:
    addresses = [column for column in columns if column.addresses >= 0.5]
    plainly_named = [column for column in columns if column.name in names.URL[:5]]
    return _named(plainly_named, names.URL) or _named(addresses, names.URL) or _wordiest(addresses)


def _wordiest(columns: Sequence[Column]) -> str | None:
    return max(columns, key=lambda column: column.words * column.filled).path if columns else None

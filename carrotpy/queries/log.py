"""Queries with their counts, from the lines of a log or the rows of a keyword tool's export."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.fields.names import folded
from carrotpy.fields.paths import as_text

Basis = Literal["impressions", "queries"]

UNKNOWN = "(unknown query)"

# What exports call each column, folded.
_ROLES = {
    "clicks": ("clicks", "klikniecia", "url clicks", "ad clicks"),
    "clicked": ("clicked", "click", "click url", "clickurl", "clicked url"),
    "impressions": ("impressions", "wyswietlenia", "impr"),
    "searches": ("count", "searches", "frequency", "liczba", "wyszukiwania"),
    "volume": (
        "volume", "search volume", "avg monthly searches", "wolumen", "liczba wyszukiwan",
        "sr miesieczna liczba wyszukiwan",
    ),
    "user": (
        "user", "user id", "userid", "anon id", "anonid", "session", "session id", "uzytkownik", "sesja",
    ),
}  # fmt: skip
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_BLANK = {"", "-", "–", "—", "--", "n/a", "na", "nan", "null", "none", "#n/a"}
_NO = _BLANK | {"0", "0.0", "false", "no", "n", "nie", "fałsz"}
# Counts are whole, so a separator before three digits marks thousands. Of a range, the start is taken.
_COUNT = re.compile(
    r"[<>]?([1-9]\d{0,2}(?:[,.']\d{3}){1,4}|\d{1,15})(?:[.,](\d+))?([km]?)\+?(?:[-–][\d.,]+[km]?)?"
)


@dataclass(slots=True)
class Query:
    """A distinct query, with its repeats merged."""

    text: str
    documents: Sequence[Document] = ()
    count: int = 1
    """How often it was searched for: its impressions or volume, or else its lines in the log."""
    clicks: int | None = None
    impressions: int | None = None
    volume: int | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """What else the input says of it. Any of these may serve as a labelling."""
    addresses: Sequence[str] = ()
    """Of its results, with or without text."""
    model_written: bool = False
    failed: bool = False
    """A search for it went wrong, so a lack of results says nothing."""

    @property
    def is_unknown(self) -> bool:
        """It is a failed search that does not say what was searched for."""
        return self.text.startswith(UNKNOWN)

    def is_rare(self, min_count: int) -> bool:
        return max(self.count, 1) < min_count  # keyword tools round a low volume to 0


class Line(NamedTuple):
    """One mention of a query in the input."""

    text: str
    fields: Mapping[str, Any]
    documents: Sequence[Document] = ()
    """Its results. Some may be no more than an address."""
    model_written: bool = False
    failed: bool = False


class _Counts(NamedTuple):
    searches: int
    volume: int | None
    clicks: int | None
    impressions: int | None


def normalized(text: str) -> str:
    """In lower case, with single spaces and without the invisible characters that come with pasting."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text).lower()).split())


def is_yes(value: Any) -> bool:
    return as_text(value).strip().lower() not in _NO


def merged(lines: Iterable[Line]) -> list[Query]:
    """Each distinct query in order of first appearance, with the first result page that is not empty."""
    repeats: dict[str, list[Line]] = {}
    for line in lines:
        if text := normalized(line.text):
            repeats.setdefault(text, []).append(line)
    return [_query(text, its_lines) for text, its_lines in repeats.items()]


def counted_by_result(pages: Iterable[Sequence[Mapping[str, Any]]]) -> set[str]:
    """The columns that give each result's own count. Others repeat the query's count beside every result."""
    return {
        name
        for rows in pages
        for name in {name for row in rows for name in row if _role(name)}
        if any(row.get(name) != rows[0].get(name) for row in rows)
    }


def query_fields(query: str, rows: Sequence[Mapping[str, Any]], by_result: Container[str]) -> dict[str, Any]:
    """What the rows of a query's results say of the query: what they all repeat, and the sums of the rest."""
    fields = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values, role = [row.get(name) for row in rows], _role(name)
        if name not in by_result or role in (None, "user"):
            if values.count(values[0]) == len(values):
                fields[name] = values[0]
        elif role == "clicked":
            fields[name] = any(map(is_yes, values))
        else:
            numbers = [_number(query, str(role), value) for value in values]
            fields[name] = max(filter(None, numbers), default=None) if role == "volume" else _total(numbers)
    return fields


def is_count(name: str) -> bool:
    return _role(name) not in (None, "user")


def has_role(name: str) -> bool:
    return _role(name) is not None


def is_of_a_log(name: str) -> bool:
    """Whether a column says that each row is one search."""
    return _role(name) in ("user", "clicked")


def clickthrough_basis(queries: Iterable[Query]) -> Basis:
    """Clicks can be set against impressions only if every query that has the first has the second."""
    lacking = any(query.clicks is not None and query.impressions is None for query in queries)
    return "queries" if lacking else "impressions"


def clickthrough(queries: Iterable[Query], basis: Basis) -> float | None:
    """Clicks over impressions; or, as in the paper, the share of queries that had a click."""
    counted = [query for query in queries if query.clicks is not None]
    if basis == "queries":
        clicks, chances = sum(1 for query in counted if query.clicks), len(counted)
    else:
        clicks, chances = sum(q.clicks or 0 for q in counted), sum(q.impressions or 0 for q in counted)
    return clicks / chances if chances else None


def _query(text: str, lines: Sequence[Line]) -> Query:
    pages = ([own for own in line.documents if own.title or own.snippet] for line in lines)
    query = Query(text, next(filter(None, pages), ()))
    query.addresses = tuple(dict.fromkeys(own.url for line in lines for own in line.documents if own.url))
    query.model_written = any(line.model_written for line in lines)
    query.failed = any(line.failed for line in lines)
    by_user: dict[str | int, list[_Counts]] = {}
    for number, line in enumerate(lines):
        roles = {}
        for name, value in line.fields.items():
            if role := _role(name):
                roles[role] = value
            elif value is not None and (not isinstance(value, str) or (value := value.strip())):
                query.fields.setdefault(name, value)
        by_user.setdefault(as_text(roles.get("user")) or number, []).append(_counts(text, roles))
    # One user's repeats count once, as the one with the most clicks.
    counts = [max(repeats, key=lambda counts: counts.clicks or 0) for repeats in by_user.values()]
    query.clicks = _total(each.clicks for each in counts)
    query.impressions = _total(each.impressions for each in counts)
    # A keyword tool repeats a keyword's whole volume beside each address that ranks for it.
    query.volume = volume = max((each.volume for each in counts if each.volume is not None), default=None)
    lines_or_volume = sum(each.searches for each in counts) if volume is None else volume
    query.count = lines_or_volume if query.impressions is None else query.impressions
    return query


def _counts(text: str, roles: Mapping[str, Any]) -> _Counts:
    count, volume, clicks, impressions = (_number(text, role, roles.get(role)) for role in _Counts._fields)
    if clicks is None and "clicked" in roles:
        clicks = int(is_yes(roles["clicked"]))
    if impressions is None and count is None and ("user" in roles or "clicked" in roles):
        impressions = 1  # the line is one search
    return _Counts(1 if count is None else count, volume, clicks, impressions)


def _total(numbers: Iterable[int | None]) -> int | None:
    known = [number for number in numbers if number is not None]
    return sum(known) if known else None


@lru_cache(maxsize=1024)
def _role(name: str) -> str | None:
    return _ROLE_OF.get(folded(name))


def _number(query: str, role: str, value: Any) -> int | None:
    if value is None:
        return None
    if isinstance(value, str) and value.isdecimal() and len(value) <= 15:
        return int(value)
    if isinstance(value, int | float) and 0 <= value < 1e15:
        return round(value)
    text = "".join(as_text(value).lower().split())
    if text in _BLANK:
        return None
    if re.fullmatch(r"\d(?:[.,]\d+)?e\+?(?:0?\d|1[0-4])", text):  # as a spreadsheet shortens one
        return round(float(text.replace(",", ".")))
    if not (match := _COUNT.fullmatch(text)):
        raise InputError(
            f"The query {query!r} has {as_text(value)[:40]!r} as its {role}, which is not a count."
        )
    whole, fraction, unit = match.groups("0")
    return round(float(f"{re.sub(r'[^0-9]', '', whole) or 0}.{fraction}") * {"": 1, "k": 1e3, "m": 1e6}[unit])

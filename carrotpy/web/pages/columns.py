"""The documents' other fields as columns: which can be shown, summed, or split into buckets."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from propcache.api import cached_property

from carrotpy.documents import Document
from carrotpy.fields.paths import as_text, is_missing
from carrotpy.kernels import Floats

MOST_COLUMNS = 60
MOST_SHOWN = 3
MOST_PERIODS = 24
"""Columns in a chart of dates."""
MOST_NUMBERS = 10
"""A field with more distinct numbers is split into ranges."""
RANGES = 6
TYPICAL_SHARE = 0.9
"""Of a field's values. The rest may be markers such as "N/A"."""
LONGEST_VALUE = 120
SELF_EXPLAINING = 20
YEARS = range(1500, 2101)

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]|$)")
_IDENTIFIER = re.compile(r"(?i)(?:^|[\W_])(?:id|no|nr|numer|number|lp|doi|pmid|pmcid|is[sb]n)(?:$|[\W_])|^#$")
_UNSUMMABLE = re.compile(r"(?i)position|pozycja|rank|page$|issue")
# Names of the fields that say most about a paper, and about anything else.
_CITING = [
    re.compile(f"(?i){names}")
    for names in ("author|autor", "year|rok$", "journal|czasopis|publication.title")
]
_TELLING = [
    re.compile(f"(?i){names}")
    for names in (
        *(
            "^(?:search )?volume$",
            "click|klikni",
            "impression|wyświetl",
            "difficulty",
            "^cpc",
            "position|pozycja",
        ),
        *("^dat[ae]|created", "channel|kanał", "rating|ocena", "status", "categor|kategor"),
    )
]

Kind = Literal["number", "year", "date", "list", "text"]


class Facet(NamedTuple):
    """Buckets of a field's values. A document is in none of them, in one, or for a list in several."""

    members: dict[str, list[int]]
    """In the field's own order, or else the largest first."""
    is_ordered: bool


class Column:
    def __init__(self, name: str, values: list[Any]) -> None:
        self.name, self.values = name, values
        self._given = {at: value for at, value in enumerate(values) if not is_missing(value) and value != ""}

    @cached_property
    def kind(self) -> Kind:
        sample = self._sample

        def are_mostly(test: Callable[[Any], object]) -> bool:
            return sum(bool(test(value)) for value in sample) >= TYPICAL_SHARE * len(sample) > 0

        if are_mostly(is_number):
            return "year" if are_mostly(lambda value: is_number(value) and value in YEARS) else "number"
        if are_mostly(_day):
            return "date"
        return "list" if any(isinstance(value, list | tuple) for value in sample) else "text"

    @property
    def is_empty(self) -> bool:
        return not self._given

    @cached_property
    def length(self) -> int:
        """That of a typical value, or of a list's first entry."""
        lengths = sorted(len(as_text(value).partition("\n")[0]) for value in self._sample)
        return lengths[len(lengths) // 2]

    @property
    def is_brief(self) -> bool:
        """Whether it says something about a document in a few words, unlike an identifier or a text."""
        return self.length <= LONGEST_VALUE and not _IDENTIFIER.search(self.name)

    @property
    def needs_name(self) -> bool:
        """Whether a value makes no sense alone, as an author's name or a year does."""
        if self.kind == "number":
            return True
        is_plain = self.length >= SELF_EXPLAINING or self.name.lower() in ("date", "data")
        return not (is_plain or any(names.search(self.name) for names in _CITING))

    @property
    def can_sum(self) -> bool:
        return self.kind == "number" and self.is_brief and not _UNSUMMABLE.search(self.name)

    @cached_property
    def varies(self) -> bool:
        return len(set(map(as_text, self._sample))) > 1

    @cached_property
    def numbers(self) -> Floats:
        """0 where there is none."""
        return np.array([float(value) if is_number(value) else 0.0 for value in self.values])

    @cached_property
    def facet(self) -> Facet:
        if self.kind in ("text", "list"):
            members: dict[str, list[int]] = {}
            for position, value in self._given.items():
                for entry in dict.fromkeys(entries(value)):
                    members.setdefault(entry, []).append(position)
            return Facet(dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0]))), False)
        if self.kind == "date":
            return _periods({at: day for at, value in self._given.items() if (day := _day(value))})
        numbers = {at: float(value) for at, value in self._given.items() if is_number(value)}
        if self.kind == "year":
            return _run({at: int(year) for at, year in numbers.items() if year in YEARS}, str)
        return _ranges(numbers)

    @cached_property
    def _sample(self) -> list[Any]:
        values = list(self._given.values())
        return values[:: len(values) // 200 + 1]


class Columns(dict[str, Column]):
    """By name, in the order of the input."""

    def __init__(self, documents: Sequence[Document]) -> None:
        names = Counter(name for document in documents for name in document.fields if isinstance(name, str))
        commonest = {name for name, _ in names.most_common(MOST_COLUMNS)}
        for name in filter(commonest.__contains__, names):
            column = Column(" ".join(name.split()), [document.fields.get(name) for document in documents])
            if column.name and not column.is_empty:
                self[column.name] = column
        self.nbytes = 100 * len(self) * len(documents)

    @cached_property
    def usual(self) -> list[Column]:
        """The few that a result shows unless the user chooses: those with telling names, then the first."""
        brief = [column for column in self.values() if column.is_brief]
        citing = _best_named(brief, _CITING)
        if len(citing) > 1:
            return citing
        varying = [column for column in brief if column.varies]
        rest = sorted(varying, key=lambda column: column.kind == "number")
        return list(dict.fromkeys([*citing, *_best_named(varying, _TELLING), *rest]))[:MOST_SHOWN]

    def named(self, names: Iterable[str]) -> list[Column]:
        return [self[name] for name in dict.fromkeys(names) if name in self]

    def shown(self, names: Sequence[str]) -> list[Column]:
        return self.named(names) if names else self.usual

    def summed(self, names: Iterable[str]) -> list[Column]:
        return [column for column in self.named(names) if column.can_sum]

    def matching(self, filters: Sequence[str]) -> set[int] | None:
        """The documents that are, for each field, in one of the buckets named as `field=bucket`."""
        allowed: dict[str, set[int]] = {}
        for text in filters:
            name, bucket = self.parts(text)
            members = self[name].facet.members.get(bucket, ()) if name in self else ()
            allowed.setdefault(name, set()).update(members)
        return set.intersection(*allowed.values()) if allowed else None

    def parts(self, text: str) -> tuple[str, str]:
        """A filter's field and bucket, either of which may hold an equals sign."""
        known = (name for name in self if text.startswith(f"{name}="))
        name = max(known, key=len, default=text.partition("=")[0])
        return name, text[len(name) + 1 :]


def _best_named(columns: Sequence[Column], patterns: Sequence[re.Pattern[str]]) -> list[Column]:
    """For each pattern, the column with the shortest name that it finds: Authors rather than First Author."""
    named = ([column for column in columns if pattern.search(column.name)] for pattern in patterns)
    return [min(own, key=lambda column: len(column.name)) for own in named if own]


def entries(value: Any) -> list[str]:
    """A value as short single lines: one, or for a list several."""
    values = value if isinstance(value, list | tuple) else [value]
    return [text for own in values if (text := " ".join(as_text(own)[: 2 * LONGEST_VALUE].split()))]


def is_number(value: Any) -> bool:
    is_numeric = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    return is_numeric and value == value and abs(value) < 1e100


def _day(value: Any) -> date | None:
    """JSON has no dates, so there they are text."""
    if isinstance(value, str) and _ISO_DATE.match(value):
        with suppress(ValueError):
            return date.fromisoformat(value[:10])
    return value if isinstance(value, date) else None


def _periods(days: dict[int, date]) -> Facet:
    """By day, by month or by year: the finest that makes a chart of the whole span."""
    ordinals = {at: day.toordinal() for at, day in days.items()}
    if max(ordinals.values()) - min(ordinals.values()) < 31:
        return _run(ordinals, lambda ordinal: date.fromordinal(ordinal).isoformat(), 31)
    months = {at: 12 * day.year + day.month - 1 for at, day in days.items()}
    if max(months.values()) - min(months.values()) < 36:
        return _run(months, lambda month: f"{month // 12}-{month % 12 + 1:02}", 36)
    return _run({at: day.year for at, day in days.items()}, str)


def _run(steps: dict[int, int], name: Callable[[int], str], most: int = MOST_PERIODS) -> Facet:
    """A bucket for every period up to the last, empty ones too. The first also takes any before it."""
    last, earliest = max(steps.values()), min(steps.values())
    first = max(earliest, last - most + 1)
    members: list[list[int]] = [[] for _ in range(first, last + 1)]
    for position, step in steps.items():
        members[max(step - first, 0)].append(position)
    names = [name(step) for step in range(first, last + 1)]
    names[0] = f"≤ {names[0]}" if earliest < first else names[0]
    return Facet(dict(zip(names, members, strict=True)), True)


def _ranges(numbers: dict[int, float]) -> Facet:
    """A bucket for each number; or, if there are many, ranges of about equal counts between round numbers."""
    values = np.array(list(numbers.values()))
    starts = np.unique(values).tolist()
    names = list(map(_plain, starts))
    if len(starts) > MOST_NUMBERS:
        starts = _range_starts(np.sort(values))
        are_whole = bool((values == values.round()).all())
        names = [_range_name(low, high, are_whole) for low, high in pairwise(starts)]
        names.append(f"≥ {_plain(starts[-1])}")
    members: dict[str, list[int]] = {name: [] for name in names}
    for position, place in zip(numbers, np.searchsorted(starts, values, "right").tolist(), strict=True):
        members[names[place - 1]].append(position)
    return Facet(members, True)


def _range_starts(rising: Floats) -> list[float]:
    """Each range takes its share of what is left, so one common value does not use up the others' ranges."""
    starts = [float(rising[0])]
    for left in range(RANGES, 1, -1):
        rest = rising[rising >= starts[-1]]
        above = rest[rest > rest[0]]
        if not len(above):
            break
        cut = float(max(rest[len(rest) // left], above[0]))
        starts.append(_round(cut) if rest[0] < _round(cut) <= rest[-1] else cut)
    return starts


def _range_name(low: float, next_low: float, are_whole: bool) -> str:
    if not are_whole:
        return f"{_plain(low)} – <{_plain(next_low)}"
    return _plain(low) if next_low - low <= 1 else f"{_plain(low)} – {_plain(next_low - 1)}"


def _round(value: float) -> float:
    return round(value, 1 - math.floor(math.log10(abs(value)))) if value else 0.0


def _plain(value: float) -> str:
    return np.format_float_positional(value, trim="-")

"""Dotted paths into nested records."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

Record = dict[str, Any]

LONGEST_PATH = 300


def value_at(value: Any, path: str) -> Any:
    """Follow a path such as `authors.0.name`, or return None.

    A number picks from a list, and a name is looked up in each of its items. Keys may hold dots themselves.
    """
    if isinstance(value, list):
        step, _, rest = path.partition(".")
        if not (step.isdecimal() and len(step) < 10):
            return [found for item in value if (found := value_at(item, path)) is not None] or None
        item = value[int(step)] if int(step) < len(value) else None
        return value_at(item, rest) if rest else item
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    dot = len(path)
    while (dot := path.rfind(".", 0, dot)) >= 0:
        if path[:dot] in value and (found := value_at(value[path[:dot]], path[dot + 1 :])) is not None:
            return found
    return None


def text_at(record: Mapping[str, Any], path: str) -> str:
    """The text at a dotted path: empty if there is none, and one line for each value if there are several."""
    value = record.get(path)
    return value if isinstance(value, str) else as_text(value_at(record, path))


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict) or getattr(value, "ndim", 0) > 0:
        items = value.values() if isinstance(value, dict) else value
        return "\n".join(filter(None, map(as_text, items)))
    return "" if is_missing(value) else str(value)


def is_missing(value: Any) -> bool:
    """Whether a value is None, or one of the ways in which NumPy and pandas mark an empty cell."""
    if isinstance(value, Real):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def abridged(value: Any) -> Any:
    """A copy with only the start of each list, which is enough to see what a record is like."""
    if isinstance(value, dict):
        return {key: abridged(item) for key, item in value.items()}
    return [abridged(item) for item in value[:10]] if isinstance(value, list) else value


def paths_in(records: Iterable[Record]) -> list[str]:
    """The path of every plain value, in order of first appearance."""
    return list(dict.fromkeys(path for record in records for path in _paths(record, "")))


def _paths(value: Any, prefix: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if key and len(prefix) + len(key) < LONGEST_PATH:
                yield from _paths(item, f"{prefix}.{key}" if prefix else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for item in value:
            yield from _paths(item, prefix)
    else:
        yield prefix

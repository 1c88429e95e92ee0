"""JSON and JSON Lines, as plain values that are safe to walk and to write again."""

import json
import math
import re
from typing import Any

from carrotpy.errors import InputError, LimitError, translatable
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

MAX_DEPTH = 64

_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)
_TOO_DEEP = translatable(f"The JSON is nested too deeply: the limit is {MAX_DEPTH} levels.")


def json_values(text: str, limits: Limits) -> list[Any]:
    """The values that follow one another in a text: one for JSON, and one a line for JSON Lines."""
    check_values(text.count(",") + 2 * (text.count("{") + text.count("[")), limits)
    if _SURROGATE.search(text):  # half an emoji, left where a text was cut short, cannot be written as UTF-8
        text = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    decoder = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False)
    values: list[Any] = []
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(
                f"Invalid JSON at line {error.lineno}, column {error.colno}: {_cause(error)}."
            ) from None
        except RecursionError:
            raise LimitError(_TOO_DEEP) from None
        except ValueError:
            line = text.count("\n", 0, position) + 1
            raise InputError(f"The JSON that starts at line {line} has a number that is too long.") from None
        values.append(value)
        limits.check("documents", len(values))
    _check_depth(values)
    return values


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not after:
        return "the file ends too early"
    if before.endswith(",") and after[0] in "]}":
        return f"a comma stands before the closing {after[0]}"
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"{cause[0].lower()}{cause[1:]}, at {after[:20].splitlines()[0]!r}"


def _finite(number: str) -> float | None:
    """Data frames write NaN for an empty cell."""
    value = float(number)
    return value if math.isfinite(value) else None


def _check_depth(values: list[Any]) -> None:
    level: list[Any] = [values]
    for _ in range(MAX_DEPTH + 1):
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) is dict or type(item) is list
        ]
    if level:
        raise LimitError(_TOO_DEEP)

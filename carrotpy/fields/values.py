"""Values of fields as JSON that keeps their types. Reading it back builds only the types listed here."""

import json
import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple
from uuid import UUID

from carrotpy.fields.paths import is_missing

_TYPE = "$type"


class _Codec(NamedTuple):
    kind: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


_CODECS = {
    "float": _Codec(float, float.__repr__, float),  # for those that JSON lacks: nan and inf
    "datetime": _Codec(datetime, datetime.isoformat, datetime.fromisoformat),  # before date, which it extends
    "date": _Codec(date, date.isoformat, date.fromisoformat),
    "time": _Codec(time, time.isoformat, time.fromisoformat),
    "duration": _Codec(
        timedelta, lambda span: [span.days, span.seconds, span.microseconds], lambda parts: timedelta(*parts)
    ),
    "decimal": _Codec(Decimal, str, Decimal),
    "uuid": _Codec(UUID, str, UUID),
    "bytes": _Codec(bytes, lambda data: b64encode(data).decode(), b64decode),
    "tuple": _Codec(tuple, list, tuple),
    "set": _Codec(set, list, set),
    "mapping": _Codec(Mapping, lambda mapping: list(map(list, mapping.items())), dict),
}


def dumps(value: Any) -> bytes:
    """A value of an unknown type becomes its text."""
    text = json.dumps(_tagged(value), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="surrogatepass")


def loads(data: bytes) -> Any:
    """What `dumps` was given. Anything that it did not write raises ValueError."""
    try:
        return json.loads(data, object_hook=_untagged)
    except (LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ValueError(f"a value cannot be read ({type(error).__name__})") from None


def _tagged(value: Any) -> Any:
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list):
        return list(map(_tagged, value))
    if isinstance(value, Mapping) and all(type(key) is str and key != _TYPE for key in value):
        return {key: _tagged(item) for key, item in value.items()}
    if not isinstance(value, Real) and is_missing(value):
        return None
    for name, codec in _CODECS.items():
        if isinstance(value, codec.kind):
            return {_TYPE: name, "value": _tagged(codec.write(value))}
    return _tagged(value.tolist()) if hasattr(value, "tolist") else str(value)  # NumPy's arrays and numbers


def _untagged(record: dict[str, Any]) -> Any:
    return _CODECS[record[_TYPE]].read(record["value"]) if _TYPE in record else record

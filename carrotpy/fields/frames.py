"""Data frames and their columns, whether of pandas, Polars or another library that narwhals knows."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
from narwhals.exceptions import DuplicateError

from carrotpy.errors import InputError
from carrotpy.fields.paths import as_text
from carrotpy.limits import Limits

Frame = nw.DataFrame[Any]


def read(value: object, limits: Limits) -> tuple[list[Any], Frame] | None:
    """A frame's rows or a column's texts, and a copy to add the groups to. None for anything else."""
    try:
        found: Any = nw.from_native(value, pass_through=True, allow_series=True)
    except DuplicateError:
        raise InputError("Two columns of the frame have the same name. Rename one.") from None
    if isinstance(found, nw.LazyFrame):
        found = found.collect()
    if not isinstance(found, nw.DataFrame | nw.Series):
        return None
    limits.check("documents", len(found))
    if isinstance(found, nw.Series):
        frame = found.alias(str(found.name or "snippet")).to_frame()
        return list(map(as_text, _cells(found))), frame.clone()
    names = list(map(str, found.columns))
    rows = zip(*map(_cells, found.iter_columns()), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows], found.clone()


def _cells(column: Any) -> list[Any]:
    """Python's own values, with None for every kind of missing one."""
    pairs = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return [None if is_missing else value for value, is_missing in pairs]


def extended(frame: Frame, columns: Mapping[str, Sequence[Any]]) -> Any:
    """The caller's own kind of frame, with its index and types, and with more columns."""
    added = (nw.new_series(name, values, backend=frame.implementation) for name, values in columns.items())
    return frame.with_columns(*added).to_native()


def built(columns: Mapping[str, Sequence[Any]], backend: str | None) -> Any:
    """A frame of the named library, or else of the first that is installed."""
    if backend not in (None, "pandas", "polars"):
        raise InputError(f"The backend must be 'pandas' or 'polars', not {backend!r}.")
    found = next(filter(find_spec, [backend] if backend else ["pandas", "polars"]), None)
    if found is None:
        raise InputError(f"A data frame needs its library: pip install {backend or 'pandas'}")
    if found == "pandas":
        import pandas

        return pandas.DataFrame(columns)
    import polars

    return polars.DataFrame(dict(columns), strict=False)

"""Numbers and dates out of text, where a whole column is clearly one or the other."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any

from carrotpy.fields import names
from carrotpy.fields.paths import Record

_NUMBERS = {
    mark: re.compile(
        rf"-?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{groups} \xa0\u202f]\d{{3}}){{1,4}})"
        rf"(?:[{mark}]\d{{1,20}})?(?:(?<=\d)[eE][-+]\d\d)?",
        re.ASCII,
    )
    for mark, groups in (".,", ",.")
}
_DATE = re.compile(r"(\d{1,4})([-./])(\d\d?)\2(\d{1,4})(?:[ T](\d\d?)(:\d\d[\d:.]*(?:Z|[-+]\d\d:\d\d)?))?")


def convert_columns(records: Sequence[Record], columns: Iterable[str]) -> str | None:
    """Convert in place. Returns the decimal mark, if the numbers show one."""
    readings = {
        column: _readings(
            {text for record in records if type(text := record.get(column)) is str} - names.MISSING
        )
        for column in columns
        if set(names.folded(column).split()).isdisjoint(names.CODE)
    }
    # One column may settle what another leaves open: whether 1,234 is a thousand, or 3/4/2024 in March.
    settled = {next(iter(ways)) for ways in readings.values() if len(ways) == 1}
    for column, ways in readings.items():
        fitting = [values for way, values in ways.items() if way in settled] or list(ways.values())
        if fitting and fitting[0] and all(values == fitting[0] for values in fitting):
            values = fitting[0] | {"": None}
            for record in records:
                if type(text := record.get(column)) is str:
                    record[column] = values.get(text, text)
    return next((mark for mark in _NUMBERS if mark in settled), None)


def _readings(texts: set[str]) -> dict[str, dict[str, Any]]:
    """The value of every text, in each way of writing that fits them all."""
    ways: dict[str, Callable[[str], Any]] = {order: partial(_date, order) for order in ("ymd", "dmy", "mdy")}
    if not _are_codes(texts):
        ways |= {mark: partial(_number, mark) for mark in _NUMBERS}
    readings = {}
    for way, convert in ways.items():
        with suppress(ValueError):
            readings[way] = {text: convert(text) for text in texts}
    return readings


def _are_codes(texts: set[str]) -> bool:
    """Long numbers of one length are phones or ids, and 1.9 beside 1.10 are versions."""
    if all(len(text) >= 9 and text.replace(" ", "").isdecimal() for text in texts):
        return len(set(map(len, texts))) <= 2
    decimals = {text.partition(".")[2] for text in texts if len(text) < 8} - {""}
    return len(set(map(len, decimals))) > 1 and any(re.fullmatch(r"\d0", digits) for digits in decimals)


def _number(mark: str, text: str) -> float:
    if not _NUMBERS[mark].fullmatch(text := text.replace("−", "-")):
        raise ValueError(text)
    plain = "".join(text.split()).replace("," if mark == "." else ".", "").replace(",", ".")
    return int(plain) if plain.lstrip("-").isdecimal() else float(plain)


def _date(order: str, text: str) -> date:
    parts = _DATE.fullmatch(text)
    if not parts or (order, parts[2]) == ("mdy", "."):
        raise ValueError(text)
    year, month, day = (parts[(1, 3, 4)[order.index(letter)]] for letter in "ymd")
    iso = f"{year}-{month:0>2}-{day:0>2}"
    return datetime.fromisoformat(f"{iso} {parts[5]:0>2}{parts[6]}") if parts[5] else date.fromisoformat(iso)

"""RIS, the citation format of reference managers and bibliographic databases."""

import re

import rispy

from carrotpy.errors import InputError
from carrotpy.fields.paths import Record
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

_LOOSE_TAG = re.compile(r"^\ufeff?([A-Z][A-Z0-9])(?:[ \xa0]{2}[-–]| -$)[ \xa0]?", re.MULTILINE)
_RESERVED = "UK"  # rispy files unknown tags under this one
_BOUNDARY = re.compile(r"^(TY|ER)  -", re.MULTILINE)
_CONTINUATION = re.compile(r"\n(?![A-Z][A-Z0-9]  -)")
# Exporters disagree on tags, and a merged library mixes them.
_SYNONYMS = {"title": "primary_title", "abstract": "notes_abstract"}


def ris_records(text: str, limits: Limits) -> list[Record]:
    check_values(2 * text.count("\n"), limits)
    text = _LOOSE_TAG.sub(r"\1  - ", text)
    _check_boundaries(text, limits)
    # rispy joins a wrapped value in quadratic time, and takes a wrapped address or keyword for a new one.
    lines = _CONTINUATION.sub(" ", text)
    return [_record(entry) for entry in rispy.loads(lines[max(0, lines.find("TY  -")) :], ignore=[_RESERVED])]


def _check_boundaries(text: str, limits: Limits) -> None:
    """rispy would silently drop or merge a reference that lacks its first or last line."""
    limits.check("documents", text.count("\nER  -"))
    opened = None
    for tag in _BOUNDARY.finditer(text):
        if tag[1] == "TY" and opened:
            break
        if tag[1] == "ER" and not opened:
            raise InputError(f"The reference that ends at line {_line(tag)} has no 'TY  - ' line.")
        opened = tag if tag[1] == "TY" else None
    if opened:
        raise InputError(f"The reference that starts at line {_line(opened)} has no 'ER  - ' line.")
    if text.strip() and not _BOUNDARY.search(text):
        raise InputError("This is not RIS: no line starts with 'TY  - '.")


def _line(tag: re.Match[str]) -> int:
    return tag.string.count("\n", 0, tag.start()) + 1


def _record(entry: Record) -> Record:
    entry.update(entry.pop("unknown_tag", {}))
    for name, synonym in _SYNONYMS.items():
        entry[name] = " ".join((entry.get(name) or entry.pop(synonym, "")).split())
    urls = entry.pop("urls", [])
    doi = entry.get("doi", "")
    entry["url"] = urls[0] if urls else f"https://doi.org/{doi}" if doi.startswith("10.") else doi
    if len(urls) > 1:
        entry["urls"] = urls
    return entry

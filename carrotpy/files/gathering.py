"""The files in folders and archives. Hidden ones are passed over, and those of other kinds are counted."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BytesIO
from math import inf
from pathlib import Path, PurePath
from typing import NamedTuple

from carrotpy.errors import translatable
from carrotpy.fields.guessing import listing
from carrotpy.files.contents import Skipped
from carrotpy.files.formats import ARTICLES, FORMATS, binary_format
from carrotpy.files.unpacking import File, errors_about, load, opened_zip, seconds_for, suffix_of, unpack
from carrotpy.limits import Limits

_TOOLS_FOLDERS = {"node_modules", "__pycache__", "__MACOSX"}
_BUNDLE = b"carrotpy-files"


class Entry(NamedTuple):
    name: str
    load: Callable[[], bytes]
    is_named: bool
    """It was asked for by name, so failing to read it is an error."""
    is_whole: bool
    """Plain text is one document, and not one a line."""
    most_seconds: float = inf
    """For all the files of its archive, since a small one can hold thousands that are slow to open."""


def bundle(files: Sequence[File]) -> File:
    """Several files as one, which reads as they would if each were named."""
    if len(files) == 1:
        return files[0]
    output = BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.comment = _BUNDLE
        for data, name in files:
            archive.writestr(f"{name} (2)" if name in archive.namelist() else name or "file", data)
    return output.getvalue(), ", ".join(name for _, name in files)[:200]


def entries_at(path: Path, skipped: list[Skipped], limits: Limits) -> list[Entry]:
    if not path.is_dir():
        return entries_in(load(path, limits), skipped, limits)
    return [
        Entry(os.path.relpath(file, path), partial(_unpacked, file, limits), is_named=False, is_whole=True)
        for file in files_under(path, skipped)
    ]


def entries_in(file: File, skipped: list[Skipped], limits: Limits) -> list[Entry]:
    """The members of an archive, or else the file itself."""
    with errors_about(file[1]):
        data = unpack(file[0], limits)
        if not data.startswith(b"PK\x03\x04") or (not data.endswith(_BUNDLE) and binary_format(data, limits)):
            return [Entry(file[1], partial(bytes, data), is_named=True, is_whole=False)]
        entries, size = [], 0
        with opened_zip(data, limits) as archive:
            is_named = archive.comment == _BUNDLE
            names = [name for name in archive.namelist() if is_named or _is_shown(PurePath(name))]
            for name in names if is_named else _readable([n for n in names if n[-1] != "/"], skipped):
                member = unpack(archive.open(name).read(archive.getinfo(name).file_size), limits)
                limits.check("unpacked_bytes", size := size + len(member))
                entries.append(Entry(name, partial(bytes, member), is_named, not is_named, seconds_for(data)))
        return entries


def files_under(folder: Path, skipped: list[Skipped]) -> Iterator[Path]:
    """The files that can be read, in a fixed order. Linked folders are not followed."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(name for name in folders if _is_shown(PurePath(name)))
        paths = (Path(parent, name) for name in sorted(names) if _is_shown(PurePath(name)))
        found += [str(path.relative_to(folder)) for path in paths if path.is_file()]
    return (folder / name for name in _readable(found, skipped))


def _raise(error: OSError) -> None:
    raise error  # or an index would count the files of an unreadable folder as deleted


def _is_shown(path: PurePath) -> bool:
    return not any(part.startswith((".", "~$")) or part in _TOOLS_FOLDERS for part in path.parts)


def _readable(names: Iterable[str], skipped: list[Skipped]) -> list[str]:
    kinds = defaultdict(list)
    for name in names:
        kinds[None if suffix_of(name) in FORMATS | ARTICLES else suffix_of(name)].append(name)
    readable = kinds.pop(None, [])
    for suffix, others in kinds.items():
        reason = translatable(f"Files of this kind are not read: {len(others):,}.")
        skipped.append(Skipped(reason, text=listing(others, most=3), place=f"*{suffix}", files=len(others)))
    return readable


def _unpacked(path: Path, limits: Limits) -> bytes:
    return unpack(load(path, limits)[0], limits)

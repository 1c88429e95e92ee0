"""The files that a command groups, and what it says of how it read them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from carrotpy.cli.terminal import counted, say
from carrotpy.errors import InputError
from carrotpy.files.options import AmbiguityError, ReadOptions
from carrotpy.limits import Limits

if TYPE_CHECKING:
    from carrotpy.documents import Search
    from carrotpy.files.reading import Reading
    from carrotpy.files.searches import Part

files_argument = click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, allow_dash=True, path_type=Path),
)


def read_search(
    files: Sequence[Path], query: str | None, options: ReadOptions, limits: Limits
) -> tuple["Search", "Reading"]:
    from carrotpy.files.reading import read_paths

    try:
        reading = read_paths(files, options, limits)
    except AmbiguityError as error:
        flags = " or ".join(f"--{error.option} {value}" for value in error.readings)
        raise InputError(f"{error} Add {flags}.") from None
    search = reading.search(query)
    alike: dict[str, list[Part]] = defaultdict(list)
    for part in reading.parts:
        alike[_guesses(part)].append(part)
    for guesses, parts in alike.items():
        names = list(dict.fromkeys(part.name for part in parts))
        origin = f" from {names[0] if len(names) == 1 else counted(len(names), 'file')}"
        records = counted(sum(part.records for part in parts), "record")
        say(f"Read {records}{origin if len(reading.parts) > 1 else ''} as {guesses}")
    if unused := dict.fromkeys(path for part in reading.parts for path in part.unused_text):
        say(f"Other fields with text, which is not grouped: {', '.join(map(repr, unused))}")
    for skipped in reading.skipped:
        say(f"Skipped {skipped}")
    if search.problems and not search.documents:
        raise InputError(f"The file holds a search that failed: {' '.join(search.problems)}")
    return search, reading


def _guesses(part: "Part") -> str:
    """The format, and the flags that would change each guess."""
    flags = [f"--{name}-field {path!r}" for name, path in part.fields._asdict().items() if part.columns]
    if part.query_field:
        flags.append(f"--query-field {part.query_field!r}")
    if part.encoding not in ("", "utf-8"):
        flags.append(f"--encoding {part.encoding}")
    if part.sheet:
        flags.append(f"--sheet {part.sheet!r}")
    if part.html:
        flags.append("--html")
    return f"{part.format}: {' '.join(flags)}" if flags else part.format

"""What the commands read."""

from collections.abc import Sequence
from pathlib import Path

import click

from carrotpy.errors import InputError
from carrotpy.files.formats import FORMATS
from carrotpy.files.unpacking import suffix_of
from carrotpy.queries.parameters import QueryParameters

INPUT = click.Path(exists=True, allow_dash=True, path_type=Path)

min_count_option = click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    help=QueryParameters.model_fields["min_count"].description,
)


def files_in(paths: Sequence[Path]) -> list[Path]:
    """SERP services answer a query at a time, so their replies are often a folder of files."""
    files = []
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(f for f in path.glob("[!.]*") if suffix_of(f.name) in FORMATS and f.is_file())
        if not found:
            raise InputError(f"The folder {path} has no file of queries.")
        files += found
    return files

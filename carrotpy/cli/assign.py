"""`carrotpy assign SAVED FILE...`: put new records into saved groups."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from carrotpy.cli.groups import Format, group_output_options, show
from carrotpy.cli.models import embedding_progress
from carrotpy.cli.options import config_option, model_options
from carrotpy.cli.output import check_outputs
from carrotpy.cli.reading import files_argument, read_search
from carrotpy.config import Config
from carrotpy.documents import PARTS
from carrotpy.errors import InputError, LimitError
from carrotpy.files.options import ReadOptions
from carrotpy.limits import Limits

if TYPE_CHECKING:
    from carrotpy.documents import Search
    from carrotpy.files.reading import Reading


@click.command()
@click.argument("saved", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@files_argument
@click.option("--query", "-q", help="In a file of many searches, the one to take.")
@group_output_options
@model_options(ReadOptions, "options")
@config_option
def command(
    saved: Path,
    files: tuple[Path, ...],
    query: str | None,
    format: Format,
    output: Path | None,
    options: ReadOptions,
    config: Config,
) -> None:
    """Put new records into saved groups.

    SAVED comes from `carrotpy cluster --output themes.carrot`, the page or the library. Each record goes to
    one of its top-level groups, or to Other. FILE is anything that `carrotpy cluster` reads.
    """
    from carrotpy.fields.records import Records
    from carrotpy.result import load

    check_outputs([saved, *files], output)
    result = load(saved, limits=config.limits)
    search, reading = _read(files, query, options, result.field_names, config.limits)
    if not (options.title_field or options.snippet_field):
        result.check_guess(reading.fields)
    check_outputs(
        [folder / part.name for folder in files if folder.is_dir() for part in reading.parts], output
    )
    with embedding_progress() as advance:
        records = Records(list(search.documents), reading.fields)
        applied = result.apply(records, progress=advance, limits=config.limits)
    show(search, applied, format, output, reading.dialect)


def _read(
    files: Sequence[Path], query: str | None, options: ReadOptions, names: Sequence[str], limits: Limits
) -> tuple["Search", "Reading"]:
    """By the fields that the groups were made from, if the files have them and no others are named."""
    saved = {f"{part}_field": name for part, name in zip(PARTS, names, strict=True)}
    if tuple(names) != PARTS and all(getattr(options, option) is None for option in saved):
        try:
            return read_search(files, query, options.model_copy(update=saved), limits)
        except InputError as error:
            if isinstance(error, LimitError) or Path("-") in files:  # standard input cannot be read again
                raise
    return read_search(files, query, options, limits)

"""`carrotpy index PATH... --into INDEX`: build or update a local index."""

from pathlib import Path
from typing import get_args

import click

from carrotpy.cli.options import config_option, model_options
from carrotpy.cli.terminal import counted, echo, printable, progress, say
from carrotpy.config import Config
from carrotpy.files.options import ReadOptions
from carrotpy.parameters import Language


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--into",
    metavar="INDEX",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The index file to build or update.",
)
@click.option(
    "--language",
    type=click.Choice(get_args(Language), case_sensitive=False),
    help="auto joins the forms of both Polish and English words.  [default: as before, or auto]",
)
@click.option("--base-url", default="", help="Where the folder is published, so that its pages get links.")
@click.option("--prune", is_flag=True, help="Also drop what earlier runs indexed from other paths.")
@model_options(ReadOptions, "options")
@config_option
def command(
    paths: tuple[Path, ...],
    into: Path,
    language: str | None,
    base_url: str,
    prune: bool,
    options: ReadOptions,
    config: Config,
) -> None:
    """Build or update a local index.

    Each PATH is a file or a folder. A text, Markdown, reStructuredText, HTML, PDF, DOCX or ODT file is one
    document, and a file of records gives one for each. Run it again to index only what has changed.
    """
    from carrotpy.sources.index.update import update_index

    with progress("Indexing") as advance:
        report = update_index(
            into,
            paths,
            language=language,
            base_url=base_url,
            prune=prune,
            options=options,
            limits=config.limits,
            progress=lambda report: advance(report.done),
        )
    for problem in report.skipped:
        say(f"Skipped {problem}")
    skipped = f"; {counted(report.skipped_files, 'file')} skipped" if report.skipped_files else ""
    changes = f"{report.added:,} added, {report.removed:,} removed{skipped}"
    echo(printable(f"{into}: {counted(report.total, 'document')} ({changes})."))

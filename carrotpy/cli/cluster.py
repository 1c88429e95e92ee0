"""`carrotpy cluster FILE...`: group the records of some files, or the files of a folder."""

from pathlib import Path

import click

from carrotpy.cli.groups import Format, group_output_options, memberships_option, show
from carrotpy.cli.models import embedded, model_option
from carrotpy.cli.options import config_option, model_options, parameter_options
from carrotpy.cli.output import check_outputs, write
from carrotpy.cli.reading import files_argument, read_search
from carrotpy.config import Config
from carrotpy.files.options import ReadOptions
from carrotpy.parameters import Parameters


@click.command()
@files_argument
@click.option(
    "--query",
    "-q",
    help="The query that found the records, so that it names no group. In a file of many searches, "
    "the one to group.  [default: the file's own]",
)
@group_output_options
@memberships_option
@model_options(ReadOptions, "options")
@model_option
@parameter_options
@config_option
def command(
    files: tuple[Path, ...],
    query: str | None,
    format: Format,
    output: Path | None,
    memberships: bool,
    options: ReadOptions,
    model: str | None,
    parameters: Parameters,
    config: Config,
) -> None:
    """Group the records of some files, or the files of a folder.

    FILE is a table (CSV, TSV, XLSX, XLS, ODS), a bibliography (RIS, MEDLINE, Web of Science, BibTeX), JSON,
    JSON Lines, Carrot2 XML, a saved reply of a search service, or one text a line. A PDF, DOCX, ODT, HTML,
    Markdown or reStructuredText file is one document. FILE may also be gzipped, a zip archive or a folder,
    and - is standard input.
    """
    from carrotpy.fields.records import Records
    from carrotpy.files.writers import fixture

    check_outputs(files, output)
    search, reading = read_search(files, query, options, config.limits)
    check_outputs(
        [folder / part.name for folder in files if folder.is_dir() for part in reading.parts], output
    )
    if format == "fixture":
        write(fixture(search), output)
        return

    from carrotpy.pipeline import Pipeline

    records = Records(list(search.documents), reading.fields)
    embeddings = embedded(search.documents, model, parameters.language, config.limits)
    result = Pipeline(records, search.query, embeddings=embeddings, limits=config.limits).cluster(parameters)
    show(search, result, format, output, reading.dialect, memberships)

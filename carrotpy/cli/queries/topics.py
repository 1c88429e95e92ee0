"""`carrotpy queries topics`: group a keyword list or a query log by topic."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from carrotpy.cli.models import embedded, model_option
from carrotpy.cli.options import config_option, model_options, parameter_options
from carrotpy.cli.output import check_outputs, output_options, write
from carrotpy.cli.queries.inputs import INPUT, files_in, min_count_option
from carrotpy.cli.queries.output import say_left_out
from carrotpy.cli.terminal import say
from carrotpy.config import Config
from carrotpy.files.options import ReadOptions
from carrotpy.files.unpacking import load
from carrotpy.parameters import Parameters

Format = Literal["text", "json", "csv", "xlsx", "carrot"]


@click.command("topics")
@click.argument("files", metavar="FILE...", nargs=-1, type=INPUT)
@click.option("--example", is_flag=True, help="Use the bundled, model-written example instead of files.")
@min_count_option
@output_options(Format, "carrot saves the topics, to edit or apply later.")
@model_options(ReadOptions, "options")
@model_option
@parameter_options
@config_option
def command(
    files: Sequence[Path],
    example: bool,
    min_count: int,
    format: Format,
    output: Path | None,
    options: ReadOptions,
    model: str | None,
    parameters: Parameters,
    config: Config,
) -> None:
    """Group keywords or queries by topic.

    FILE is a plain list, a log, an export of Search Console, Ahrefs, Semrush or a rank tracker, or result
    pages as `queries cluster` reads them. Queries are compared by their own words and, where the file has
    them, by their results' text and addresses. Here the algorithm is topics, unless you choose another.
    """
    from carrotpy.queries.reading import EXAMPLE, read_queries
    from carrotpy.queries.topics import search_of

    if bool(files) == example:
        raise click.UsageError("Give either files of queries or --example.")
    paths = files_in(files or [EXAMPLE])
    check_outputs(paths, output)
    queries = read_queries((load(path, config.limits) for path in paths), options, config.limits)
    say_left_out("rare", [query.text for query in queries if query.is_rare(min_count)])
    search = search_of([query for query in queries if not query.is_rare(min_count)])
    documents = search.documents
    for problem in search.problems:
        say(f"Warning: {problem}")

    from carrotpy.cli.queries.text import print_topics
    from carrotpy.pipeline import Pipeline
    from carrotpy.queries.exports import export_topics

    embeddings = embedded(documents, model, parameters.language, config.limits)
    pipeline = Pipeline(documents, embeddings=embeddings, limits=config.limits)
    is_chosen = "algorithm" in parameters.model_fields_set
    result = pipeline.cluster(parameters if is_chosen else parameters.but(algorithm="topics"))
    if format == "text":
        print_topics(result, output)
    else:
        write(result.to_bytes() if format == "carrot" else export_topics(result, format), output)

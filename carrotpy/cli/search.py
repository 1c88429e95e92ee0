"""`carrotpy search QUERY`: ask a source, and group its results."""

from pathlib import Path

import click

from carrotpy.cli.groups import Format, group_output_options, memberships_option, show
from carrotpy.cli.models import embedded, model_option
from carrotpy.cli.options import config_option, parameter_options
from carrotpy.cli.sources import open_chosen, source_options
from carrotpy.cli.terminal import printable, say
from carrotpy.config import Config
from carrotpy.errors import SourceError
from carrotpy.parameters import Parameters


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@source_options
@click.option(
    "--results",
    "-n",
    type=click.IntRange(min=1),
    help="How many results to ask for.  [default: 200, or the source's setting]",
)
@group_output_options
@memberships_option
@model_option
@parameter_options
@config_option
def command(
    words: tuple[str, ...],
    source: str | None,
    index: Path | None,
    results: int | None,
    format: Format,
    output: Path | None,
    memberships: bool,
    model: str | None,
    parameters: Parameters,
    config: Config,
) -> None:
    """Search, then group the results.

    Unless a source is chosen, the query goes nowhere: it is looked up among the bundled samples.
    """
    from carrotpy.sources.fixtures import NoFixture

    _, chosen = open_chosen(config, source, index, output, default="samples")
    try:
        search = chosen.search(" ".join(words), results)
    except NoFixture as error:
        hint = "" if source else " To search elsewhere, add --source wikipedia-en, wikipedia-pl or pubmed."
        raise SourceError(printable(str(error)) + hint) from None
    if results and len(search.documents) == chosen.max_results < results:
        say(f"Warning: {chosen.title} gives at most {chosen.max_results:,} results.")

    from carrotpy.pipeline import Pipeline

    embeddings = embedded(search.documents, model, parameters.language, config.limits)
    clustering = Pipeline(
        search.documents, search.query, embeddings=embeddings, limits=config.limits
    ).cluster(parameters)
    show(search, clustering, format, output, memberships=memberships)

"""`carrotpy queries collect`: get each keyword's result page from a source."""

from pathlib import Path

import click

from carrotpy.cli.options import config_option, model_options
from carrotpy.cli.output import OUTPUT, check_outputs
from carrotpy.cli.queries.inputs import INPUT, min_count_option
from carrotpy.cli.sources import open_chosen, source_options
from carrotpy.cli.terminal import counted, progress, say
from carrotpy.config import Config
from carrotpy.files.options import ReadOptions
from carrotpy.files.unpacking import load


@click.command("collect")
@click.argument("keywords", type=INPUT)
@source_options
@click.option(
    "--output", "-o", "--into", type=OUTPUT, required=True, help="The JSON Lines file to add the pages to."
)
@click.option("--results", type=click.IntRange(1), default=10, show_default=True, help="Results on a page.")
@min_count_option
@model_options(ReadOptions, "options")
@config_option
def command(
    keywords: Path,
    source: str | None,
    index: Path | None,
    output: Path,
    results: int,
    min_count: int,
    options: ReadOptions,
    config: Config,
) -> None:
    """Get the result page of each keyword.

    KEYWORDS is a list, one a line; a log; or an export of Search Console, Ahrefs or Semrush. Stop at any
    time: the same command goes on from where it was.
    """
    from carrotpy.queries import collecting
    from carrotpy.queries.reading import read_queries

    check_outputs([keywords], output)
    source_name, chosen = open_chosen(config, source, index, output)
    queries = read_queries([load(keywords, config.limits)], options, config.limits)
    wanted = [query for query in queries if not query.is_rare(min_count)]
    done = collecting.resume(output, source_name)
    pending = [query for query in wanted if query.text not in done]
    say(
        f"{counted(len(queries), 'distinct query', 'distinct queries')}: "
        f"{len(queries) - len(wanted):,} too rare, "
        f"{len(wanted) - len(pending):,} already collected, {len(pending):,} to search for."
    )
    states = dict.fromkeys(("saved", "empty", "failed"), 0)
    with progress(f"Searching {chosen.title}") as advance:
        for number, outcome in enumerate(
            collecting.collect(pending, chosen, source_name, output, results), 1
        ):
            states[outcome.state] += 1
            if outcome.state != "saved":
                say(f"{outcome.query}: {outcome.reason or 'no results'}")
            advance(number / len(pending))
    pages, empty = counted(states["saved"], "page"), counted(states["empty"], "query", "queries")
    say(f"Added {pages} to {output}, and {empty} without results.")
    if states["failed"]:
        raise click.ClickException(
            f"Searches that failed: {states['failed']:,}. Run again to retry only those."
        )

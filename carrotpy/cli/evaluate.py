"""`carrotpy evaluate SET`: score groups against a labelled set."""

from collections.abc import Sequence
from math import inf
from pathlib import Path

import click

from carrotpy.cli.options import config_option, parameter_options
from carrotpy.cli.output import OUTPUT, check_outputs
from carrotpy.cli.scoring import format_option, print_records, print_table, set_argument
from carrotpy.cli.terminal import counted, echo, printable, say
from carrotpy.clusters import Cluster
from carrotpy.config import Config
from carrotpy.documents import Search
from carrotpy.errors import InputError
from carrotpy.parameters import Parameters


@click.command()
@set_argument
@click.option(
    "--answers",
    "answers_path",
    metavar="OUT",
    type=OUTPUT,
    help="Also write each search's groups to this JSON Lines file.",
)
@click.option(
    "--score",
    "their_answers",
    metavar="ANSWERS",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Score the groups in this file, from any program, instead of making them.",
)
@click.option("--each", is_flag=True, help="In text, add a line for each search, worst first.")
@format_option
@parameter_options
@config_option
def command(
    path: Path,
    answers_path: Path | None,
    their_answers: Path | None,
    each: bool,
    format: str,
    parameters: Parameters,
    config: Config,
) -> None:
    """Score groups against a labelled set.

    SET is a file of searches whose results have `topics`, or the folder of AMBIENT's four files.
    """
    from carrotpy.evaluation import answers, sets

    if their_answers and (answers_path or parameters.model_fields_set):
        raise click.UsageError("--score groups nothing, so it takes neither parameters nor --answers.")
    check_outputs(sets.files_of(path), answers_path)
    searches = sets.read_set(path, config.limits)
    labelled = list(filter(sets.is_labelled, searches))
    if not labelled and not answers_path:
        raise InputError(
            f"{path}: No result has `topics`, a list of its subtopics, so nothing can be scored."
        )

    if their_answers:
        searches, groups = labelled, answers.read_answers(their_answers, labelled, config.limits)
    else:
        from carrotpy.pipeline import Pipeline

        pipelines = (Pipeline(search.documents, search.query, limits=config.limits) for search in searches)
        groups = [pipeline.cluster(parameters).clusters for pipeline in pipelines]
    if answers_path:
        answers.write_answers(answers_path, searches, groups)

    if format == "text":
        grouper = their_answers.name if their_answers else parameters.algorithm
        echo(printable(f"{grouper} on {path.name}: {counted(len(labelled), 'labelled result page')}"))
    _print_scores(searches, groups, format, each)
    if any(search.model_written for search in labelled):
        say("This set is model-written and model-labelled, so it shows no real quality.")


def _print_scores(
    searches: Sequence[Search], groups: Sequence[Sequence[Cluster]], format: str, each: bool
) -> None:
    from carrotpy.evaluation.measures import Scores, mean, score, standard_error
    from carrotpy.evaluation.sets import identifier

    scores = list(map(score, searches, groups))
    scored = list(zip(searches, scores, strict=True))
    summary = {"mean": mean(scores), "standard_error": standard_error(scores)}
    if format == "text":
        worst_first = sorted(scored, key=lambda pair: inf if pair[1].ari is None else pair[1].ari)
        lines = [(printable(search.query)[:30], *own) for search, own in worst_first if each]
        lines += [(name.replace("_", " "), *own) for name, own in summary.items() if own.groups is not None]
        print_table(["query" if each else "", *Scores._fields], lines)
    else:
        rows = [{"id": identifier(search), "query": search.query, **own._asdict()} for search, own in scored]
        print_records(format, "searches", rows, {name: own._asdict() for name, own in summary.items()})

"""How `cluster` and `classify` show their clusters: as tables, a report or an export."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from carrotpy.cli.output import output_options, write
from carrotpy.cli.terminal import say

if TYPE_CHECKING:
    from carrotpy.queries.results import Sorting

Format = Literal["text", "json", "csv", "xlsx", "html"]

sorting_output_options = output_options(Format, "html is the report, as one file.")


def show(sorting: "Sorting", format: Format, output: Path | None, inputs: Sequence[Path]) -> None:
    from carrotpy.cli.queries.text import print_sorting
    from carrotpy.queries.exports import export

    for reason, queries in sorting.left_out:
        say_left_out(reason, queries)
    if format == "text":
        print_sorting(sorting, output)
    elif format == "html":
        from carrotpy.web.queries.report import standalone

        write(standalone(sorting, inputs[0].name if len(inputs) == 1 else ""), output)
    else:
        write(export(sorting, format), output)


def say_left_out(reason: str, queries: Sequence[str]) -> None:
    from carrotpy.queries.exports import REASONS

    if queries:
        more = f" and {len(queries) - 5:,} more" if len(queries) > 5 else ""
        say(f"Left out, {REASONS[reason]}: {', '.join(queries[:5])}{more}.")

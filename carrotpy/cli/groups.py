"""How `cluster` and `search` show their groups: a tree in the terminal, or an export."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from carrotpy.cli.output import output_options, write
from carrotpy.cli.terminal import counted, echo, printable, say
from carrotpy.clusters import Cluster
from carrotpy.documents import Search

if TYPE_CHECKING:
    from carrotpy.files.contents import Dialect
    from carrotpy.result import Result

Format = Literal["text", "json", "csv", "xlsx", "html", "carrot", "fixture"]

group_output_options = output_options(
    Format,
    "html is a report. carrot saves the groups, to edit or apply later. "
    "A fixture is the search itself, to open again.",
)
memberships_option = click.option(
    "--memberships", is_flag=True, help="In CSV and XLSX, repeat a document's row for each of its groups."
)


def show(
    search: Search,
    result: "Result",
    format: Format,
    output: Path | None,
    dialect: "Dialect | None" = None,
    memberships: bool = False,
) -> None:
    """Write the groups to a file or standard output, and any problems of the search to standard error."""
    from carrotpy.files import writers
    from carrotpy.files.spreadsheets import COMMAS

    for problem in search.problems:
        say(f"Warning: {problem}")
    match format:
        case "text" if output is None:
            echo("\n".join(_tree(search, result)))
        case "text":
            write(click.unstyle("".join(f"{line}\n" for line in _tree(search, result))).encode(), output)
        case "fixture":
            write(writers.fixture(search), output)
        case "html":
            from carrotpy.web.pages.report import standalone

            write(standalone(search, result), output)
        case "carrot":
            write(result.to_bytes(), output)
        case _:
            write(writers.export(search, result, format, dialect or COMMAS, memberships=memberships), output)


def _tree(search: Search, result: "Result") -> Iterator[str]:
    counts = f"{counted(len(search.documents), 'document')}, {counted(len(result.clusters), 'group')}"
    if search.model_written:
        counts += ", model-written"
    query = printable(search.query)
    yield f"{click.style(query, bold=True)}: {counts}" if query else counts
    other = [Cluster(["Other"], result.other, 0)] if result.other else []
    yield from _branches([*result.clusters, *other], "")


def _branches(groups: Sequence[Cluster], indent: str) -> Iterator[str]:
    for number, group in enumerate(groups, 1):
        fork, below = ("└── ", "    ") if number == len(groups) else ("├── ", "│   ")
        label, *others = [printable(label) for label in group.labels] or [""]
        line = click.style(indent + fork, dim=True) + click.style(label, bold=not indent)
        line += click.style(f" ({len(group.documents):,})", fg="cyan")
        yield line + (click.style(f"  {' · '.join(others)}", dim=True) if others else "")
        yield from _branches(group.clusters, indent + below)

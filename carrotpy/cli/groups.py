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
    from carrotpy.result import Result

Format = Literal["text", "json", "csv", "xlsx", "fixture"]

group_output_options = output_options(Format, "A fixture is the search itself, to open again.")


def show(search: Search, clustering: "Result", format: Format, output: Path | None) -> None:
    """Write the groups to a file or standard output, and any problems of the search to standard error."""
    from carrotpy.files import writers

    for problem in search.problems:
        say(f"Warning: {problem}")
    if format == "fixture":
        write(writers.fixture(search), output)
    elif format != "text":
        write(writers.export(search, clustering, format), output)
    elif output:
        write(click.unstyle("".join(f"{line}\n" for line in _tree(search, clustering))).encode(), output)
    else:
        echo("\n".join(_tree(search, clustering)))


def _tree(search: Search, clustering: "Result") -> Iterator[str]:
    counts = f"{counted(len(search.documents), 'document')}, {counted(len(clustering.clusters), 'group')}"
    if search.model_written:
        counts += ", model-written"
    query = printable(search.query)
    yield f"{click.style(query, bold=True)}: {counts}" if query else counts
    other = [Cluster(["Other"], clustering.other, 0)] if clustering.other else []
    yield from _branches([*clustering.clusters, *other], "")


def _branches(groups: Sequence[Cluster], indent: str) -> Iterator[str]:
    for number, group in enumerate(groups, 1):
        fork, below = ("└── ", "    ") if number == len(groups) else ("├── ", "│   ")
        label, *others = [printable(label) for label in group.labels] or [""]
        line = click.style(indent + fork, dim=True) + click.style(label, bold=not indent)
        line += click.style(f" ({len(group.documents):,})", fg="cyan")
        yield line + (click.style(f"  {' · '.join(others)}", dim=True) if others else "")
        yield from _branches(group.clusters, indent + below)

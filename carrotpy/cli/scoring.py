"""What `evaluate` and `sweep` share: the labelled set, and figures as text, JSON or CSV."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from carrotpy.cli.output import write
from carrotpy.cli.terminal import echo

set_argument = click.argument("path", metavar="SET", type=click.Path(exists=True, path_type=Path))
format_option = click.option(
    "--format",
    type=click.Choice(["text", "json", "csv"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the figures.",
)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """Names to the left, in the first column, and figures to the right."""
    cells = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *figures in cells:
        echo("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else str(value)


def print_records(
    format: str, name: str, records: Sequence[Mapping[str, Any]], beside: Mapping[str, Any]
) -> None:
    """CSV has the records alone. JSON has them under `name`, with more keys beside it."""
    if format == "json":
        write(json.dumps({**beside, name: records}, ensure_ascii=False).encode() + b"\n", None)
    else:
        from carrotpy.files.spreadsheets import csv_bytes

        write(csv_bytes(list(records[0]), (list(record.values()) for record in records)), None)

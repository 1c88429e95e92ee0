"""Where a command's result goes, and in which format."""

import codecs
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from carrotpy.cli.options import Callback
from carrotpy.cli.terminal import disarmed, echo
from carrotpy.errors import InputError
from carrotpy.paths import write_whole

OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


def output_options(formats: Any, remark: str) -> Callable[[Callback], Callback]:
    """Give a command --output, and --format with the values of a Literal.

    It is passed `output`, which is None for standard output, and a `format` that is never None.
    """
    by_suffix = {
        ".txt" if name == "text" else f".{name}": name for name in get_args(formats) if name != "fixture"
    }

    def format_of(output: Path | None) -> str:
        suffix = output.suffix.lower() if output else ""
        if suffix not in by_suffix and suffix[1:2].isalpha():  # a date or a version names no format
            raise InputError(
                f"Cannot write {suffix} files. "
                f"End the name with one of {', '.join(by_suffix)}, or give --format."
            )
        return str(by_suffix.get(suffix, "text"))

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--format",
            type=click.Choice(get_args(formats), case_sensitive=False),
            help=f"{remark}  [default: as --output ends, or text]",
        )
        @click.option("--output", "-o", type=OUTPUT, help="Write to this file instead of standard output.")
        @wraps(callback)
        def with_output(format: str | None, output: Path | None, **values: Any) -> Any:
            output = None if str(output) == "-" else output
            format = format or format_of(output)
            if format in ("xlsx", "carrot") and output is None and sys.stdout.isatty():
                raise InputError(f"This format cannot be shown in a terminal. Add --output groups.{format}.")
            return callback(format=format, output=output, **values)

        return with_output

    return decorate


def check_outputs(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    """Call it before the work starts, so that a slip does not cost minutes, or the input."""
    read = [path for path in inputs if path and path.exists()]
    written = [path for path in outputs if path]
    if len({path.resolve() for path in written}) < len(written):
        raise InputError("One output would overwrite another. Give each a name of its own.")
    for path in written:
        if path.exists() and any(map(path.samefile, read)):
            raise InputError(f"Writing {path} would overwrite the input. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


def write(data: bytes, output: Path | None) -> None:
    if output:
        write_whole(output, data)
    elif sys.stdout.isatty():
        text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16) else "utf-8-sig", "replace")
        echo("\n".join(map(disarmed, text.splitlines())))
    else:
        click.echo(data, nl=False)

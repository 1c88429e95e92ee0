"""The `carrotpy` command. Each subcommand is the `command` of the module with its name.

Those modules import NumPy, Numba, Flask and the like inside their functions, so that `--help` is prompt.
"""

from importlib import import_module
from typing import Any

import click

from carrotpy.cli.terminal import printable
from carrotpy.errors import CarrotpyError

COMMANDS = ["serve", "cluster", "assign", "search", "index", "queries", "evaluate", "sweep", "tables"]


class Commands(click.Group):
    """Loads a subcommand when it is named, and reports our errors without a stack trace."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"carrotpy.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when `head` closes the pipe
        except (CarrotpyError, OSError) as error:
            raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="carrotpy")
def main() -> None:
    """Turn search results into labelled, overlapping groups."""

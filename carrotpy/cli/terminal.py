"""Lines and progress bars for a terminal, which must not obey the users' text in them."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

QUIET_SECONDS = 5
# Control characters can drive a terminal, and direction overrides can disguise what it shows.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    """Users' text on one line, with nothing that a terminal would obey."""
    return _UNPRINTABLE.sub(" ", text).strip()


def disarmed(line: str) -> str:
    """A line of an export, with its tabs and its indentation."""
    return "\t".join(_UNPRINTABLE.sub(" ", cell) for cell in line.split("\t"))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def echo(text: str) -> None:
    """Print on standard output, in the letters that it can take. A pipe on Windows may lack Polish ones."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "replace").decode(encoding))


def say(message: str) -> None:
    """Print a remark on standard error."""
    print(printable(message), file=sys.stderr)  # unlike click.echo, rich keeps this clear of a running bar


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share of the work that is done.

    A terminal shows a bar. A log gets a line for each tenth, once the work has proved long.
    """
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(printable(title)), total=1)

        def advance(share: float) -> None:
            state = bar.tasks[0]
            is_new_tenth = int(share * 10) > int(state.completed * 10)
            if bar.disable and is_new_tenth and (state.elapsed or 0) > QUIET_SECONDS:
                say(f"{title}: {share:.0%}")
            bar.update(task, completed=share)

        yield advance

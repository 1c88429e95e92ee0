"""Getting each keyword's result page from a source, into a file that grows by a line a query."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from carrotpy.documents import Search
from carrotpy.errors import InputError, SourceError
from carrotpy.files.layouts import FIXTURE_FORMAT
from carrotpy.files.writers import fixture
from carrotpy.queries.log import Query
from carrotpy.sources.base import Source
from carrotpy.sources.fixtures import NoFixture

PAUSES = (1, 3, 10, 30)
"""Seconds to wait after each failure in a row. One more failure ends the run."""

_OPENING = f'{{"format": "{FIXTURE_FORMAT}"'.encode()


class Outcome(NamedTuple):
    query: str
    state: Literal["saved", "empty", "failed"]
    """An empty page is saved too. A failure is not, so the next run tries again."""
    reason: str = ""


def resume(path: Path, source_name: str) -> set[str]:
    """The queries that a file already has. A last line that an interruption cut short is removed."""
    done: set[str] = set()
    if not path.exists():
        return done
    with path.open("r+b") as file:
        for number, line in enumerate(file, 1):
            whole = line.endswith(b"\n")
            try:
                saved = json.loads(line) if line.strip() else None
            except ValueError:
                if whole or not _OPENING.startswith(line[: len(_OPENING)]):
                    raise _foreign(path, number) from None
                file.truncate(file.tell() - len(line))
                break
            if saved is None:
                continue
            if not (line.startswith(_OPENING) and "query" in saved and "source" in saved):
                raise _foreign(path, number)
            if saved["source"] != source_name:
                raise InputError(
                    f"{path} has pages from {saved['source']}, not {source_name}. Pages from two sources "
                    "would be grouped by their source, so choose another file."
                )
            done.add(saved["query"])
            if not whole:
                file.write(b"\n")
    return done


def collect(
    queries: Iterable[Query],
    source: Source,
    source_name: str,
    path: Path,
    results: int,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Outcome]:
    """Search for each query in turn, and append its page to the file at once."""
    # A source spaces its own requests, but fails a search whose turn is further off than a user would wait.
    interval = 60 / (getattr(source, "requests_per_minute", None) or float("inf"))
    failures, due = 0, 0.0
    with path.open("ab", buffering=0) as file:
        for query in queries:
            sleep(max(0, due - time.monotonic()))
            due = time.monotonic() + interval
            try:
                search = source.search(query.text, results)
            except (NoFixture, InputError) as error:  # of this query alone
                yield Outcome(query.text, "failed", str(error))
            except SourceError as error:
                if failures == len(PAUSES):
                    raise SourceError(
                        f"Stopped after {failures + 1} failures in a row. {error} "
                        f"What was collected is in {path}; run the command again to go on."
                    ) from None
                yield Outcome(query.text, "failed", str(error))
                due = max(due, time.monotonic() + PAUSES[failures])
                failures += 1
            else:
                failures = 0
                file.write(_line(query, search, source_name))
                yield Outcome(query.text, "saved" if search.documents else "empty")


def _line(query: Query, found: Search, source_name: str) -> bytes:
    counts = {"count": query.count, "clicks": query.clicks, "impressions": query.impressions}
    about = query.fields | {name: count for name, count in counts.items() if count is not None}
    search = Search(
        query.text,
        found.documents,
        found.problems,
        about=about | {"source": source_name, "model_written": found.model_written},
    )
    return json.dumps(json.loads(fixture(search)), ensure_ascii=False).encode() + b"\n"


def _foreign(path: Path, number: int) -> InputError:
    return InputError(
        f"Line {number} of {path} is not a collected page. Choose another file; it is unchanged."
    )

"""The settings on screen as a command, as Python and as JSON."""

import json
import re
import shlex
import string
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from carrotpy.sources.registry import BUILT_IN
from carrotpy.web.pages.address import written
from carrotpy.web.pages.state import State, changed


class Recipes(NamedTuple):
    command: str
    python: str
    json: str
    saved: str
    """The name of the saved search that they read."""


def recipes(state: State, query: str, model: str = "") -> Recipes:
    """Only built-in sources are known elsewhere, so any other is read from the saved search."""
    subject, values = state.subject, changed(state.parameters) | ({"model": model} if model else {})
    saved = f"{file_stem(query)}.json"
    if subject.source in BUILT_IN and not query.startswith("-"):
        start = ["search", query, *_flags({"source": subject.source, "results": subject.results})]
    else:
        start = ["cluster", saved]
    keywords = "".join(f"    {name}={_literal(value)},\n" for name, value in values.items())
    python = (
        "import json\nimport carrotpy\n\n"
        f'with open({_literal(saved)}, "rb") as file:\n    saved = json.load(file)\n'
        f'result = carrotpy.cluster(\n    saved["results"],\n    query=saved["query"],\n{keywords})'
    )
    as_json = json.dumps({"algorithm": state.parameters.algorithm} | values, indent=2, ensure_ascii=False)
    return Recipes(" ".join(map(_quoted, ["carrotpy", *start, *_flags(values)])), python, as_json, saved)


def file_stem(query: str) -> str:
    return "-".join(re.findall(r"\w+", query.lower()))[:60] or "results"


def _flags(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif value is not None:
            for item in value if isinstance(value, tuple) else [value]:
                yield from (f"--{flag}", written(item))


def _quoted(word: str) -> str:
    """For a POSIX shell. A control code is spelt out, or pasting it would act on the terminal."""
    if word.isprintable():
        return shlex.quote(word)
    plain = string.ascii_letters + string.digits + " "
    spelt = (chr(byte) if chr(byte) in plain else f"\\{byte:03o}" for byte in word.encode(errors="replace"))
    return f"$'{''.join(spelt)}'"


def _literal(value: object) -> str:
    return (
        repr(value)
        if isinstance(value, bool)
        else json.dumps(value, ensure_ascii=not str(value).isprintable())
    )

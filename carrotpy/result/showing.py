"""A result as a tree with counts, for a console or a notebook."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

from carrotpy.clusters import OTHER, Cluster

if TYPE_CHECKING:
    from carrotpy.result.result import Result

_MAX_SIBLINGS = 50
_EXAMPLES, _EXAMPLE_CHARACTERS = 3, 160
_FAINT = 'style="opacity: 0.65"'  # of the text's own colour, so that it suits a dark theme too
_INDENTED = 'style="margin-left: 1.5em"'


def as_text(result: "Result") -> str:
    return "\n".join(
        [_printable(_heading(result)), *_lines(result.clusters, "  "), *_lines(_other(result), "  ")]
    )


def as_html(result: "Result") -> str:
    tree = "".join([*_branches(result, result.clusters), *_branches(result, _other(result))])
    return f'<div style="text-align: left"><p>{escape(_heading(result))}</p>{tree}</div>'


def _heading(result: "Result") -> str:
    documents, groups = len(result.documents), len(result.clusters)
    counts = f"{documents:,} document{'s' * (documents != 1)} in {groups:,} group{'s' * (groups != 1)}"
    about = ", ".join(filter(None, [result.query, *result.subject]))
    return f"{counts}, about {about}" if about else counts


def _other(result: "Result") -> list[Cluster]:
    return [Cluster(["Other"], result.other, 0, id=OTHER)] if result.other else []


def _lines(groups: Sequence[Cluster], indent: str) -> Iterator[str]:
    for group in groups[:_MAX_SIBLINGS]:
        yield f"{indent}[{group.id}] {_printable(group.label)} ({len(group.documents):,})"
        yield from _lines(group.clusters, indent + "  ")
    if groups[_MAX_SIBLINGS:]:
        yield f"{indent}and {len(groups) - _MAX_SIBLINGS:,} more"


def _branches(result: "Result", groups: Sequence[Cluster]) -> Iterator[str]:
    for group in groups[:_MAX_SIBLINGS]:
        rest = "".join(f" · {escape(label)}" for label in group.labels[1:])
        yield f"<details><summary><b>{escape(group.label)}</b> ({len(group.documents):,}) "
        yield f"<span {_FAINT}>id {group.id}{rest}</span></summary><div {_INDENTED}>"
        yield from _branches(result, group.clusters)
        for position in (group.typical or group.documents)[:_EXAMPLES]:
            document = result.documents[position]
            text = document.title or document.snippet
            shown = text if len(text) <= _EXAMPLE_CHARACTERS else f"{text[:_EXAMPLE_CHARACTERS]}…"
            yield f"<div {_FAINT}>{position}: {escape(shown)}</div>"
        yield "</div></details>"
    if groups[_MAX_SIBLINGS:]:
        yield f"<div {_FAINT}>and {len(groups) - _MAX_SIBLINGS:,} more</div>"


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)

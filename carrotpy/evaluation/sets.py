"""Read a labelled set: any file of searches whose results have `topics`, or AMBIENT's four files."""

from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.files.decoding import load_text
from carrotpy.files.markup import plain_text
from carrotpy.files.reading import read_path
from carrotpy.files.unpacking import errors_about
from carrotpy.limits import DEFAULT_LIMITS, Limits

AMBIENT_FILES = {"topics.txt": 2, "subTopics.txt": 2, "results.txt": 4, "STRel.txt": 2}
"""Each file's name and number of columns."""


def read_set(path: Path, limits: Limits = DEFAULT_LIMITS) -> list[Search]:
    """`path` is a file of searches, AMBIENT's folder, or any of the four files in it."""
    folder = _ambient_folder(path)
    return _ambient(folder, limits) if folder else read_path(path, limits=limits).searches


def files_of(path: Path) -> list[Path]:
    """The files that `read_set` reads."""
    folder = _ambient_folder(path)
    return list(filter(_is_ambient, folder.iterdir())) if folder else [path]


def identifier(search: Search) -> str:
    """What an answers file calls a search."""
    return str(search.about.get("id", search.query))


def is_labelled(search: Search) -> bool:
    return any(search.topics)


def _is_ambient(file: Path) -> bool:
    return file.name.lower() in map(str.lower, AMBIENT_FILES)


def _ambient_folder(path: Path) -> Path | None:
    return path if path.is_dir() else path.parent if _is_ambient(path) else None


def _ambient(folder: Path, limits: Limits) -> list[Search]:
    """A subtopic or a result is numbered after its query, as 12.3 is the third of query 12."""
    files = {file.name.lower(): file for file in folder.iterdir()}
    if missing := [name for name in AMBIENT_FILES if name.lower() not in files]:
        raise InputError(
            f"{folder} lacks {', '.join(missing)}. A set in AMBIENT's form needs all four files."
        )
    queries, subtopics, results, judgements = (
        list(_rows(files[name.lower()], columns, limits)) for name, columns in AMBIENT_FILES.items()
    )
    limits.check("documents", len(results))
    if not queries:
        raise InputError(f"{files['topics.txt']} lists no queries.")

    topics: dict[str, list[str]] = {result: [] for result, *_ in results}
    for subtopic, result in judgements:
        if result not in topics:
            raise InputError(f"{files['strel.txt']} judges result {result!r}, which results.txt lacks.")
        topics[result].append(subtopic)
    results_of, subtopics_of = _by_query(results), _by_query(subtopics)
    return [
        Search(
            _text(query),
            [Document(_text(title), _text(snippet), url) for _, url, title, snippet in results_of[number]],
            topics=[topics[result] for result, *_ in results_of[number]],
            subtopics={subtopic: _text(description) for subtopic, description in subtopics_of[number]},
            about={"id": number},
        )
        for number, query in queries
    ]


def _rows(file: Path, columns: int, limits: Limits) -> Iterator[list[str]]:
    """Tabs part the cells, and quotation marks are text. Cells left off the end are empty."""
    text = load_text(file, limits)
    with errors_about(str(file)):
        for number, line in enumerate(text.split("\n"), 1):
            cells = [cell.strip() for cell in line.split("\t", columns - 1)]
            if any(cells) and cells[0].lower() not in ("id", "subtopicid"):
                if len(cells) == 1:
                    raise InputError(f"Line {number} has no tab; expected {columns} columns.")
                yield cells + [""] * (columns - len(cells))


def _by_query(rows: list[list[str]]) -> dict[str, list[list[str]]]:
    found = defaultdict(list)
    for row in rows:
        found[row[0].rpartition(".")[0]].append(row)
    return found


def _text(html: str) -> str:
    """Also resolves entities that were escaped twice, as &amp;amp;."""
    return unescape(plain_text(html))

"""Time whole slider requests, from the address to the HTML: `python -m benchmarks.page FILE...`.

The files hold saved searches. Their results are pooled, and the first so many of the pool make each input.
"""

import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from urllib.parse import parse_qsl, urlencode, urlsplit

from benchmarks.tables import heading, row
from carrotpy.config import Config
from carrotpy.documents import Document, Search
from carrotpy.files.reading import read_path
from carrotpy.files.writers import fixture
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.web.app import create_app

SIZES = (100, 1_000, 5_000)


def slider_seconds(
    documents: Sequence[Document],
    query: str = "",
    slider: str = "merge_threshold",
    moves: int = 20,
    edits: int = 0,
    **state: str,
) -> list[float]:
    """The time of each request of a drag, no two of them alike. `state` is more of the address."""
    search = Search(query or "benchmark", documents)
    if slider == "merge_threshold":
        values = [0.2 + 0.6 * move / moves for move in range(moves + 1)]
    else:
        lowest = Pipeline(documents, query).base_scores(Parameters()).min()
        values = [float(lowest) * 5 ** (move / moves) for move in range(moves + 1)]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "search.json")
        path.write_bytes(fixture(search))
        client = create_app(Config(sources={"saved": {"type": "fixtures", "path": path}})).test_client()

        shown = urlencode({"q": search.query, **state})
        for number in range(edits):
            label = client.get(f"/export/groups.json?{shown}").json["clusters"][number]["labels"][0]
            form = {"state": shown, "kind": "rename", "target": label, "label": f"Group {number}"}
            shown = urlsplit(client.post("/edit", data=form).location).query

        times = []
        for value in values:  # as the script asks: from the address on screen, which it also sends
            address = urlencode(dict(parse_qsl(shown)) | {slider: value})
            started = perf_counter()
            reply = client.get(f"/?{address}", headers={"HX-Request": "true", "X-Seen": shown})
            times.append(perf_counter() - started)
            assert reply.status_code == 200, reply.text
            shown = urlsplit(reply.headers["Content-Location"]).query
        return times[1:]  # the first also reads and analyses the documents


def main(files: Sequence[str]) -> None:
    searches = [search for file in files for search in read_path(Path(file)).searches]
    pool, query = [document for search in searches for document in search.documents], searches[0].query
    heading("Results", "On screen", "Merge threshold, median ms", "Minimum score, median ms")
    for size in (size for size in SIZES if size <= len(pool)):
        best = Pipeline(pool[:size], query).cluster().clusters[0].labels[0]
        views = {
            "tree": {},
            "a chosen group": {"group": best},
            "treemap": {"view": "treemap"},
            "map": {"panel": "map"},
            "three edits": {"edits": 3},
        }
        for name, state in views.items():
            times = [
                statistics.median(slider_seconds(pool[:size], query, slider, 20, **state))
                for slider in ("merge_threshold", "min_base_score")
            ]
            row(size, name, *(1000 * seconds for seconds in times))


if __name__ == "__main__":
    main(sys.argv[1:])

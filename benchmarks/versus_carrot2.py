"""Time carrotpy and the real Carrot2 in one run, from raw text to labelled groups.

Both warm up on other queries and then get the same inputs, each once; a figure is their median. Inputs
of 100 snippets are AMBIENT's result pages, and larger ones are mixtures of its pages and SemEval's. Abstracts
and tickets are drawn at random from their sets. We also detect the language, while Carrot2 is told it.
"""

import argparse
import subprocess
import sys
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, chain, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import carrotpy
from benchmarks import carrot2
from benchmarks.inputs import as_json, characters, draws, mixtures, passages, pooled, records, searches
from benchmarks.page import slider_seconds
from benchmarks.tables import heading, row, section
from benchmarks.timing import timed
from carrotpy.documents import Search


class Kind(NamedTuple):
    text: str
    size: int


SIZES = (100, 1_000, 4_400)
SNIPPETS = [Kind("snippets", size) for size in SIZES]
SMALL = [Kind(text, 100) for text in ("snippets", "abstracts", "tickets")]
LARGE = [*SNIPPETS[1:], Kind("abstracts", 1_000), Kind("tickets", 1_000)]
PAIRS = {  # our algorithm, theirs, and the kinds of input on which they meet
    ("stc", "stc"): [*SMALL, *LARGE],
    ("context", "lingo"): [*SMALL, *LARGE],
    ("context", "stc"): LARGE,
    ("lingo", "lingo"): [*SMALL, *SNIPPETS[1:]],
    ("kmeans", "kmeans"): [*SMALL, *SNIPPETS[1:]],
}
THEIR_NAMES = {"stc": "STC", "lingo": "Lingo", "kmeans": "k-means"}

Timer = Callable[[Search], float]

_LIBRARY_CALL = """
import json, sys, carrotpy
search = json.load(sys.stdin)
print(carrotpy.cluster(search["results"], search["query"], algorithm=sys.argv[1]).as_dict())
"""


class Bench:
    def __init__(self, data: Path, algorithms: list[str], sizes: list[int], java: list[str]) -> None:
        self.data, self.algorithms, self.sizes, self.java = data, algorithms, sizes, java
        self.pages = searches(data, "ambient")
        self.english = self.pages + searches(data, "semeval")
        others = searches(data, "queries-trec")
        self.warming = [*mixtures(others, 100, 30), *mixtures(others, 1_000, 1), *searches(data, "pages")]
        self.warming += draws(pooled(data, "medline"), 100, 3)
        self.warming_english = [search for search in self.warming if not search.query]
        self._theirs: dict[tuple[str, Kind], float] = {}

    def inputs(self, kind: Kind) -> list[Search]:
        number = {100: 15, 1_000: 7, 4_400: 3}[kind.size]
        if kind.text != "snippets":
            return draws(pooled(self.data, kind.text), kind.size, number)
        return self.pages if kind.size == 100 else mixtures(self.english, kind.size, number)

    def ours(self, algorithm: str) -> Timer:
        def seconds(search: Search) -> float:
            documents = records(search)
            return timed(partial(carrotpy.cluster, documents, search.query, algorithm=algorithm))

        for search in self.warming:
            seconds(search)
        return seconds

    def theirs(self, algorithm: str, kinds: list[Kind]) -> list[float]:
        """Carrot2's time on each kind of input. Java warms slowly, so all its rows are timed at once."""
        if any((algorithm, kind) not in self._theirs for kind in kinds):
            wanted = [kind for (_, peer), own in self._rows() if peer == algorithm for kind in own]
            with carrot2.running([*self.java, algorithm], self.warming_english) as ask:
                for kind in dict.fromkeys([*kinds, *wanted]):
                    self._theirs[algorithm, kind] = median(ask(own)["seconds"] for own in self.inputs(kind))
        return [self._theirs[algorithm, kind] for kind in kinds]

    def _rows(self) -> Iterator[tuple[tuple[str, str], list[Kind]]]:
        for pair, kinds in PAIRS.items():
            chosen = [kind for kind in kinds if kind.size in self.sizes]
            if pair[0] in self.algorithms and chosen:
                yield pair, chosen

    def speed(self) -> None:
        heading("Ours", "Carrot2's", "Input", "Ours, ms", "Theirs, ms", "Times as fast")
        for (algorithm, peer), kinds in self._rows():
            their_times, seconds = self.theirs(peer, kinds), self.ours(algorithm)
            for kind, theirs in zip(kinds, their_times, strict=True):
                ours = median(map(seconds, self.inputs(kind)))
                figures = 1e3 * ours, 1e3 * theirs, theirs / ours
                row(algorithm, THEIR_NAMES[peer], f"{kind.size:,} {kind.text}", *figures)

    def polish(self) -> None:
        heading("Ours", "Polish input", "Polish, ms", "English, ms", "Ratio")
        pairs = list(self._as_much_text())
        for algorithm in self.algorithms:
            seconds = self.ours(algorithm)
            for name, polish, english in pairs:
                times = [(seconds(one), seconds(other)) for one, other in zip(polish, english, strict=True)]
                slower, faster = map(median, zip(*times, strict=True))
                row(algorithm, name, 1e3 * slower, 1e3 * faster, slower / faster)

    def _as_much_text(self) -> Iterator[tuple[str, list[Search], list[Search]]]:
        """Polish inputs, each with an English one of as many characters."""

        def like(polish: Search, english: Search) -> Search:
            lengths = list(accumulate(characters([document]) for document in english.documents))
            return Search(english.query, english.documents[: bisect(lengths, characters(polish.documents))])

        pages = searches(self.data, "plwiki")
        yield "result pages", pages, list(map(like, pages, mixtures(self.english, 500, len(pages))))
        polish, english = passages(self.data, "pl", 22_000), passages(self.data, "en", 27_500)
        for size in self.sizes:
            ours = [Search("", polish[part::5][:size]) for part in range(5)]
            others = [Search("", english[part::5]) for part in range(5)]
            yield f"{size:,} passages", ours, list(map(like, ours, others))

    def slider(self) -> None:
        heading("Ours", "Slider", "Request, ms", "Lingo, ms", "Ratio")
        theirs = self.theirs("lingo", [Kind("snippets", 100)])[0]
        for algorithm, slider in product(self.algorithms, ("merge_threshold", "min_base_score")):
            if algorithm in ("stc", "context"):
                drags = (
                    slider_seconds(page.documents, page.query, slider, 5, algorithm=algorithm)
                    for page in self.pages
                )
                ours = median(chain.from_iterable(drags))
                row(algorithm, slider, 1e3 * ours, 1e3 * theirs, ours / theirs)

    def start(self) -> None:
        heading("Ours", "Through", "Carrot2's", "Ours, s", "Theirs, s", "Ratio")
        with TemporaryDirectory() as folder:
            file = Path(folder, "search.json")
            file.write_bytes(as_json(self.pages[0]))
            for algorithm, peer in ("stc", "stc"), ("context", "lingo"):
                if algorithm not in self.algorithms:
                    continue
                theirs = _start_seconds([*self.java, peer], file)
                for way, arguments in {
                    "the library": ["-c", _LIBRARY_CALL, algorithm],
                    "the command": ["-m", "carrotpy", "cluster", str(file), "--algorithm", algorithm],
                }.items():
                    ours = _start_seconds([sys.executable, *arguments], file)
                    row(algorithm, way, THEIR_NAMES[peer], ours, theirs, ours / theirs)


PARTS = {
    "speed": "Warm calls",
    "polish": "Polish against English, on as many characters",
    "slider": "A whole slider request on 100 results, HTML included, against Lingo's bare call",
    "start": "A new process, to its first result on 100 snippets",
}


def _start_seconds(command: list[str], file: Path) -> float:
    run = partial(subprocess.run, command, input=file.read_bytes(), capture_output=True, check=True)
    run()  # fills the disk cache, and compiles any kernel that is new
    return median(timed(run) for _ in range(5))


def main() -> None:
    algorithms = list(dict.fromkeys(ours for ours, _ in PAIRS))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets and corpora")
    parser.add_argument("--part", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--algorithm", nargs="+", choices=algorithms, default=algorithms)
    parser.add_argument("--size", nargs="+", type=int, choices=SIZES, default=SIZES)
    options = parser.parse_args()
    with carrot2.compiled() as java:
        bench = Bench(options.data, options.algorithm, options.size, java)
        print(f"{carrot2.jars()[0].stem}, Python {sys.version.split()[0]}")
        for part in options.part:
            section(PARTS[part])
            getattr(bench, part)()


if __name__ == "__main__":
    main()

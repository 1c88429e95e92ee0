"""Time `stc` and `context` from 10,000 to 100,000 documents: passages of 25 words, and made-up abstracts.

Each size runs in a process of its own. Its time is the median of three calls, or of those that begin within
ten seconds. Peak memory is the whole process's, with its documents.
"""

import argparse
import json
import resource
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import carrotpy
from benchmarks.inputs import long_documents, passages
from benchmarks.tables import heading, row, section
from benchmarks.timing import in_new_process, with_seconds
from carrotpy.limits import MB

TEXTS = {
    "short-en": lambda data, number: passages(data, "en", number),
    "short-pl": lambda data, number: passages(data, "pl", number),
    "long-en": long_documents,
}
SIZES = (10_000, 100_000)
REPEAT_SECONDS = 10


class Run(NamedTuple):
    seconds: float
    megabytes: int
    groups: int
    covered: float
    labels: list[str]


def write_pool(data: Path, text: str, size: int, file: Path) -> None:
    """Every size is drawn from one pool, so that only the number of documents differs."""
    with file.open("w") as lines:
        lines.writelines(json.dumps(document.as_dict()) + "\n" for document in TEXTS[text](data, size))


def measure(file: Path, algorithm: str, size: int) -> Run:
    with file.open() as lines:
        documents = [json.loads(next(lines)) for _ in range(size)]
    carrotpy.cluster(documents[:3_000], algorithm=algorithm)
    times: list[float] = []
    while len(times) < 3 and sum(times) < REPEAT_SECONDS:
        result = None  # or two would count towards the peak
        result, seconds = with_seconds(partial(carrotpy.cluster, documents, algorithm=algorithm))
        times.append(seconds)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    labels = [f"{group.label} ({len(group.documents):,})" for group in result.clusters[:10]]
    return Run(median(times), peak // MB, len(result.clusters), 1 - len(result.other) / size, labels)


def growth(file: Path, algorithm: str, text: str, sizes: list[int]) -> list[str]:
    """Prints a row for each size, and returns their first labels."""
    first, labels = None, []
    for size in sizes:
        run = in_new_process(measure, file, algorithm, size)
        first = first or run
        figures = run.seconds, run.seconds / first.seconds, run.megabytes, run.groups, f"{run.covered:.0%}"
        row(algorithm, text, size, *figures)
        labels.append(f"- {algorithm}, {text}, {size:,}: {', '.join(run.labels)}")
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets and corpora")
    parser.add_argument("--algorithm", nargs="+", default=["stc", "context"])
    parser.add_argument("--text", nargs="+", choices=TEXTS, default=list(TEXTS))
    parser.add_argument("--size", nargs="+", type=int, default=SIZES)
    options = parser.parse_args()
    section("Growth")
    heading("Algorithm", "Text", "Documents", "Seconds", "Growth", "Peak MB", "Groups", "Covered")
    labels = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "pool.jsonl")
        for text in options.text:
            # Apart, since on Linux a new process starts with its parent's peak.
            in_new_process(write_pool, options.data, text, max(options.size), file)
            for algorithm in options.algorithm:
                labels += growth(file, algorithm, text, sorted(options.size))
    print("\nThe first labels\n", *labels, sep="\n")


if __name__ == "__main__":
    main()

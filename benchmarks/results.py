"""Time what is done with a result: assigning new documents, edits, saving and loading.

Each figure is the median of three calls, in milliseconds, on a result whose documents have been assigned.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import carrotpy
from benchmarks.inputs import passages, pooled
from benchmarks.tables import heading, row, section
from benchmarks.timing import timed
from carrotpy.documents import Document


def jobs(documents: list[Document], new: list[Document], file: Path) -> dict[str, Callable[[], object]]:
    result = carrotpy.cluster(documents).new_group([0], "Set apart")
    first, second = result.clusters[0].id, result.clusters[-1].id
    result.save(file)
    return {
        "group": lambda: carrotpy.cluster(documents).assignments,
        "assign one": lambda: result.assign(new[:1]),
        "assign as many": lambda: result.assign(new),
        "rename": lambda: result.rename(first, "Renamed"),
        "merge": lambda: result.merge([first, second]),
        "move 20": lambda: result.move(range(20), second),
        "save": lambda: result.save(file),
        "load": lambda: carrotpy.load(file),
        "load, assign one": lambda: carrotpy.load(file).assign(new[:1]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets and corpora")
    data = parser.parse_args().data
    tickets, abstracts, short = (
        pooled(data, "tickets"),
        pooled(data, "abstracts"),
        passages(data, "pl", 40_000),
    )
    inputs = {"100 tickets": tickets[:200], "1,000 abstracts": abstracts[:2_000], "20,000 passages": short}
    times: dict[str, list[float]] = {}
    with TemporaryDirectory() as folder:
        for pool in inputs.values():
            for name, job in jobs(pool[::2], pool[1::2], Path(folder, "themes.carrot")).items():
                times.setdefault(name, []).append(1e3 * median(timed(job) for _ in range(3)))
    section("Working with a result, in milliseconds")
    heading("Job", *inputs)
    for name, figures in times.items():
        row(name, *figures)


if __name__ == "__main__":
    main()

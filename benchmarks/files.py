"""Time each reader and export on made-up records: `python -m benchmarks.files [COUNT...]`."""

import gzip
import random
import sys
import time
from collections.abc import Callable
from functools import partial

from benchmarks.tables import heading, row
from carrotpy.clusters import Cluster
from carrotpy.documents import Document, Search
from carrotpy.files.reading import read
from carrotpy.files.writers import export, fixture
from carrotpy.result import Result
from tests.files.samples import as_csv, as_json, every_format

LETTERS = "aaąbcćdeeęfghiijklłmnńooóprsśtuwyzźż"
PAPERS = {
    "pubmed.nbib": "PMID- {}\nDP  - 2020\nTI  - {}\nAB  - {}\nAU  - Doe A\nAU  - Roe B\nJT  - Letters\n\n",
    "wos.txt": "PT J\nUT {}\nAU Doe, A\n   Roe, B\nTI {}\nSO LETTERS\nAB {}\nPY 2020\nER\n\n",
    "scopus.bib": "@article{{{},\ntitle={{{}}},\nabstract={{{}}},\nauthor={{Doe, A}},\nyear={{2020}}}}\n",
}


def made_up(count: int) -> list[Document]:
    """Titles of 7 words and snippets of 25, as on a result page."""
    rng = random.Random(0)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(2, 10))) for _ in range(20_000)]
    return [
        Document(
            " ".join(rng.choices(words, k=7)), " ".join(rng.choices(words, k=25)), f"https://example.org/{n}"
        )
        for n in range(count)
    ]


def jobs(count: int) -> dict[str, Callable[[], object]]:
    documents = made_up(count)
    files = every_format(documents)
    files["excel-cp1250.csv"] = as_csv(
        [("Tytuł", "Opis", "Adres"), *(document.texts for document in documents)], ";", "cp1250"
    )
    files["lines.jsonl.gz"] = gzip.compress(files["lines.jsonl"], 1)
    files["lines.txt"] = "\n".join(document.snippet for document in documents).encode()
    files["counts.csv"] = as_csv(
        [("title", "snippet", "url", "clicks", "price", "day")]
        + [(*d.texts, n % 999, f"{n / 7:.2f}", f"2024-03-{n % 28 + 1:02}") for n, d in enumerate(documents)]
    )
    files["marked-up.json"] = as_json([f"<p><b>{d.title}</b> &amp; {d.snippet}</p>" for d in documents])
    for name, paper in PAPERS.items():
        files[name] = "".join(paper.format(n, *d.texts) for n, d in enumerate(documents)).encode()
    search = Search("query", documents)
    groups = [Cluster([f"group {n}"], list(range(n, count, 20)), 1.0) for n in range(20)]
    clustering = Result.of(documents, groups)
    return {
        **{f"read {name}": partial(read, data, name) for name, data in files.items()},
        "write fixture": partial(fixture, search),
        **{f"write {kind}": partial(export, search, clustering, kind) for kind in ("json", "csv", "xlsx")},
    }


def best_milliseconds(job: Callable[[], object]) -> float:
    """By the clock, since workbooks are parsed in another process."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def main(counts: list[int]) -> None:
    columns = [{name: best_milliseconds(job) for name, job in jobs(count).items()} for count in counts]
    heading("ms, best of 3", *(f"{count:,}" for count in counts))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [100, 100_000])

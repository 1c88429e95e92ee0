"""Quality, time and memory of query clustering: python -m benchmarks.queries DATA [PART...]

DATA has queries-trec.jsonl.gz, queries-wiki.jsonl.gz and files/ahrefs.csv.gz. Each part runs in a
process of its own, so that its peak memory is its own. Kernels are compiled or loaded, and libraries
imported, before any timing.
"""

import argparse
import gzip
import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

import carrotpy
from carrotpy.documents import Document
from carrotpy.queries.log import Query
from carrotpy.queries.measures import nmi
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.reading import EXAMPLE, read_pages, read_queries
from carrotpy.queries.results import Report
from carrotpy.queries.study import classify_queries, cluster_queries
from carrotpy.queries.topics import search_of
from carrotpy.queries.vocabulary import Vocabulary, page_text, text_parameters
from carrotpy.queries.weightings import FORMULAS, Weigher
from carrotpy.result import Result


def load(path: Path, labelled: bool = False) -> list[Query]:
    queries = read_pages([(path.read_bytes(), path.name)])
    return queries if labelled else [replace(query, fields={}) for query in queries]


def timed(title: str, work: Callable[[], Any]) -> tuple[Any, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"  {title}: {wall:.1f} s ({cpu:.1f} s of CPU)", flush=True)
    return result, wall


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20:,.0f} MB"


def summary(report: Report) -> str:
    score = report.score
    return (
        f"{report.chosen}, normalised accuracy {score.normalized_accuracy:.2f}, accuracy {score.accuracy:.1%}"
    )


def plain_loop(counts: csr_array, k: int) -> float:
    """The 40 clusterings that scikit-learn has, given the word counts, with one matrix of cosines for each
    weighting. Returns the best normalised accuracy."""
    from sklearn.cluster import AgglomerativeClustering, KMeans, SpectralClustering
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.svm import LinearSVC

    warnings.simplefilter("ignore")  # of clusters that are smaller than the number of folds
    best = 0.0
    for weighting in FORMULAS:
        vectors = Weigher.fit(weighting, counts).vectors(counts)
        cosines = (vectors @ vectors.T).toarray()
        clusterings = [
            KMeans(k, n_init=20, random_state=0).fit_predict(vectors),
            SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(cosines),
            *(
                AgglomerativeClustering(k, metric="precomputed", linkage=linkage).fit_predict(1 - cosines)
                for linkage in ("average", "single", "complete")
            ),
        ]
        for labels in clusterings:
            folds = StratifiedKFold(10, shuffle=True, random_state=0)
            accuracy = np.nanmean(cross_val_score(LinearSVC(), vectors, labels, cv=folds))
            best = max(best, accuracy * len(labels) / np.bincount(labels).max())
    return best


def race(queries: list[Query], parameters: QueryParameters, baseline: bool) -> None:
    (report, _), ours = timed("carrotpy, from text to report", lambda: cluster_queries(queries, parameters))
    print(f"  {len(report.grid)} clusterings; chose {summary(report)}; peak memory {peak_memory()}")
    if baseline:
        import sklearn.cluster
        import sklearn.svm  # noqa: F401

        pages = [page_text(query) for query in queries]
        counts = Vocabulary.fit(pages, text_parameters(pages, parameters), parameters.min_pages)[1]
        best, theirs = timed("scikit-learn's 40, from counts", lambda: plain_loop(counts, report.k))
        print(f"  its best normalised accuracy is {best:.2f}; carrotpy takes {ours / theirs:.2f} of its time")


def trec(data: Path, baseline: bool) -> None:
    """queries-trec, k = 61: NMI with the topics"""
    queries = load(data / "queries-trec.jsonl.gz", labelled=True)
    alone = [replace(query, documents=[Document(query.text)]) for query in queries if query.documents]
    for title, items, min_pages in (("result pages", queries, 4), ("query text alone", alone, 1)):
        parameters = QueryParameters(k=61, min_pages=min_pages)
        (report, _), _ = timed(title, lambda: cluster_queries(items, parameters))  # noqa: B023
        best = max(report.grid, key=lambda cell: cell.nmi["label"])
        print(f"    {len(report.queries)} distinct queries; chose {summary(report)}")
        print(
            f"    NMI {report.score.nmi['label']:.3f}; the grid's best {best.nmi['label']:.3f} ({best.name})"
        )


def small(data: Path, baseline: bool) -> None:
    """1,700 of queries-wiki, k = 2"""
    race(load(data / "queries-wiki.jsonl.gz")[:1_700], QueryParameters(k=2), baseline)


def large(data: Path, baseline: bool) -> None:
    """All 4,000 of queries-wiki, k = 10, hierarchical"""
    race(load(data / "queries-wiki.jsonl.gz"), QueryParameters(k=10, hierarchical=True), baseline)


def choose(data: Path, baseline: bool) -> None:
    """1,700 of queries-wiki, with k to be chosen"""
    queries = load(data / "queries-wiki.jsonl.gz")[:1_700]
    (report, _), _ = timed("carrotpy", lambda: cluster_queries(queries, QueryParameters()))
    print(f"  k = {report.k}; chose {summary(report)}")


def classify(data: Path, baseline: bool) -> None:
    """A model of 1,700 of queries-wiki with k = 10, classifying the other 2,300 under many names"""
    queries = load(data / "queries-wiki.jsonl.gz", labelled=True)
    report, model = cluster_queries(queries[:1_700], QueryParameters(k=10))
    sections = np.unique([query.fields["label"] for query in queries[1_700:]], return_inverse=True)[1]
    print(f"  NMI with the sections: {report.score.nmi['label']:.3f} on the clustered queries,", end=" ")
    print(f"{nmi(model.classify(queries[1_700:])[0], sections):.3f} on the classified")
    for count in (4_500, 15_000, 45_000):
        new = [replace(q, text=f"{q.text} {n}") for n, q in enumerate(islice(cycle(queries[1_700:]), count))]
        _, seconds = timed(f"{count:,} queries", lambda: classify_queries(new, model))  # noqa: B023
        print(f"    {seconds / count * 1e6:.0f} µs a query")


def topics(data: Path, baseline: bool) -> None:
    """Topics, with no k: NMI on queries-trec, and the time from a file's bytes to named topics"""

    def found(content: bytes, name: str) -> Result:
        return carrotpy.cluster(search_of(read_queries([(content, name)])).documents, algorithm="topics")

    result = found((data / "queries-trec.jsonl.gz").read_bytes(), "trec.jsonl.gz")
    truth = np.unique([document.fields["label"] for document in result.documents], return_inverse=True)[1]
    ids = np.array(result.assignments)
    alone = np.where(ids < 0, ids.max() + 1 + np.arange(len(ids)), ids)
    print(f"  {len(result.clusters)} topics for {truth.max() + 1}; {len(result.other)} queries in Other")
    print(
        f"  NMI {nmi(alone, truth):.3f} with those standing alone, {nmi(ids + 1, truth):.3f} with them as one"
    )

    header, *rows = gzip.decompress((data / "files" / "ahrefs.csv.gz").read_bytes()).decode().splitlines()
    goods = ["socks", "shoes", "hats", "gloves", "jeans", "coats", "shirts", "boots", "bags", "belts"]
    keywords = [header, *(re.sub("socks?", word, row, flags=re.I) for word in goods for row in rows)]
    pages = gzip.decompress((data / "queries-wiki.jsonl.gz").read_bytes()).decode().splitlines()
    pages += [page.replace('"query": "', '"query": "about ', 1) for page in pages[:1_000]]
    for title, name, lines in (
        ("ahrefs, for ten goods", "a.csv", keywords),
        ("queries-wiki", "a.jsonl", pages),
    ):
        result, _ = timed(title, partial(found, "\n".join(lines).encode(), name))
        print(f"    {len(result.documents):,} queries in {len(result.clusters):,} topics")


PARTS = {part.__name__: part for part in (topics, trec, small, large, choose, classify)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--no-baseline", action="store_true", help="skip the scikit-learn loops")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    if len(arguments.parts) == 1:
        cluster_queries(load(EXAMPLE), QueryParameters())
        part = PARTS[arguments.parts[0]]
        print(part.__doc__, flush=True)
        part(arguments.data, not arguments.no_baseline)
    else:
        for name in arguments.parts or PARTS:
            flags = ["--no-baseline"] * arguments.no_baseline
            subprocess.run([sys.executable, __file__, arguments.data, name, *flags], check=True)

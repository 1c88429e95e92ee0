"""Time carrotpy and BERTopic in one run, from the text of 1,000 abstracts to named groups.

It needs the `bench` extra. Each runs with its defaults in a process of its own, after a call on other
abstracts that loads the model and compiles the kernels. Both use all-MiniLM-L6-v2, and each decides how much
of a text the model reads. ARI compares each document's main group with its category; Other is one group.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import carrotpy
from benchmarks.inputs import pooled, searches
from benchmarks.tables import heading, row, section
from benchmarks.timing import in_new_process, with_seconds
from carrotpy.documents import Document
from carrotpy.features.embeddings import ENGLISH_MODEL

WARMING_DOCUMENTS = 60

Grouper = Callable[[list[Document]], list[int]]
"""Returns each document's main group, or -1."""


class Run(NamedTuple):
    seconds: float
    groups: int
    ari: float


def ours(**options: Any) -> Grouper:
    return lambda documents: carrotpy.cluster(documents, **options).assignments


def bertopic() -> Grouper:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENGLISH_MODEL)
    return lambda documents: BERTopic(embedding_model=model).fit_transform(
        [f"{document.title}. {document.snippet}" for document in documents]
    )[0]


GROUPERS = {"BERTopic": bertopic, "default": ours, "model": partial(ours, model=ENGLISH_MODEL)}


def measure(data: Path, name: str, size: int, repeats: int) -> Run:
    from sklearn.metrics import adjusted_rand_score

    search = max(searches(data, "abstracts"), key=lambda search: len(search.documents))
    documents, categories = list(search.documents[:size]), [own[0] for own in search.topics[:size]]
    group = GROUPERS[name]()
    group(pooled(data, "medline")[: size if name == "default" else WARMING_DOCUMENTS])
    runs = [with_seconds(partial(group, documents)) for _ in range(repeats)]
    groups = runs[0][0]
    seconds = median(seconds for _, seconds in runs)
    return Run(seconds, len(set(groups) - {-1}), adjusted_rand_score(categories, groups))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets")
    parser.add_argument("--size", type=int, default=1_000, help="at most this many abstracts")
    parser.add_argument("--repeats", type=int, default=1, help="a time is the median of this many calls")
    options = parser.parse_args()
    try:
        section(f"Against BERTopic {version('bertopic')}")
    except PackageNotFoundError:
        sys.exit("BERTopic is in the `bench` extra: pip install -e '.[bench]'")
    heading("Grouped by", "Seconds", "Groups", "ARI", "Times as fast")
    theirs = in_new_process(measure, options.data, "BERTopic", options.size, options.repeats)
    row("BERTopic", *theirs, "")
    for name in ("default", "model"):
        run = in_new_process(measure, options.data, name, options.size, options.repeats)
        row(f"ours, {name}", *run, theirs.seconds / run.seconds)


if __name__ == "__main__":
    main()

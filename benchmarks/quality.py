"""Score carrotpy, Carrot2 and BERTopic on the nine labelled sets. It needs the `bench` extra.

BERTopic gets the embeddings that we do, and its label is a topic's three best words. The Carrot2 that is
installed has no Polish, so a Polish set is scored only if DATA/carrot2-answers has its answers.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import carrotpy
from benchmarks import carrot2
from benchmarks.labelled import ENGLISH, SETS, Labelled, load
from benchmarks.tables import heading, row, section
from carrotpy.clusters import Cluster
from carrotpy.evaluation.answers import Answer, read_answers
from carrotpy.evaluation.measures import mean, score
from carrotpy.text.wordlists import stop_words

MEASURES = ("ari", "found", "named")

Grouper = Callable[[Path, str, Sequence[Labelled]], list[Answer]]
"""Is given the data folder, and a set's name and inputs. Returns nothing if it cannot group that set."""


def ours(
    _: Path, __: str, inputs: Sequence[Labelled], *, model: bool = False, **parameters: str
) -> list[Answer]:
    return [
        carrotpy.cluster(
            search.documents, search.query, embeddings=vectors if model else None, **parameters
        ).clusters
        for search, vectors in inputs
    ]


def theirs(data: Path, name: str, inputs: Sequence[Labelled], *, algorithm: str) -> list[Answer]:
    searches = [own.search for own in inputs]
    if name not in ENGLISH:
        recorded = data / "carrot2-answers" / f"{name}.{algorithm}.jsonl.gz"
        return read_answers(recorded, searches) if recorded.exists() else []
    with carrot2.compiled() as java, carrot2.running([*java, algorithm], []) as ask:
        return [[Cluster(**group, score=0) for group in ask(search)["clusters"]] for search in searches]


def bertopic(_: Path, __: str, inputs: Sequence[Labelled], *, min_size: int) -> list[Answer]:
    from bertopic import BERTopic

    answers: list[Answer] = []
    for search, vectors in inputs:
        # With no language, it loads no model and keeps the letters outside ASCII.
        model = BERTopic(language=None, min_topic_size=min_size, vectorizer_model=_words())
        model.umap_model.random_state = 0
        topics, _ = model.fit_transform([f"{own.title}. {own.snippet}" for own in search.documents], vectors)
        answers.append(
            [
                Cluster(
                    [", ".join(word for word, _ in model.get_topic(topic)[:3])],
                    [position for position, own in enumerate(topics) if own == topic],
                    0,
                )
                for topic in sorted(set(topics) - {-1})
            ]
        )
    return answers


def _words() -> object:
    """Without stop words, as BERTopic's manual advises."""
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(stop_words=[*stop_words("en"), *stop_words("pl")])


GROUPERS: dict[str, Grouper] = {
    "default": ours,
    "model": partial(ours, model=True),
    **{name: partial(ours, algorithm=name) for name in ("stc", "lingo", "kmeans")},
    **{f"carrot2-{name}": partial(theirs, algorithm=name) for name in ("stc", "lingo")},
    **{f"bertopic-{size}": partial(bertopic, min_size=size) for size in (10, 4)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the embeddings")
    parser.add_argument("--only", nargs="+", choices=GROUPERS, default=list(GROUPERS))
    options = parser.parse_args()
    sets = {name: load(options.data, name, options.cache) for name in SETS}
    section("Agreement with the labels")
    heading("Grouped by", "Measure", *SETS, "Mean")
    for title in options.only:
        means = []
        for name, inputs in sets.items():
            answers = GROUPERS[title](options.data, name, inputs)
            means.append(mean(map(score, (own.search for own in inputs), answers)) if answers else None)
        for measure in MEASURES:
            figures = [own and getattr(own, measure) for own in means]
            figures.append(None if None in figures else fmean(figures))
            row(title, measure, *("" if own is None else f"{own:.3f}" for own in figures))


if __name__ == "__main__":
    main()

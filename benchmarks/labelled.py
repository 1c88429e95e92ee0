"""The nine labelled sets, with the embeddings that `model="auto"` gives them."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from carrotpy.documents import Search
from carrotpy.evaluation.sets import read_set
from carrotpy.features.embeddings import embed

ENGLISH = ("ambient", "semeval", "medline", "abstracts", "tickets", "questions")
SETS = (*ENGLISH[:2], "plwiki", *ENGLISH[2:], "headlines-pl", "articles-pl")


class Labelled(NamedTuple):
    search: Search
    embeddings: Any

    def only(self, positions: Any) -> "Labelled":
        documents, topics = (
            [own[at] for at in positions] for own in (self.search.documents, self.search.topics)
        )
        return Labelled(replace(self.search, documents=documents, topics=topics), self.embeddings[positions])


def load(folder: Path, name: str, cache: Path | None) -> list[Labelled]:
    """Embedding all the sets takes minutes, so a `cache` folder may keep the vectors."""
    searches = read_set(folder / f"{name}.jsonl.gz")
    saved = cache and cache / f"{name}.npy"
    if saved and saved.exists():
        vectors = np.load(saved)
    else:
        vectors = np.concatenate([embed(search.documents).vectors for search in searches])
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            np.save(saved, vectors)
    ends = np.cumsum([len(search.documents) for search in searches])
    return list(map(Labelled, searches, np.split(vectors, ends[:-1])))

"""A linear SVM that sorts new queries into known clusters, and its file (the paper's section 6)."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel
from scipy.sparse import csr_array, hstack

from carrotpy.errors import InputError
from carrotpy.kernels import Floats, Ints
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.queries.log import Query
from carrotpy.queries.svm import LANES, Trainer, decide
from carrotpy.queries.vocabulary import Vocabulary, page_text
from carrotpy.queries.weightings import FORMULAS, Weigher, unit_rows
from carrotpy.text.wordlists import stop_words

FORMAT = "carrotpy-query-model"
VERSION = 2

BATCH = 1_000  # queries classified at once, which keeps the time linear and the memory flat
LONGEST = 6  # queries of more words count as this long
# The clusters were found in the pages, whose vectors have length 1, so the query itself weighs less.
QUERY_WORDS_WEIGHT, QUERY_LENGTH_WEIGHT = 0.5, 0.25


class Header(BaseModel):
    """All of a model but its arrays."""

    format: str = FORMAT
    version: int = VERSION
    chosen: str
    clusters: dict[str, list[str]]
    """Each cluster's name and keywords, in the order of the weights' columns."""
    labels: dict[str, str] = {}
    """Each cluster's phrase, by its name."""
    weighting: str
    mean_length: float
    page_words: Vocabulary
    query_words: Vocabulary


@dataclass(frozen=True, slots=True)
class Model:
    header: Header
    idf: Floats
    weights: Floats

    @classmethod
    def train(
        cls,
        chosen: str,
        clusters: dict[str, list[str]],
        weighting: str,
        vocabulary: Vocabulary,
        counts: csr_array,
        queries: Sequence[Query],
        labels: Ints,
    ) -> Self:
        """`counts` are the queries' pages in the vocabulary. A query whose label is below 0 is left out."""
        weigher = Weigher.fit(weighting, counts)
        header = Header(
            chosen=chosen,
            clusters=clusters,
            weighting=weighting,
            mean_length=weigher.mean_length,
            page_words=vocabulary,
            query_words=Vocabulary.fit([query.text for query in queries], vocabulary.text, 2)[0],
        )
        trainer = Trainer(_features(header, weigher.idf, counts, queries))
        targets = np.where(labels[:, None] == np.arange(len(clusters)), 1, -1) * (labels[:, None] >= 0)
        batches = [trainer.fit(targets[:, start : start + LANES]) for start in range(0, len(clusters), LANES)]
        return cls(header, weigher.idf, np.hstack(batches))

    def labelled(self, labels: Sequence[str]) -> Self:
        """With a phrase for each cluster."""
        named = dict(zip(self.header.clusters, labels, strict=True))
        return replace(self, header=self.header.model_copy(update={"labels": named}))

    def classify(self, queries: Sequence[Query]) -> tuple[Ints, Floats]:
        """Each query's cluster, or -1 if its page has none of the model's words; and its decision value."""
        labels, margins = np.empty(len(queries), int), np.empty(len(queries))
        for start in range(0, len(queries), BATCH):
            batch = slice(start, start + BATCH)
            counts = self.header.page_words.count([page_text(query) for query in queries[batch]])
            decisions = decide(_features(self.header, self.idf, counts, queries[batch]), self.weights)
            labels[batch] = np.where(np.diff(counts.indptr) > 0, decisions.argmax(axis=1), -1)
            margins[batch] = decisions.max(axis=1)
        return labels, margins

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays, one of which is the header as JSON."""
        file = BytesIO()
        header = np.frombuffer(self.header.model_dump_json().encode(), np.uint8)
        np.savez_compressed(file, header=header, idf=self.idf, weights=self.weights)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str, limits: Limits = DEFAULT_LIMITS) -> Self:
        try:
            with zipfile.ZipFile(BytesIO(data)) as archive:
                limits.check("unpacked_bytes", sum(member.file_size for member in archive.infolist()))
            with np.load(BytesIO(data), allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                model = cls(Header.model_validate(_current(header, name)), arrays["idf"], arrays["weights"])
            if model._is_consistent():
                return model
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, MemoryError, TypeError, ValueError):
            pass
        raise InputError(f"{name} is not a model from `carrotpy queries cluster --model`, or it is damaged.")

    def _is_consistent(self) -> bool:
        header = self.header
        vocabularies = header.page_words, header.query_words
        features = sum(len(vocabulary.words) for vocabulary in vocabularies) + LONGEST
        return (
            header.weighting in FORMULAS
            and self.idf.shape == (len(header.page_words.words),)
            and self.weights.shape == (features + 1, len(header.clusters))
            and all(np.isfinite(array).all() for array in (self.idf, self.weights))
            and all(
                0 <= column < len(vocabulary.words)
                for vocabulary in vocabularies
                for column in (*vocabulary.forms.values(), *vocabulary.stems.values())
            )
        )


def _current(header: dict[str, Any], name: str) -> dict[str, Any]:
    """A header of any known version, as one of today's."""
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    if header["version"] == 1:
        for key in ("page_words", "query_words"):
            header[key]["ignored"] = (
                _ignored_by_version_1(header[key]) if header[key]["text"]["stop_words"] else []
            )
    elif header["version"] != VERSION:
        raise InputError(
            f"The version of {name} is {header['version']!r}, and this carrotpy reads up to {VERSION}."
        )
    return header | {"version": VERSION}


def _ignored_by_version_1(vocabulary: dict[str, Any]) -> list[str]:
    """It did not keep its stop words, and went by the lists of its time."""
    lists = json.loads(Path(__file__).with_name("ignored-v1.json").read_text("utf-8"))
    lists["pl"] += lists["en"]
    own = [lists.get(language) or stop_words(language) for language in vocabulary["languages"]]
    return sorted(set(lists["boilerplate"]).union(*own))


def _features(header: Header, idf: Floats, counts: csr_array, queries: Sequence[Query]) -> csr_array:
    """The page as it was clustered, the query's words, and its length. The paper does not list its own."""
    pages = Weigher(header.weighting, idf, header.mean_length).vectors(counts)
    words = unit_rows(header.query_words.count([query.text for query in queries]).sign())
    lengths = np.eye(LONGEST)[[min(query.text.count(" "), LONGEST - 1) for query in queries]]
    return hstack([pages, words * QUERY_WORDS_WEIGHT, csr_array(lengths * QUERY_LENGTH_WEIGHT)], format="csr")

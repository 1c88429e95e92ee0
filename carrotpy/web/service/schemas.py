"""The replies in JSON. The views build them, and the OpenAPI description is drawn from them."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from carrotpy.web.replies import Reply

Positions = Annotated[list[int], Field(description="Positions among the documents, from 0.")]


class Template(Reply):
    language: str
    algorithm: str


class Components(Reply):
    algorithms: dict[str, Sequence[str]] = Field(description="The languages of each algorithm.")
    templates: dict[str, Template]


class Cluster(Reply):
    labels: list[str]
    documents: Positions
    clusters: list["Cluster"]
    score: float | None


class Timings(Reply):
    clusteringTimeMillis: int  # noqa: N815
    requestHandlingTimeMillis: int  # noqa: N815


class Clusters(Reply):
    """Only Carrot2's keys, since its clients refuse any other."""

    clusters: list[Cluster]
    serviceInfo: Timings | None = None  # noqa: N815


class Group(Reply):
    id: int
    labels: list[str]
    documents: Positions
    typical: Positions
    score: float
    clusters: list["Group"]


class GroupedSearch(Reply):
    """What `carrotpy search --format json` prints."""

    query: str
    clusters: list[Group]
    other: Positions
    assignments: list[int] = Field(description="The id of each document's main group; -1 is Other.")
    subject: list[str] = Field(description="The phrases that all the documents are about.")
    merge_threshold: float
    min_base_score: float
    documents: list[dict[str, Any]] = Field(description="Each has title, snippet, url and its other fields.")
    problems: list[str] = Field(default=[], description="Why some results are missing, if they are.")
    model_written: bool = Field(default=False, description="A language model made the results up.")


class Source(Reply):
    name: str
    title: str
    results: int
    queries: list[str]


class Sources(Reply):
    sources: list[Source]


class Upload(Reply):
    upload: str
    expires: str

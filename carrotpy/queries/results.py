"""What comes out. These models are also the JSON output, and what the web app keeps."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel

from carrotpy.queries.log import Basis


class Group(BaseModel):
    """A cluster, or one class of a labelling."""

    name: str
    keywords: list[str]
    size: int
    share: float
    clickthrough: float | None = None


class QueryCluster(Group):
    label: str = ""
    """A phrase, or a few, that its queries and their pages have. Empty if its model was saved without."""
    queries: list[str]
    """The most searched for come first and, among equals, the most typical."""


class Row(BaseModel):
    query: str
    cluster: str
    count: int
    clicks: int | None
    impressions: int | None
    classified: bool
    """The model placed it; it was not among the queries that were clustered."""


class LeftOut(BaseModel):
    rare: list[str] = []
    failed: list[str] = []
    no_results: list[str] = []
    no_words: list[str] = []
    """Their pages have none of the words that count."""


class Sorting(BaseModel):
    """Queries in clusters."""

    version: Literal[1] = 1
    chosen: str
    clusters: list[QueryCluster]
    clickthrough: float | None
    clickthrough_of: Basis
    """Clicks over impressions; or, without impressions, the paper's share of queries that had a click."""
    queries: list[Row]
    left_out: LeftOut
    model_written: bool = False


class Score(BaseModel):
    name: str
    weighting: str
    accuracy: float
    normalized_accuracy: float
    isim_cos: float
    nmi: dict[str, float]
    """With each labelling."""


class Cell(Score):
    algorithm: str


class Labelling(Score):
    """One of the user's own splits, under the weighting that suits it best."""

    classes: list[Group]


class Family(BaseModel):
    """Splits that are much alike."""

    members: list[str]
    """Clusterings, the best first, and then labellings."""
    mean_normalized_accuracy: float
    clusters: list[Group]
    """Of the first member."""


class Node(BaseModel):
    """A cluster, or several that the hierarchy joins. A list of nodes has each before those below it."""

    depth: int
    share: float
    keywords: list[str]
    cluster: str | None


class Report(Sorting):
    """The chosen clustering, and the evidence for the choice."""

    k: int
    cluster_cost: float | None
    """What each cluster had to add to the normalised accuracy, if k was chosen and not given."""
    stemmer: str
    hierarchy: list[Node]
    """Empty if the algorithm has none."""
    grid: list[Cell]
    """The best first."""
    labellings: list[Labelling]
    families: list[Family]

    @property
    def score(self) -> Score:
        return next(score for score in (*self.grid, *self.labellings) if score.name == self.chosen)


class Branch(NamedTuple):
    """A line of a drawn tree."""

    guides: list[bool]
    """For each level from the top down to its own, whether a line runs on below."""
    share: float
    keywords: list[str]
    cluster: QueryCluster | None


def branches(sorting: Sorting) -> Iterator[Branch]:
    """The hierarchy without its root, or else the clusters side by side."""
    if not (isinstance(sorting, Report) and sorting.hierarchy):
        yield from (Branch([], cluster.share, cluster.keywords, cluster) for cluster in sorting.clusters)
        return
    clusters = {cluster.name: cluster for cluster in sorting.clusters}
    guides: list[bool] = []
    for node in sorting.hierarchy[1:]:
        is_first_of_two = node.depth > len(guides)
        guides = [*guides[: node.depth - 1], is_first_of_two]
        cluster = None if node.cluster is None else clusters[node.cluster]
        yield Branch(guides, cluster.share if cluster else node.share, node.keywords, cluster)

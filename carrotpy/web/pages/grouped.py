"""The results that a state stands for. The screen, the edits and every download start from here."""

from propcache.api import cached_property

from carrotpy.clusters import Cluster
from carrotpy.errors import InputError
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.result import Result
from carrotpy.web.errors import Expired
from carrotpy.web.pages import edits, inputs
from carrotpy.web.pages.edits import Edit, Fingerprints, Replay
from carrotpy.web.pages.groups import SIDE_B, Group, find, groups_of
from carrotpy.web.pages.sites import by_site
from carrotpy.web.pages.state import AUTOMATIC_SLIDERS, State
from carrotpy.web.searches import AFRESH
from carrotpy.web.store import store
from carrotpy.web.traffic import take_turn, take_turn_to_group


class Grouped:
    def __init__(self, state: State) -> None:
        self.results = inputs.results_for(state)
        self.search = self.results.search
        self.saved = self.results.result if isinstance(self.results, inputs.Saved) else None
        self.have_edits_expired = False
        try:
            self.history = edits.recall(state.view.edits) if state.view.edits else []
        except Expired:
            self.history, self.have_edits_expired = [], True
        self.is_searched_anew = state.subject.found not in ("", AFRESH, self.results.id)
        self.state = state.settled(self.results.id, len(self.history))
        self.parameters, self.view = self.state.parameters, self.state.view

    @property
    def name(self) -> str:
        """The query, or else the name of the uploaded file."""
        token = self.state.subject.upload
        return self.search.query or (
            store().reading(token, self.state.options).parts[0].name if token else ""
        )

    @property
    def edits(self) -> list[Edit]:
        """Those that have not been undone."""
        return self.history[: len(self.history) - self.view.undone]

    @cached_property
    def found(self) -> Result:
        """The groups of the parameters, before anything is done to them."""
        return self.saved or self.cluster(self.parameters)

    @cached_property
    def regrouped(self) -> list[Cluster]:
        """The groups among Other. The sliders' values left these documents out, so they are chosen afresh."""
        if not self.view.regroup:
            return []
        return self.results.recent(("regrouped", self.parameters), self._regroup)

    @cached_property
    def replay(self) -> Replay:
        def compute() -> Replay:
            found = self.found
            result = found.with_clusters([*found.clusters, *self.regrouped]) if self.regrouped else found
            return edits.replay(self.edits, result, self.fingerprints) if self.edits else Replay(result, [])

        if not (self.edits or self.view.regroup):
            return compute()
        key = self.parameters, self.view.regroup, self.view.edits, self.view.undone
        return self.results.recent(key, compute)

    @cached_property
    def sides(self) -> list[Result]:
        """What is on screen. A comparison has two."""
        if self.view.by == "site":
            sites = self.results.once("sites", lambda: by_site(self.search.documents))
            return [self.found.with_clusters(sites)]
        if (versus := self.state.versus) is None:
            return [self.replay.result]
        return [self.replay.result, self.cluster(versus, costly=True)]

    @cached_property
    def trees(self) -> list[list[Group]]:
        return [groups_of(result, prefix) for result, prefix in zip(self.sides, ("", SIDE_B), strict=False)]

    @property
    def fingerprints(self) -> Fingerprints:
        return self.results.once("fingerprints", lambda: Fingerprints(self.search.documents))

    def tree_of(self, key: str) -> list[Group]:
        return self.trees[-1 if key.startswith(SIDE_B) else 0]

    def named(self, key: str) -> Group | None:
        return find(self.tree_of(key), key)

    def exported(self, side: int = 0) -> Result:
        if self.have_edits_expired:
            raise InputError("The edits have expired. Reload the page to see the groups without them.")
        return self.sides[min(side, len(self.sides) - 1)]

    def cluster(self, parameters: Parameters, *, costly: bool = False) -> Result:
        def compute() -> Result:
            take_turn(costly=costly)
            take_turn_to_group(parameters, len(self.search.documents))
            return self.results.pipeline.cluster(parameters)

        return self.results.recent(parameters, compute)

    def _regroup(self) -> list[Cluster]:
        rest, embeddings = self.found.other, self.found.embeddings
        parameters = self.found.parameters.but(**AUTOMATIC_SLIDERS, groups=None)
        take_turn_to_group(parameters, len(rest))
        pipeline = Pipeline(
            [self.search.documents[at] for at in rest],
            self.search.query,
            embeddings=embeddings.vectors[rest] if embeddings else None,
            limits=store().limits,
        )

        def placed(cluster: Cluster) -> Cluster:
            documents = [rest[at] for at in cluster.documents]
            return Cluster(cluster.labels, documents, cluster.score, list(map(placed, cluster.clusters)))

        return list(map(placed, pipeline.cluster(parameters).clusters))

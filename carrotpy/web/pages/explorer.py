"""Everything that the templates show of one search. Each part is worked out only if it is asked for."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_args
from weakref import WeakKeyDictionary

from carrotpy.kernels import Floats
from carrotpy.parameters import Algorithm, Parameters, Stemmer
from carrotpy.result import Result
from carrotpy.web.pages import groups as grouping
from carrotpy.web.pages.address import Address, encoded
from carrotpy.web.pages.controls import Control, controls, value_name
from carrotpy.web.pages.groups import SEPARATOR, Group, Origin
from carrotpy.web.pages.i18n import gettext
from carrotpy.web.pages.listing import Listing, listing
from carrotpy.web.pages.parameter_map import ParameterMap, parameter_map
from carrotpy.web.pages.recipes import Recipes, recipes
from carrotpy.web.pages.sliders import Scale, Slider, histogram, shortest
from carrotpy.web.pages.state import AUTOMATIC_SLIDERS, SLIDERS, State, changed
from carrotpy.web.pages.treemap import MOST_TILES, Tile, tiles
from carrotpy.web.pages.uploads import Upload
from carrotpy.web.store import Results, store

Value = TypeVar("Value")

MAIN_SETTINGS = ("algorithm", "language", "stemmer", "stop_words", "extra_stop_words", "banned_labels")
ALTERNATIVES = {
    "stemmer": get_args(Stemmer),
    "stop_words": (True, False),
    "algorithm": get_args(Algorithm),
}
SIDE_B = f"(b){SEPARATOR}"
REMEMBERED = 6

_remembered: WeakKeyDictionary[Results, dict[Hashable, Any]] = WeakKeyDictionary()


class Side(NamedTuple):
    """The groups under one setting. A comparison has two."""

    groups: list[Group]
    differences: Sequence[tuple[str, str]] = ()
    """The title and value of each parameter that the other side sets differently."""
    unique: frozenset[str] = frozenset()
    """The labels that the other side lacks."""

    @property
    def size(self) -> int:
        """The number of groups, without Other."""
        return sum(not group.is_other for group in self.groups)

    @property
    def ungrouped(self) -> int:
        return sum(len(group.documents) for group in self.groups if group.is_other)

    @property
    def largest(self) -> int:
        return max(len(group.documents) for group in self.groups)

    @property
    def fits_treemap(self) -> bool:
        return len(self.groups) <= MOST_TILES

    @property
    def tiles(self) -> Iterator[Tile]:
        return tiles(self.groups)


class Explorer:
    def __init__(self, state: State, results: Results, seen: "Explorer | None" = None) -> None:
        """`seen` is the page on which the groups were chosen, if they have been made again since."""
        self.state, self.results = state, results
        self.subject, self.parameters, self.view = state.subject, state.parameters, state.view
        self.search = results.search
        self.clustering = self._cluster(self.parameters)
        self.sides = self._sides()

        found = {key: self._find(key, seen) for key in self.view.group}
        self.chosen = list(dict.fromkeys(filter(None, found.values())))
        self.lost = [key for key, group in found.items() if group is None]
        self.keys = [group.key for group in self.chosen]
        self.shown: Sequence[int] = self._choose() if self.chosen else range(len(self.search.documents))

        self.here = state.viewing(group=(*self.keys, *self.lost)).address()
        self.start = self.here.but(group=None, page=None, whole=None)
        self._link = f"{self.start}&"

    def change(self, **changes: Any) -> Address:
        return self.here.but(**changes)

    def link(self, *keys: str) -> str:
        """The address that chooses these groups."""
        return self._link + encoded("group", keys)

    def toggle(self, group: Group) -> str:
        """The address that adds a group to the chosen ones, or takes it away."""
        others = [key for key in self.keys if key != group.key]
        return self.link(*others) if group.chosen else self.link(*others, group.key)

    def ban(self, group: Group) -> Address:
        return self.start.adding("banned_labels", group.label)

    def unban(self, label: str) -> Address:
        return self.here.dropping("banned_labels", label)

    def refine(self, group: Group) -> Address:
        """A new search, with the label's words added to the query."""
        known = self.subject.q.casefold().split()
        words = [word for word in group.label.split() if word.casefold() not in known]
        return self.state.carried().but(q=" ".join([self.subject.q, *words]), source=self.subject.source)

    @cached_property
    def listing(self) -> Listing:
        documents, groups = self.search.documents, self.sides[0].groups
        return listing(documents, self.shown, groups, self.chosen, self.view.page, self.view.whole)

    @property
    def more_results(self) -> int | None:
        """A larger number of results to ask for, if the source may have them."""
        if self.subject.upload:
            return None
        source = store().sources[self.subject.source]
        asked = self.subject.results or source.results
        more = min(2 * asked, source.max_results, store().limits.request_documents)
        return more if more > asked and len(self.search.documents) >= asked else None

    @cached_property
    def upload(self) -> Upload | None:
        return Upload(self.subject.upload, self.state.options) if self.subject.upload else None

    @property
    def is_tunable(self) -> bool:
        return self.view.by == "topic"

    @cached_property
    def sliders(self) -> list[Slider]:
        scores = self._usable_scores
        threshold, least = self.parameters.merge_threshold, self.parameters.min_base_score
        usual = self.clustering if (threshold, least) == (None, None) else self._cluster(self._untuned)
        used, scale = self.clustering, Scale.of(scores)
        usual_threshold = (used if threshold is None else usual).merge_threshold
        usual_score = shortest((used if least is None else usual).min_base_score, scores)
        return [
            Slider("merge_threshold", Scale(), 2, threshold, usual_threshold, []),
            Slider("min_base_score", scale, 1, least, usual_score, histogram(scores, scale)),
        ]

    @property
    def map(self) -> ParameterMap:
        def draw() -> ParameterMap:
            return parameter_map(self.results, self._untuned, Scale.of(self._usable_scores))

        return self._remember(("map", self._untuned), draw)

    def controls(self, *names: str) -> list[Control]:
        return controls(self.parameters, names)

    @property
    def settings(self) -> tuple[list[Control], list[Control]]:
        """The controls that most users need, and the rest."""
        rest = [name for name in Parameters.model_fields if name not in (*MAIN_SETTINGS, *SLIDERS)]
        return self.controls(*MAIN_SETTINGS), self.controls(*rest)

    @property
    def changed_settings(self) -> list[str]:
        return [name for name in changed(self.parameters) if name not in SLIDERS]

    @property
    def alternatives(self) -> Iterator[tuple[str, list[tuple[str, str, bool]]]]:
        """For a few parameters, a title, and each other value's name, its `pin`, and whether B has it."""
        for name, values in ALTERNATIVES.items():
            pins = {value_name(v): encoded(name, v) for v in values if v != getattr(self.parameters, name)}
            versus = self.state.versus
            yield (
                _title(name),
                [(text, pin, self.state.alternative(pin) == versus) for text, pin in pins.items()],
            )

    @property
    def recipes(self) -> Recipes:
        return recipes(self.state, self.search.query)

    @property
    def is_capped(self) -> bool:
        """Whether stc has more base clusters than it merges."""
        scores = self.results.pipeline.base_scores(self.parameters)
        return self.parameters.algorithm == "stc" and len(scores) > self.parameters.max_base_clusters

    @cached_property
    def _usable_scores(self) -> Floats:
        """The range over which the score slider has an effect."""
        scores = self.results.pipeline.base_scores(self.parameters)
        return scores[: self.parameters.max_base_clusters] if self.is_capped else scores

    @cached_property
    def _untuned(self) -> Parameters:
        return self.parameters.but(**AUTOMATIC_SLIDERS)

    def _sides(self) -> list[Side]:
        if self.view.by == "site":
            return [Side(grouping.by_site(self.search.documents))]
        ours = self._groups(self.parameters, self.clustering, "")
        if (versus := self.state.versus) is None:
            return [Side(ours)]
        theirs = self._groups(versus, self._cluster(versus), SIDE_B)
        return [_side(ours, self.parameters, theirs, versus), _side(theirs, versus, ours, self.parameters)]

    def _groups(self, parameters: Parameters, clustering: Result, prefix: str) -> list[Group]:
        origin = Origin(self.results.pipeline, parameters, range(len(self.search.documents)))
        return grouping.by_topic(origin, clustering, prefix, self.view.regroup)

    def named(self, key: str) -> Group | None:
        return grouping.find(self._side_of(key).groups, key)

    def _side_of(self, key: str) -> Side:
        return self.sides[-1 if key.startswith(SIDE_B) else 0]

    def _find(self, key: str, seen: "Explorer | None") -> Group | None:
        """A group that was chosen among other groups passes to the one that took its results."""
        if seen is None or (before := seen.named(key)) is None or before.is_other:
            return self.named(key)
        positions = before.documents
        if seen.results is not self.results:
            wanted = {seen.search.documents[at] for at in positions}
            positions = [at for at, document in enumerate(self.search.documents) if document in wanted]
        return grouping.heir(self._side_of(key).groups, key, positions) or self.named(key)

    def _choose(self) -> list[int]:
        """Mark the chosen groups, count what the others share with them, and return their documents."""
        shown: set[int] = set().union(*(group.documents for group in self.chosen))
        for group in grouping.walk(group for side in self.sides for group in side.groups):
            group.chosen = group in self.chosen
            group.shared = len(shown.intersection(group.documents))
        return sorted(shown)

    def _cluster(self, parameters: Parameters) -> Result:
        return self._remember(parameters, lambda: self.results.pipeline.cluster(parameters))

    def _remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep the last few values while the results are cached, so that a click does not regroup."""
        kept = _remembered.get(self.results, {})
        value = kept[key] if key in kept else compute()
        others = [pair for pair in _remembered.get(self.results, {}).items() if pair[0] != key]
        _remembered[self.results] = dict([*others[1 - REMEMBERED :], (key, value)])
        return value


def _title(name: str) -> str:
    return gettext(Parameters.model_fields[name].title or name)


def _side(groups: list[Group], parameters: Parameters, rivals: list[Group], theirs: Parameters) -> Side:
    differences = [(_title(name), value_name(v)) for name, v in parameters if v != getattr(theirs, name)]
    known = {group.label.casefold() for group in rivals}
    return Side(groups, differences, frozenset(g.label for g in groups if g.label.casefold() not in known))

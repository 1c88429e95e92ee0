"""Everything that the templates show of one search. Each part is worked out only if it is asked for."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_args
from weakref import WeakKeyDictionary

from carrotpy.parameters import Algorithm, Parameters, Stemmer
from carrotpy.result import Result
from carrotpy.web.pages import groups as grouping
from carrotpy.web.pages.controls import Control, controls, value_name
from carrotpy.web.pages.groups import SEPARATOR, Group, Origin
from carrotpy.web.pages.i18n import gettext
from carrotpy.web.pages.listing import Listing, listing
from carrotpy.web.pages.parameter_map import ParameterMap, parameter_map
from carrotpy.web.pages.recipes import Recipes, recipes
from carrotpy.web.pages.sliders import Scale, Slider, histogram
from carrotpy.web.pages.state import Address, State, changed, encoded, pinned, query_string
from carrotpy.web.pages.treemap import MOST_TILES, Tile, tiles
from carrotpy.web.pages.uploads import Upload
from carrotpy.web.store import Results, store

Value = TypeVar("Value")

SLIDERS = ("merge_threshold", "min_base_score")
MAIN_SETTINGS = ("algorithm", "language", "stemmer", "stop_words", "extra_stop_words", "banned_labels")
ALTERNATIVES = {
    "stemmer": get_args(Stemmer),
    "stop_words": (True, False),
    "algorithm": get_args(Algorithm),
}
SIDE_B = f"(b){SEPARATOR}"

_remembered: WeakKeyDictionary[Results, dict[str, tuple[Hashable, Any]]] = WeakKeyDictionary()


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
    def __init__(self, state: State, results: Results, landmarks: Sequence[Sequence[int]] = ()) -> None:
        """`landmarks` has a few documents of each chosen group, in case its label has gone."""
        self.state, self.results = state, results
        self.subject, self.parameters, self.view = state.subject, state.parameters, state.view
        self.search = results.search
        self.clustering = self._cluster("shown", self.parameters)
        self.sides = self._sides()

        found = {key: self._find(at, key, landmarks) for at, key in enumerate(self.view.group)}
        self.chosen = list(dict.fromkeys(filter(None, found.values())))
        self.lost = [key for key, group in found.items() if group is None]
        self.keys = [group.key for group in self.chosen]
        self.shown: Sequence[int] = self._choose() if self.chosen else range(len(self.search.documents))

        self.here = state.address().but(group=self.keys + self.lost)
        self.start = self.here.but(group=None, page=None, whole=None)
        self._link = f"{self.start}&"

    def link(self, *keys: str) -> str:
        """The address that chooses these groups."""
        return self._link + encoded("group", keys)

    def toggle(self, group: Group) -> str:
        """The address that adds a group to the chosen ones, or takes it away."""
        others = [key for key in self.keys if key != group.key]
        return self.link(*others) if group.chosen else self.link(*others, group.key)

    def ban(self, group: Group) -> Address:
        return self.start.but(banned_labels=(*self.parameters.banned_labels, group.label))

    def unban(self, label: str) -> Address:
        return self.here.but(banned_labels=[kept for kept in self.parameters.banned_labels if kept != label])

    def refine(self, group: Group) -> Address:
        """A new search, with the label's words added to the query."""
        known = self.subject.q.casefold().split()
        words = [word for word in group.label.split() if word.casefold() not in known]
        return self.start.but(q=" ".join([self.subject.q, *words]), regroup=None, **dict.fromkeys(SLIDERS))

    @property
    def carried(self) -> str:
        """What a new search keeps: the settings that do not depend on the input."""
        kept = changed(self.parameters) | dict.fromkeys(SLIDERS)
        return query_string(kept | {"view": changed(self.view).get("view")})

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
        # Repeats are dropped, so a search that could go on may come back a little short.
        return more if more > asked and len(self.search.documents) >= 0.8 * asked else None

    @cached_property
    def upload(self) -> Upload | None:
        return Upload(self.subject.upload, self.state.options) if self.subject.upload else None

    @property
    def is_tunable(self) -> bool:
        return self.view.by == "topic"

    @property
    def sliders(self) -> list[Slider]:
        scores = self.results.pipeline.base_scores(self.parameters)
        threshold, least = self.parameters.merge_threshold, self.parameters.min_base_score
        usual = (
            self.clustering if (threshold, least) == (None, None) else self._cluster("usual", self._untuned)
        )
        used, scale = self.clustering, Scale.of(scores)
        usual_threshold = (used if threshold is None else usual).merge_threshold
        usual_score = (used if least is None else usual).min_base_score
        return [
            Slider("merge_threshold", Scale(), 2, threshold, usual_threshold, []),
            Slider("min_base_score", scale, 1, least, usual_score, histogram(scores, scale)),
        ]

    @property
    def map(self) -> ParameterMap:
        def draw() -> ParameterMap:
            scale = Scale.of(self.results.pipeline.base_scores(self.parameters))
            return parameter_map(self.results, self._untuned, scale)

        return self._remember("map", self._untuned, draw)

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
    def alternatives(self) -> Iterator[tuple[str, list[tuple[str, str]], bool]]:
        """For a few parameters, a title, each other value's name and `versus`, and if the sliders carry."""
        for name, values in ALTERNATIVES.items():
            keeps_sliders = name != "algorithm"
            start = self.parameters if keeps_sliders else self._untuned
            others = [value for value in values if value != getattr(self.parameters, name)]
            yield (
                _title(name),
                [(value_name(v), pinned(start.but(**{name: v}))) for v in others],
                keeps_sliders,
            )

    @property
    def pinned(self) -> str:
        return pinned(self.parameters)

    @property
    def swapped(self) -> Address:
        """The comparison with its sides exchanged."""
        values = dict.fromkeys(Parameters.model_fields) | changed(self.state.versus or self.parameters)
        return self.start.but(**values, versus=self.pinned)

    @property
    def recipes(self) -> Recipes:
        return recipes(self.state, self.search.query)

    @cached_property
    def _untuned(self) -> Parameters:
        return self.parameters.but(**dict.fromkeys(SLIDERS))

    def _sides(self) -> list[Side]:
        if self.view.by == "site":
            return [Side(grouping.by_site(self.search.documents))]
        ours = self._groups(self.parameters, self.clustering, "")
        if (versus := self.state.versus) is None:
            return [Side(ours)]
        theirs = self._groups(versus, self._cluster("versus", versus), SIDE_B)
        return [_side(ours, self.parameters, theirs, versus), _side(theirs, versus, ours, self.parameters)]

    def _groups(self, parameters: Parameters, clustering: Result, prefix: str) -> list[Group]:
        origin = Origin(self.results.pipeline, parameters, range(len(self.search.documents)))
        return grouping.by_topic(origin, clustering, prefix, self.view.regroup)

    def _find(self, at: int, key: str, landmarks: Sequence[Sequence[int]]) -> Group | None:
        side = self.sides[-1 if key.startswith(SIDE_B) else 0]
        return grouping.find(side.groups, key, landmarks[at] if at < len(landmarks) else ())

    def _choose(self) -> list[int]:
        """Mark the chosen groups, count what the others share with them, and return their documents."""
        shown: set[int] = set().union(*(group.documents for group in self.chosen))
        for group in grouping.walk(group for side in self.sides for group in side.groups):
            group.chosen = group in self.chosen
            group.shared = len(shown.intersection(group.documents))
        return sorted(shown)

    def _cluster(self, role: str, parameters: Parameters) -> Result:
        return self._remember(role, parameters, lambda: self.results.pipeline.cluster(parameters))

    def _remember(self, role: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep the last value of each role while the results are cached, so that a click does not regroup."""
        roles = _remembered.setdefault(self.results, {})
        last = roles.get(role)
        if last is None or last[0] != key:
            last = roles[role] = key, compute()
        return last[1]


def _title(name: str) -> str:
    return gettext(Parameters.model_fields[name].title or name)


def _side(groups: list[Group], parameters: Parameters, rivals: list[Group], theirs: Parameters) -> Side:
    differences = [(_title(name), value_name(v)) for name, v in parameters if v != getattr(theirs, name)]
    known = {group.label.casefold() for group in rivals}
    return Side(groups, differences, frozenset(g.label for g in groups if g.label.casefold() not in known))

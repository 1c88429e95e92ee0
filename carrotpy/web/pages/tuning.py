"""The sliders and the tools that change the parameters. Each part is worked out only if it is shown."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from propcache.api import cached_property

from carrotpy.kernels import Floats
from carrotpy.parameters import Algorithm, Parameters, Stemmer
from carrotpy.web.pages.address import encoded
from carrotpy.web.pages.controls import Control, controls, value_name
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.i18n import gettext
from carrotpy.web.pages.parameter_map import ParameterMap, parameter_map
from carrotpy.web.pages.sliders import Scale, Slider, histogram, shortest
from carrotpy.web.pages.state import AUTOMATIC_SLIDERS, SLIDERS, changed
from carrotpy.web.traffic import take_turn

MAIN_SETTINGS = ("algorithm", "language", "stemmer", "stop_words", "extra_stop_words", "banned_labels")
ALTERNATIVES = {"stemmer": get_args(Stemmer), "stop_words": (True, False), "algorithm": get_args(Algorithm)}


class Alternative(NamedTuple):
    """A value of one parameter, to compare with."""

    name: str
    pin: str
    is_current: bool


class Tuning:
    def __init__(self, grouped: Grouped) -> None:
        self._grouped, self._state, self._parameters = grouped, grouped.state, grouped.parameters

    @property
    def applies(self) -> bool:
        return self._state.view.by == "topic"

    @cached_property
    def sliders(self) -> list[Slider]:
        scores, used = self._usable_scores, self._grouped.found
        threshold, min_score = self._parameters.merge_threshold, self._parameters.min_base_score
        usual = self._grouped.cluster(self._untuned)
        usual_threshold = (used if threshold is None else usual).merge_threshold
        usual_score = shortest((used if min_score is None else usual).min_base_score, scores)
        scale = Scale.of(scores)
        return [
            Slider("merge_threshold", Scale(), 2, threshold, usual_threshold, []),
            Slider("min_base_score", scale, 1, min_score, usual_score, histogram(scores, scale)),
        ]

    @property
    def is_capped(self) -> bool:
        """Whether stc has more base clusters than it merges."""
        return self._parameters.algorithm == "stc" and len(self._scores) > self._parameters.max_base_clusters

    @property
    def map(self) -> ParameterMap:
        def draw() -> ParameterMap:
            take_turn()
            scale = Scale.of(self._usable_scores)
            return parameter_map(
                self._grouped.results.pipeline, self._untuned, scale, self._grouped.search.topics
            )

        return self._grouped.results.recent(("map", self._untuned), draw)

    def control(self, name: str) -> Control:
        return controls(self._parameters, [name])[0]

    @property
    def settings(self) -> tuple[list[Control], list[Control]]:
        """The controls that most users need, and the rest."""
        rest = [name for name in Parameters.model_fields if name not in (*MAIN_SETTINGS, *SLIDERS)]
        return controls(self._parameters, MAIN_SETTINGS), controls(self._parameters, rest)

    @cached_property
    def changed_settings(self) -> list[str]:
        return [name for name in changed(self._parameters) if name not in SLIDERS]

    @property
    def alternatives(self) -> Iterator[tuple[str, list[Alternative]]]:
        """For a few parameters, the title and the other values."""
        versus = self._state.versus
        for name, values in ALTERNATIVES.items():
            pins = {value_name(v): encoded(name, v) for v in values if v != getattr(self._parameters, name)}
            others = [
                Alternative(text, pin, self._state.alternative(pin) == versus) for text, pin in pins.items()
            ]
            yield _title(name), others

    def differences(self, side: int) -> list[tuple[str, str]]:
        """The title and value of each parameter that the other side of a comparison sets differently."""
        both = self._parameters, self._state.versus or self._parameters
        own, other = both[side], both[1 - side]
        return [(_title(name), value_name(value)) for name, value in own if value != getattr(other, name)]

    @cached_property
    def _scores(self) -> Floats:
        return self._grouped.results.pipeline.base_scores(self._parameters)

    @property
    def _usable_scores(self) -> Floats:
        """The range over which the score slider has an effect."""
        return self._scores[: self._parameters.max_base_clusters] if self.is_capped else self._scores

    @cached_property
    def _untuned(self) -> Parameters:
        return self._parameters.but(**AUTOMATIC_SLIDERS)


def _title(name: str) -> str:
    return gettext(Parameters.model_fields[name].title or name)

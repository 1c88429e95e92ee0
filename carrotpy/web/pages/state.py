"""The page's whole state, which is read from its address and written back into it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self
from urllib.parse import parse_qsl

from flask import url_for
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.parameters import Parameters
from carrotpy.web.pages.address import Address, query_string
from carrotpy.web.query_string import Subject, parse
from carrotpy.web.store import store

SLIDERS = ("merge_threshold", "min_base_score")
AUTOMATIC_SLIDERS: dict[str, None] = dict.fromkeys(SLIDERS)
REQUESTS = ("state", "pin", "swap")
"""Names that ask for a state and are no part of one."""


class View(BaseModel):
    """What is on screen, apart from the documents and the parameters."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    group: tuple[str, ...] = Field(default=(), max_length=100, description="The keys of the chosen groups.")
    view: Literal["tree", "treemap"] = "tree"
    by: Literal["topic", "site"] = "topic"
    regroup: bool = Field(default=False, description="Whether Other is grouped again.")
    why: bool = False
    page: int = Field(default=1, ge=1)
    whole: int | None = Field(default=None, description="The position of a result to show whole.")
    panel: Literal["map", "settings", "compare", "export", "file"] | None = None
    versus: str = Field(default="", description="The parameters to compare with, as a query string.")


@dataclass(frozen=True, slots=True)
class State:
    subject: Subject
    options: ReadOptions
    parameters: Parameters
    view: View

    @classmethod
    def of(cls, args: MultiDict[str, str]) -> Self:
        """`pin` copies the parameters to side B, with the changes that it lists; `swap` exchanges them."""
        subject = parse(Subject, args)
        source = "" if subject.upload else subject.source or store().default_source
        options = parse(ReadOptions, args) if subject.upload else GUESS
        subject = subject.model_copy(update={"source": source})
        state = cls(subject, options, parse(Parameters, args), parse(View, args))
        if "pin" in args:
            return state.viewing(versus=pinned(state.alternative(args["pin"])))
        if "swap" in args and state.versus:
            return replace(state, parameters=state.versus).viewing(versus=pinned(state.parameters))
        return state

    @property
    def versus(self) -> Parameters | None:
        return parse(Parameters, parsed(self.view.versus)) if self.view.versus else None

    @property
    def groups_key(self) -> Hashable:
        """Equal for two states that have the same groups."""
        return self.subject, self.options, self.parameters, self.view.by, self.view.regroup, self.view.versus

    def alternative(self, changes: str) -> Parameters:
        """The parameters, with the changes in a query string. The sliders do not suit another algorithm."""
        given = parse(Parameters, parsed(changes)).model_dump(exclude_unset=True)
        return self.parameters.but(**given, **AUTOMATIC_SLIDERS if "algorithm" in given else {})

    def viewing(self, **changes: Any) -> Self:
        return replace(self, view=self.view.model_copy(update=changes))

    def address(self) -> Address:
        models = self.subject, self.options, self.parameters, self.view
        values = {name: value for model in models for name, value in changed(model).items()}
        return Address.of(url_for("pages.index"), values)

    def carried(self) -> Address:
        """What a new search keeps: the settings that do not depend on the input."""
        names = (*Subject.model_fields, *ReadOptions.model_fields, *View.model_fields, *SLIDERS)
        return self.address().but(**{name: None for name in names if name != "view"})


def parsed(query: str) -> MultiDict[str, str]:
    return MultiDict(parse_qsl(query, keep_blank_values=True))


def arguments(given: MultiDict[str, str]) -> MultiDict[str, str]:
    """The address that a form stands for.

    Beside its own fields a form may send `state`, the rest of the address; `automatic`, a slider to reset;
    and `guessed`, each file field that is to be guessed if blank, where blank would otherwise mean "none".
    """
    args = parsed(given.get("state", ""))
    for name, values in given.lists():
        args.setlist(name, values)
    for name in [*given.getlist("automatic"), *(n for n in given.getlist("guessed") if not given.get(n))]:
        args.poplist(name)
    return args


def changed(model: BaseModel) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    return model.model_dump(exclude_defaults=True)


def pinned(parameters: Parameters) -> str:
    """Parameters as the value of `versus`, which names the algorithm so that it is never empty."""
    return query_string({"algorithm": parameters.algorithm} | changed(parameters))

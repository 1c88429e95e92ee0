"""The page's whole state, which is read from its address and written back into it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from operator import attrgetter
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
REQUESTS = ("state", "pin", "swap", "undo")
"""Names that ask for a state and are no part of one."""
NO_FIELDS = "(none)"
"""In `show`, so that an empty choice is not taken for the usual fields."""
_REGROUPING = ("by", "regroup", "versus", "saved", "edits", "undone")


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
    panel: Literal["map", "settings", "compare", "export", "file", "fields"] | None = None
    versus: str = Field(default="", description="The parameters to compare with, as a query string.")
    saved: str = Field(
        default="", description="The token of saved groups, to show or to sort an upload into."
    )
    edit: bool = Field(default=False, description="Whether the forms that correct groups are open.")
    edits: str = Field(default="", description="The token of a list of edits.")
    undone: int = Field(default=0, ge=0, description="How many of the last edits are undone.")
    find: str = Field(default="", description="Words that the results on show must have.")
    filter: tuple[str, ...] = Field(default=(), max_length=100, description="Each is field=value.")
    split: str = Field(default="", description="The field that charts divide each group by.")
    total: tuple[str, ...] = Field(default=(), max_length=10, description="The fields to sum.")
    show: tuple[str, ...] = Field(default=(), max_length=100, description="The fields under each result.")


@dataclass(frozen=True, slots=True)
class State:
    subject: Subject
    options: ReadOptions
    parameters: Parameters
    view: View

    @classmethod
    def of(cls, args: MultiDict[str, str]) -> Self:
        """Three names change the state that the rest describes.

        `pin` copies the parameters to side B, with the changes that it lists; `swap` exchanges the sides; and
        `undo` takes an edit back, or with -1 makes it again.
        """
        subject, view = parse(Subject, args), parse(View, args)
        source = "" if subject.upload or view.saved else subject.source or store().default_source
        options = parse(ReadOptions, args) if subject.upload else GUESS
        state = cls(subject.model_copy(update={"source": source}), options, parse(Parameters, args), view)
        if "undo" in args:
            return state.viewing(undone=max(0, view.undone + args.get("undo", 1, int)))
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
        return self.subject, self.options, self.parameters, *attrgetter(*_REGROUPING)(self.view)

    def alternative(self, changes: str) -> Parameters:
        """The parameters, with the changes in a query string. The sliders do not suit another algorithm."""
        given = parse(Parameters, parsed(changes)).model_dump(exclude_unset=True)
        return self.parameters.but(**given, **AUTOMATIC_SLIDERS if "algorithm" in given else {})

    def settled(self, found: str, edits: int) -> Self:
        """As the address writes it, once the results' id and the number of stored edits are known."""
        view = self.view
        changes: dict[str, Any] = {"edits": view.edits if edits else "", "undone": min(view.undone, edits)}
        changes["show"] = tuple(name for name in view.show if name != NO_FIELDS) or view.show[:1]
        changes["versus"] = "" if view.saved else view.versus
        return replace(self, subject=self.subject.model_copy(update={"found": found})).viewing(**changes)

    def viewing(self, **changes: Any) -> Self:
        return replace(self, view=self.view.model_copy(update=changes))

    def address(self) -> Address:
        models = self.subject, self.options, self.parameters, self.view
        values = {name: value for model in models for name, value in changed(model).items()}
        return Address.of(url_for("pages.index"), values)

    def carried(self) -> Address:
        """What a new search keeps: the settings that do not depend on the input."""
        names = (*Subject.model_fields, *ReadOptions.model_fields, *View.model_fields, *SLIDERS)
        return self.address().but(**{name: None for name in names if name not in ("view", "use_model")})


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

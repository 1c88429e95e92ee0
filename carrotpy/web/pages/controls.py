"""Form controls, derived from the fields of a model."""

from collections.abc import Iterable, Mapping, Sequence
from types import NoneType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from babel import Locale
from pydantic import BaseModel

from carrotpy.errors import translatable
from carrotpy.parameters import LANGUAGE_NAMES
from carrotpy.web.pages.address import written
from carrotpy.web.pages.i18n import gettext, language

AUTOMATIC = translatable("automatic")
NONE = translatable("none")
VALUE_NAMES = {
    "auto": AUTOMATIC,
    "dictionary": translatable("dictionary"),
    "quasi": translatable("quasi-stemmer"),
    "none": NONE,
    "on": translatable("yes"),
    "off": translatable("no"),
}


class Control(NamedTuple):
    name: str
    title: str
    help: str
    kind: Literal["select", "lines", "number", "text"]
    value: str
    options: Mapping[str, str]
    attributes: Mapping[str, Any]


def controls(model: BaseModel, names: Iterable[str]) -> list[Control]:
    return [_control(model, name) for name in names]


def column_control(model: BaseModel, name: str, used: str, columns: Sequence[str]) -> Control:
    """A choice among a file's columns, which shows the one in use even if it was guessed."""
    options = {"": gettext(NONE)} | {column: column for column in (*columns, used) if column}
    return _control(model, name)._replace(kind="select", value=used, options=options, help="")


def value_name(value: object) -> str:
    """A parameter's value in the user's words."""
    if isinstance(value, tuple):
        return ", ".join(value) or gettext(NONE)
    text = "auto" if value is None else written(value)
    if text in LANGUAGE_NAMES:
        return Locale(language()).languages[text]
    return gettext(VALUE_NAMES[text]) if text in VALUE_NAMES else text


def _control(model: BaseModel, name: str) -> Control:
    field, value = type(model).model_fields[name], getattr(model, name)
    title, text = gettext(field.title or name), gettext(str(field.description))
    control = Control(name, title, text, "text", "" if value is None else written(value), {}, {})
    kind: Any = field.annotation
    if NoneType in get_args(kind):
        (kind,) = set(get_args(kind)) - {NoneType}
    if get_origin(kind) is tuple:
        return control._replace(kind="lines", value="\n".join(value))
    if kind is bool or get_origin(kind) is Literal:
        options = {"": value_name(None)} if field.default is None else {}
        options |= {written(option): value_name(option) for option in get_args(kind) or (True, False)}
        return control._replace(kind="select", options=options)
    attributes = {"placeholder": value_name(field.default)}
    if kind is str:
        return control._replace(attributes=attributes)
    for bound in field.metadata:
        for constraint, attribute in ("ge", "min"), ("gt", "min"), ("le", "max"):
            if hasattr(bound, constraint):
                attributes[attribute] = getattr(bound, constraint)
    return control._replace(kind="number", attributes=attributes | {"step": 1 if kind is int else "any"})

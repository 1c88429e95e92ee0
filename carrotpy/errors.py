"""Errors whose message is meant for the user. Every interface shows them without a stack trace."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


class CarrotpyError(Exception):
    """Something that the user can put right; the message says what."""


class InputError(CarrotpyError, ValueError):
    """A document, file, parameter or setting is not valid."""


class LimitError(InputError):
    """The input is past a limit, which the message names."""


class SourceError(CarrotpyError):
    """A search failed, as opposed to finding nothing."""


def translatable(message: str) -> str:
    """Mark a text for the page's catalogues. What is given to an error needs no mark."""
    return message


def _plainly(message: str) -> str:
    return message.removeprefix("Value error, ").replace("a valid tuple", "a list")


def validated(model: type[Model], values: Mapping[str, Any], what: str) -> Model:
    """Build a model, or raise an InputError that names each bad field. Values are never echoed."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                problems.append(f"Unknown {what}: {name}.")
            else:
                problems.append(f"Invalid {what} {name}: {_plainly(problem['msg'])}.")
        raise InputError(" ".join(problems)) from None

"""Labelled, overlapping groups from search results, in Polish and English."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from carrotpy.errors import CarrotpyError
    from carrotpy.features.embeddings import embed
    from carrotpy.limits import Limits
    from carrotpy.parameters import Parameters
    from carrotpy.pipeline import Pipeline, cluster
    from carrotpy.result import Result, load
    from carrotpy.text.analysis import stems

__all__ = ["CarrotpyError", "Limits", "Parameters", "Pipeline", "Result", "cluster", "embed", "load", "stems"]

# Imported on first use, so that `carrotpy --help` does not wait for Numba.
_HOMES = {
    "CarrotpyError": "errors",
    "Limits": "limits",
    "Parameters": "parameters",
    "Pipeline": "pipeline",
    "Result": "result",
    "cluster": "pipeline",
    "embed": "features.embeddings",
    "load": "result",
    "stems": "text.analysis",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'carrotpy' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"carrotpy.{_HOMES[name]}"), name)
    return value

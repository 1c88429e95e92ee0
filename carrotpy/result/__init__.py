"""Groups with their documents: to explain, edit, apply to new documents, tabulate and save."""

from carrotpy.result.editing import Edit
from carrotpy.result.result import Result
from carrotpy.result.saved import is_saved, load

__all__ = ["Edit", "Result", "is_saved", "load"]

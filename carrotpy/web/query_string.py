"""What the query string of the page, or of /api/search, asks for. Names that it does not know are skipped."""

from typing import Annotated, Any, get_origin

from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from carrotpy.errors import Model, validated
from carrotpy.files.options import ReadOptions
from carrotpy.parameters import Parameters
from carrotpy.web.store import Results, store

BLANK_MEANS_NONE = {"title_field", "snippet_field", "url_field", "query_field"}

UseModel = Annotated[bool, Field(description="Use the sentence model that the operator has allowed.")]


class Subject(BaseModel):
    """Which documents to group."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    q: str = Field(default="", description="The query; for an upload, which of its searches.")
    source: str = Field(default="", description="The name of a source; by default the server's first.")
    results: int | None = Field(default=None, ge=1, description="How many results to ask the source for.")
    found: str = Field(
        default="",
        description="The id of earlier results, to have those again; `new` searches again.",
    )
    upload: str = Field(default="", description="The token of an upload, to group in place of a search.")
    use_model: UseModel = False


def parse(model: type[Model], args: MultiDict[str, str]) -> Model:
    """Read a model's fields. A blank one keeps its default; a list is repeated, or has an entry a line."""
    values: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if name not in args:
            continue
        given = args.getlist(name)
        if get_origin(field.annotation) is tuple:
            values[name] = [entry for text in given for line in text.splitlines() if (entry := line.strip())]
        elif given[-1].strip() or name in BLANK_MEANS_NONE:
            values[name] = given[-1].strip()  # the last, so that a checkbox can follow its hidden "off"
    return validated(model, values, "parameter")


def parameters_of(args: MultiDict[str, str]) -> Parameters:
    return parse(Parameters, args)


def results_of(args: MultiDict[str, str]) -> Results:
    """The upload that the query string names, or else its search."""
    subject = parse(Subject, args)
    if subject.upload:
        return store().upload(subject.upload, parse(ReadOptions, args), subject.q)
    return store().search(subject.source or store().default_source, subject.q, subject.results, subject.found)

"""Carrot2 4.8's parameters, which it calls attributes, and what each of them means here."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field, create_model

from carrotpy.errors import InputError, validated
from carrotpy.parameters import Algorithm, Parameters
from carrotpy.web.query_string import UseModel
from carrotpy.web.service.filters import Dictionary

ALL = get_args(Algorithm)
BY_PHRASES = ("stc", "context")

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Several = Annotated[int, Field(ge=2)]


class Attribute(NamedTuple):
    kind: Any
    """The values that Carrot2 accepts."""
    algorithms: tuple[str, ...]
    """The algorithms that heed it."""
    meaning: str
    """The name of our parameter that it sets, or else a sentence."""


ATTRIBUTES = {
    "queryHint": Attribute(str, ALL, "The query, whose words alone never make a label."),
    "dictionaries.wordFilters": Attribute(list[Dictionary], ALL, "Words to ignore, in all their forms."),
    "dictionaries.labelFilters": Attribute(list[Dictionary], ALL, "Labels never to show."),
    "maxClusters": Attribute(Count, ALL, "Only this many of the best groups are returned."),
    "mergeThreshold": Attribute(Share, BY_PHRASES, "merge_threshold"),
    "minBaseClusterScore": Attribute(
        Annotated[float, Field(ge=0, le=10)], BY_PHRASES, "Converted to `min_base_score`."
    ),
    "minBaseClusterSize": Attribute(Annotated[int, Field(ge=2, le=20)], BY_PHRASES, "min_group_size"),
    "maxBaseClusters": Attribute(Several, ("stc",), "max_base_clusters"),
    "maxPhrasesPerLabel": Attribute(Count, BY_PHRASES, "max_labels"),
    "maxWordsPerLabel": Attribute(Count, BY_PHRASES, "max_label_words"),
    "ignoreWordIfInHigherDocsPercent": Attribute(Share, BY_PHRASES, "max_term_share"),
    "desiredClusterCount": Attribute(
        Annotated[int, Field(ge=2, le=100)], ("lingo",), "Converted to `groups`."
    ),
    "preprocessing.documentAssigner.minClusterSize": Attribute(
        Annotated[int, Field(ge=1, le=100)], ("lingo",), "min_group_size"
    ),
    "matrixBuilder.maxWordDf": Attribute(Share, ("lingo", "kmeans"), "max_term_share"),
    "clusterCount": Attribute(Several, ("kmeans",), "groups"),
    "labelCount": Attribute(Annotated[int, Field(ge=1, le=10)], ("kmeans",), "max_labels"),
}

LACKING = [
    "documentCountBoost",
    "maxPhraseOverlap",
    "mergeStemEquivalentBaseClusters",
    "mostGeneralPhraseCoverage",
    "optimalPhraseLength",
    "optimalPhraseLengthDev",
    "scoreWeight",
    "singleTermBoost",
    "maxIterations",
    "partitionCount",
    "useDimensionalityReduction",
    "clusterBuilder.clusterMergingThreshold",
    "clusterBuilder.labelAssigner.@type",
    "clusterBuilder.phraseLabelBoost",
    "clusterBuilder.phraseLengthPenaltyStart",
    "clusterBuilder.phraseLengthPenaltyStop",
    "matrixBuilder.boostFields",
    "matrixBuilder.boostedFieldWeight",
    "matrixBuilder.maximumMatrixSize",
    "matrixBuilder.termWeighting.@type",
    "matrixReducer.factorizationFactory.@type",
    "matrixReducer.factorizationFactory.factorizationQuality",
    "preprocessing.phraseDfThreshold",
    "preprocessing.wordDfThreshold",
    "preprocessing.documentAssigner.exactPhraseAssignment",
    "preprocessing.labelFilters.completeLabelFilter.enabled",
    "preprocessing.labelFilters.completeLabelFilter.labelOverrideThreshold",
    "preprocessing.labelFilters.genitiveLabelFilter.enabled",
    "preprocessing.labelFilters.minLengthLabelFilter.enabled",
    "preprocessing.labelFilters.minLengthLabelFilter.minLength",
    "preprocessing.labelFilters.numericLabelFilter.enabled",
    "preprocessing.labelFilters.queryLabelFilter.enabled",
    "preprocessing.labelFilters.stopLabelFilter.enabled",
    "preprocessing.labelFilters.stopWordLabelFilter.enabled",
]


class Choices(BaseModel):
    """How to treat the documents. Each may stand in `parameters` or in the address."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    title_field: str | None = Field(default=None, description="The title's field, or its dotted path.")
    snippet_field: str | None = Field(default=None, description="The text's field, or its dotted path.")
    url_field: str | None = Field(default=None, description="The address's field, or its dotted path.")
    use_model: UseModel = False


OURS = [name for name in Parameters.model_fields if name not in ("language", "algorithm")]
_SECTIONS = {path[:end] for path in [*ATTRIBUTES, *LACKING] for end, c in enumerate(path) if c == "."}


class Attributes(NamedTuple):
    """A request's `parameters`, sorted by what becomes of them."""

    ours: dict[str, Any]
    """Values for `Parameters`."""
    choices: dict[str, Any]
    """Values for `Choices`."""
    special: dict[str, Any]
    """The attributes that are heeded in some other way, by dotted path."""
    ignored: list[str]


def read_attributes(given: Mapping[str, Any], algorithm: str) -> Attributes:
    flat = dict(_flatten(given))
    checked = validated(flat_model(), flat, "parameter")
    ours, choices, special, ignored = {}, {}, {}, []
    for path in flat:
        if (value := getattr(checked, path)) is None:
            continue
        attribute = ATTRIBUTES.get(path)
        if path in OURS:
            ours[path] = value
        elif path in Choices.model_fields:
            choices[path] = value
        elif attribute is None or algorithm not in attribute.algorithms:
            ignored.append(path)
        elif attribute.meaning in OURS:
            ours.setdefault(attribute.meaning, within_range(attribute.meaning, value))
        else:
            special[path] = value
    return Attributes(ours, choices, special, sorted(ignored))


def within_range(name: str, value: float) -> float:
    """The nearest value that our parameter takes; Carrot2's ranges are often wider."""
    for bound in Parameters.model_fields[name].metadata:
        value = max(value, getattr(bound, "ge", value), getattr(bound, "gt", -1) + 1e-9)
        value = min(value, getattr(bound, "le", value))
    return value


@cache
def flat_model() -> type[BaseModel]:
    """Everything that `parameters` may hold, with a dotted path as the name of a nested attribute."""
    fields: dict[str, Any] = {}
    for name, field in (
        {name: Parameters.model_fields[name] for name in OURS} | Choices.model_fields
    ).items():
        fields[name] = (field.annotation, field)
    for path, (kind, _, meaning) in ATTRIBUTES.items():
        description = f"Sets `{meaning}`." if meaning in OURS else meaning
        fields[path] = (kind | None, Field(default=None, description=description))
    for path in LACKING:
        fields[path] = (
            Any,
            Field(default=None, description="Accepted, and named in the header Carrotpy-Ignored."),
        )
    config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
    return create_model("Parameters", __config__=config, **fields)


def _flatten(given: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        path = prefix + name
        if path in _SECTIONS:
            if not isinstance(value, dict | None):
                raise InputError(f"Invalid parameter {path}: Input should be an object.")
            yield from _flatten(value or {}, f"{path}.")
        elif path in OURS and isinstance(value, list):
            yield path, tuple(value)
        elif isinstance(value, float) and value.is_integer():  # JSON does not tell 15.0 from 15
            yield path, int(value)
        elif name != "@type" or path in LACKING:  # elsewhere it only repeats the section's one Java class
            yield path, value

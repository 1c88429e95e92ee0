"""Every parameter, declared once. Keywords, flags, sliders, schemas and the reference derive from this."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from carrotpy.errors import validated

Algorithm = Literal["context", "stc", "lingo", "kmeans", "topics"]
Stemmer = Literal["dictionary", "quasi", "none"]
Language = Literal[
    "auto", "en", "pl", "da", "de", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ro", "ru", "sv", "tr"
]
Entry = Annotated[str, Field(max_length=1_000)]

LANGUAGE_NAMES = {
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
    "tr": "Turkish",
}


class ParameterModel(BaseModel):
    """Values that never change, and that refuse an unknown name."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Validate keywords; a bad one raises an InputError that names it."""
        return validated(cls, values, "parameter")

    def but(self, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        return self.of(**{**self.__dict__, **changes})


class TextParameters(ParameterModel):
    """The parameters of text analysis. Changing any other parameter reuses the analysis."""

    model_config = ConfigDict(allow_inf_nan=False)

    language: Language = Field(
        default="auto",
        title="Language",
        description="An ISO code, or auto to find the language of each document.",
    )
    stemmer: Stemmer = Field(
        default="dictionary",
        title="Stemmer",
        description="How forms of a Polish word are joined. Other languages use Snowball, or none.",
    )
    stop_words: bool = Field(
        default=True,
        title="Stop words",
        description="Ignore function words and web boilerplate.",
    )
    extra_stop_words: tuple[Entry, ...] = Field(
        default=(),
        title="Extra stop words",
        description="More words to ignore, in all their forms.",
    )
    quasi_prefix: int = Field(
        default=4,
        ge=1,
        le=20,
        title="Shortest common prefix",
        description="The quasi-stemmer joins only words that share at least this many first letters.",
    )
    max_term_share: float = Field(
        default=0.9,
        gt=0,
        le=1,
        title="Most frequent terms",
        description="Terms in more than this share of the documents are discarded.",
    )


class Parameters(TextParameters):
    """Everything that decides how documents are grouped. None means "choose from the input"."""

    algorithm: Algorithm = Field(
        default="context",
        title="Algorithm",
        description="By theme (context) or phrase (stc), as Carrot2 (lingo, kmeans), for keywords (topics).",
    )
    merge_threshold: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Merge threshold",
        description="How alike two groups must be to join. Higher gives more, narrower groups.",
    )
    min_base_score: float | None = Field(
        default=None,
        ge=0,
        title="Minimum base cluster score",
        description="Phrases that score less are not evidence and name no group. Higher gives fewer groups.",
    )
    groups: int | None = Field(
        default=None,
        ge=1,
        le=1_000,
        title="Number of groups",
        description="Aim at about this many groups.",
    )
    banned_labels: tuple[Entry, ...] = Field(
        default=(),
        title="Banned labels",
        description="Labels never to show, in any case. ? is one word, * any number and + one or more.",
    )
    min_group_size: int = Field(
        default=2,
        ge=2,
        le=1_000_000,
        title="Smallest group",
        description="The fewest documents that make a group.",
    )
    max_base_clusters: int = Field(
        default=500,
        ge=1,
        le=5_000,
        title="Base clusters to merge",
        description="stc merges only this many of the best base clusters.",
    )
    max_labels: int = Field(
        default=3,
        ge=1,
        le=20,
        title="Labels for a group",
        description="The most labels that a group gets.",
    )
    max_label_words: int = Field(
        default=5,
        ge=1,
        le=20,
        title="Words in a label",
        description="The most words in one label.",
    )

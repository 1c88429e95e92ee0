"""What OpenSearch and Solr share: a collection of records, and a mapping from its fields to ours."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from carrotpy.documents import Document
from carrotpy.errors import SourceError
from carrotpy.fields.paths import text_at, value_at
from carrotpy.files.markup import plain_text
from carrotpy.sources.remote import RemoteSource, Variable

SNIPPET_CHARACTERS = 300


class Engine(RemoteSource):
    title_field: str = "title"
    snippet_field: str = "text"
    url_field: str = "url"
    search_fields: list[str] = Field(
        default=[], description="By default the title, doubled, and the snippet."
    )
    other_fields: list[str] = Field(default=[], description="More stored fields for each result to bring.")
    highlight: bool = Field(default=True, description="Cut snippets around the match; else send them whole.")
    html: bool = Field(default=False, description="The title and snippet are stored as HTML.")
    user: str | None = None
    password_env: Variable | None = Field(default=None, validate_default=True)

    @field_validator("password_env")
    @classmethod
    def _with_user(cls, variable: str | None, others: ValidationInfo) -> str | None:
        if (variable is None) != (others.data.get("user") is None):
            raise ValueError("user and password_env go together")
        return variable

    @property
    def searched(self) -> list[str]:
        return self.search_fields or [f"{self.title_field}^2", self.snippet_field]

    @property
    def fetched(self) -> list[str]:
        """When the server cuts the snippets, whole texts need not cross the network."""
        return [self.title_field, self.url_field, *self.other_fields] + (
            [] if self.highlight else [self.snippet_field]
        )

    def login(self) -> tuple[str, str] | None:
        return (self.user, self.secret(self.password_env)) if self.user and self.password_env else None

    def identity(self, document: Document) -> Hashable:
        return document  # passages of one page are different records with one address

    def documents(self, hits: Sequence[tuple[Mapping[str, Any], Mapping[str, list[str]]]]) -> list[Document]:
        """Each hit is a record and its highlighted fragments, by field."""
        documents = []
        for record, fragments in hits:
            title = text_at(record, self.title_field)
            snippet = text_at(fragments, self.snippet_field).strip() or text_at(record, self.snippet_field)
            if self.html:
                title, snippet = plain_text(title), plain_text(snippet)
            fields = {name: value_at(record, name) for name in self.other_fields}
            documents.append(Document(title, snippet, text_at(record, self.url_field), fields))
        if documents and not any(document.title or document.snippet for document in documents):
            raise SourceError(
                f"no result has the field {self.title_field} or {self.snippet_field}; "
                "set title_field and snippet_field."
            )
        return documents

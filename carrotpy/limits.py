"""How much input is accepted. The `[limits]` table of the settings file overrides each default."""

from pydantic import BaseModel, ConfigDict, Field

from carrotpy.errors import LimitError

MB = 1024 * 1024


class Limits(BaseModel):
    """Each title completes the sentence "Too many ..."."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    documents: int = Field(default=500_000, gt=0, title="documents")
    request_documents: int = Field(default=20_000, gt=0, title="documents in one request or upload")
    request_characters: int = Field(
        default=8_000_000, gt=0, title="characters of text in one request or upload"
    )
    request_unpacked_bytes: int = Field(default=48 * MB, gt=0, title="bytes in an upload once unpacked")
    body_bytes: int = Field(default=32 * MB, gt=0, title="bytes in a request or upload")
    unpacked_bytes: int = Field(default=256 * MB, gt=0, title="bytes in a file once unpacked")
    document_characters: int = Field(default=MB, gt=0, title="characters in one document")
    query_characters: int = Field(default=1_000, gt=0, title="characters in the query")
    search_seconds: float = Field(default=15, gt=0, title="seconds for a search")

    def check(self, name: str, amount: float) -> None:
        """Refuse an amount that is past the named limit."""
        limit = getattr(self, name)
        if amount > limit:
            what = Limits.model_fields[name].title
            if name.endswith("_bytes") and not limit % MB:
                raise LimitError(f"Too many {what}: the limit is {limit // MB:,} MB (limits.{name}).")
            raise LimitError(f"Too many {what}: the limit is {limit:,} (limits.{name}).")

    def for_requests(self) -> "Limits":
        """The limits as they hold on the web."""
        unpacked = {"unpacked_bytes": min(self.unpacked_bytes, self.request_unpacked_bytes)}
        return _RequestLimits.model_validate(dict(self) | unpacked)


class _RequestLimits(Limits):
    def check(self, name: str, amount: float) -> None:
        """Where the web has a limit of its own, the refusal names that one."""
        if f"request_{name}" in Limits.model_fields:
            super().check(f"request_{name}", amount)
        super().check(name, amount)


DEFAULT_LIMITS = Limits.model_construct()

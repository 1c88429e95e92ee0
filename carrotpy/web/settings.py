"""The `[server]` table of the settings file."""

import os
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from carrotpy.config import Config
from carrotpy.errors import validated
from carrotpy.limits import MB


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    host: str = Field(default="127.0.0.1", min_length=1, description="The address to listen on.")
    port: int = Field(default=8080, ge=0, le=65_535, description="The port to listen on; 0 picks a free one.")
    allowed_hosts: tuple[str, ...] = Field(
        default=(), description="Host names to answer to, besides the local ones; `*` is any name."
    )
    prefix: str = Field(
        default="", pattern=r"^(/[\w.~-]+)*/?$", description="The path that the app is under, as `/carrot`."
    )
    proxies: int = Field(
        default=0, ge=0, description="How many reverse proxies in front are trusted to name the client."
    )
    threads: int = Field(default=48, ge=4, description="How many requests one process works on at once.")
    model: str = Field(
        default="",
        description="A sentence model for visitors to switch on: `auto`, a name or a folder.",
    )
    requests_per_minute: int | None = Field(
        default=None, gt=0, description="The most requests from one client, slider moves included."
    )
    jobs_per_minute: int | None = Field(
        default=None, gt=0, description="The most new searches, uploads and service calls from one client."
    )
    cache_bytes: int = Field(
        default=256 * MB, ge=0, description="The room for searches and their analysis, in each process."
    )
    cache_minutes: float = Field(
        default=15, gt=0, description="How long a remote source's results are reused."
    )
    upload_folder: Path | None = Field(
        default=None, description="Where uploads are kept; by default a private temporary folder."
    )
    upload_bytes: int = Field(default=1024 * MB, ge=0, description="The room for all uploads together.")
    upload_hours: float = Field(default=24, gt=0, le=24 * 365, description="How long an upload is kept.")
    redis_url: SecretStr = Field(
        default_factory=lambda: SecretStr(os.environ.get("CARROTPY_REDIS_URL", "")),
        description="A Redis or Valkey server to keep searches and uploads in; or set `CARROTPY_REDIS_URL`.",
    )

    @classmethod
    def of(cls, config: Config) -> Self:
        return validated(cls, config.server, "server setting")

    @field_validator("prefix")
    @classmethod
    def _without_last_slash(cls, prefix: str) -> str:
        return prefix.rstrip("/")

    @field_validator("allowed_hosts")
    @classmethod
    def _bare_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if any("/" in name or name.count(":") == 1 for name in names):
            raise ValueError("write each name without a scheme or port, as demo.example.org")
        return tuple(name.lower().strip("[]") for name in names)

    @property
    def is_private(self) -> bool:
        return is_local(self.host)

    def answers_to(self, name: str) -> bool:
        """On loopback, a foreign name means that some web page has pointed its own name at this machine."""
        if is_local(name) or name in self.allowed_hosts or "*" in self.allowed_hosts:
            return True
        return not self.allowed_hosts and not self.is_private


@lru_cache(maxsize=32)
def is_local(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")

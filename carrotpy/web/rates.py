"""How often one client may ask, where the operator has set a rate."""

import math
import time

from flask import Flask, current_app, g, has_request_context, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from carrotpy.web.clients import current_client
from carrotpy.web.settings import Settings


class Rate:
    """At most so many in any minute, from each client."""

    def __init__(self, setting: str, per_minute: int) -> None:
        self._setting = setting
        self._limit = RateLimitItemPerMinute(per_minute)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def spend(self, client: str) -> None:
        if not self._limiter.hit(self._limit, client):
            wait = self._limiter.get_window_stats(self._limit, client).reset_time - time.time()
            raise TooManyRequests(
                f"Too many requests: the limit is {self._limit.amount:,} a minute (server.{self._setting}).",
                retry_after=max(1, math.ceil(wait)),
            )


def install(app: Flask, settings: Settings) -> None:
    for setting in ("requests_per_minute", "jobs_per_minute"):
        if per_minute := getattr(settings, setting):
            app.extensions[f"carrotpy.{setting}"] = Rate(setting, per_minute)


def count_request() -> None:
    if request.endpoint != "health.healthz":
        _spend("requests_per_minute")


def count_job() -> None:
    """Charge the client, once a request, for new work as opposed to regrouping what is at hand."""
    if has_request_context() and not g.get("job_counted"):
        g.job_counted = True
        _spend("jobs_per_minute")


def _spend(setting: str) -> None:
    if rate := current_app.extensions.get(f"carrotpy.{setting}"):
        rate.spend(current_client())

"""Sources behind HTTP. Each says how to fetch one page; paging, keys and failures are handled here."""

import asyncio
import math
import os
import threading
from abc import abstractmethod
from collections.abc import Coroutine, Hashable, Sequence
from concurrent.futures import Future
from typing import Annotated, Any, ClassVar, NamedTuple
from xml.etree.ElementTree import ParseError

import httpx
from pydantic import AfterValidator, Field

from carrotpy.documents import Document, Search
from carrotpy.errors import LimitError, SourceError, translatable
from carrotpy.sources.base import Source
from carrotpy.sources.http import Pace, Reply, Session, new_client

PAGES_AT_ONCE = 5
MOST_PAGES = 100
LONGEST_PROBLEM = 400

# What reading a reply raises when it has not the shape that the service documents.
MALFORMED = (AttributeError, LookupError, ParseError, RecursionError, TypeError, ValueError)

_paces: dict[Hashable, Pace] = {}


def _address(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise ValueError("expected an address that starts with http:// or https://")
    if url.userinfo or url.query or url.fragment:
        raise ValueError("leave out passwords and anything after ?; they have settings of their own")
    return text.rstrip("/")


def _variable(name: str) -> str:
    # Capitals only, so that a key pasted here by mistake is refused and not repeated in a message.
    if not (name.isidentifier() and name.isupper()):
        raise ValueError("expected the NAME of an environment variable, in capitals")
    return name


Address = Annotated[str, AfterValidator(_address)]
Variable = Annotated[str, AfterValidator(_variable)]


class Page(NamedTuple):
    documents: Sequence[Document] = ()
    more: bool = False
    """Whether the next page may have results."""
    problems: Sequence[str] = ()
    """Why some results are missing, each completing "The search failed: ..."."""
    searched: bool = False
    """Part of the service did search, so that finding nothing is no failure in spite of the problems."""


class RemoteSource(Source):
    remote: ClassVar[bool] = True
    busy_statuses: ClassVar[frozenset[int]] = frozenset({429, 502, 503, 504})
    """Those after which a request is tried again."""

    url: Address
    requests_per_minute: float | None = Field(default=None, gt=0)
    parameters: dict[str, str | int | float | bool | list[str]] = Field(
        default={}, description="More parameters for each search request, in the service's own terms."
    )

    @abstractmethod
    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        """Fetch one page, counted from 0, of a search for `count` results in all."""

    def complaint(self, reply: Reply) -> str:
        """The service's own words on why it refused. May raise if the reply has none."""
        return str(reply.json()["error"])

    def identity(self, document: Document) -> Hashable:
        """Results are repeats when this is equal."""
        return document.url or document

    def pace(self) -> Pace:
        return shared_pace(httpx.URL(self.url).netloc, self.requests_per_minute)

    def secret(self, variable: str) -> str:
        """A key from the environment. Those named by a setting that ends in _env are kept out of messages."""
        value = os.environ.get(variable, "").strip()
        if not value:
            raise SourceError(f"the environment variable {variable} is not set.")
        if not (value.isascii() and value.isprintable()):
            raise SourceError(f"what is in {variable} is not a key: it has a line break or is not ASCII.")
        return value

    def find(self, query: str, count: int) -> Search:
        try:
            whole = _run(self._collect(query, count))
        except SourceError as error:  # before any request
            whole = Page(problems=[str(error)])
        reasons = list(dict.fromkeys(map(self._presentable, whole.problems)))
        return self.outcome(query, whole.documents, reasons, searched=whole.searched)

    async def _collect(self, query: str, count: int) -> Page:
        """The first page goes alone: it tells whether there are more, and requests may cost money."""
        found: dict[Hashable, Document] = {}
        problems: list[str] = []
        numbers = range(1)
        async with new_client(self.config.contact) as client:
            http = Session(client, self.config, self.pace(), self._complaint_if_any, self.busy_statuses)
            while numbers:
                pages = await asyncio.gather(*(self._try_page(http, query, n, count) for n in numbers))
                for page in pages:
                    before = len(found)
                    for document in page.documents:
                        found.setdefault(self.identity(document), document)
                    problems += page.problems
                    if len(found) >= count or not (page.more or page.problems):
                        return Page(list(found.values()), problems=problems)
                if not page.more or len(found) == before:
                    break
                wanted = math.ceil((count - len(found)) * numbers.stop / len(found))
                numbers = range(numbers.stop, min(numbers.stop + min(wanted, PAGES_AT_ONCE), MOST_PAGES))
        return Page(list(found.values()), problems=problems, searched=page.searched)

    async def _try_page(self, http: Session, query: str, number: int, count: int) -> Page:
        try:
            page = await self.page(http, query, number, count)
            for document in page.documents:
                self.config.limits.check("document_characters", len(document.title + document.snippet))
        except (SourceError, LimitError) as error:
            return Page(problems=[str(error)])
        except MALFORMED:
            kind = type(self).__name__
            return Page(problems=[translatable(f"its reply is not what {kind} sends; check the address.")])
        return page

    def _complaint_if_any(self, reply: Reply) -> str:
        try:
            return self.complaint(reply)
        except MALFORMED:
            return ""

    def _presentable(self, reason: str) -> str:
        """One short sentence without keys, which some services repeat in their errors."""
        for name, variable in self:
            if name.endswith("_env") and variable and (key := os.environ.get(variable, "").strip()):
                reason = reason.replace(key, "***")
        reason = " ".join("".join(c if c.isprintable() else " " for c in reason).split())
        if len(reason) > LONGEST_PROBLEM:
            return reason[:LONGEST_PROBLEM] + "…"
        return reason if reason.endswith((".", "?")) else reason + "."


def shared_pace(service: Hashable, per_minute: float | None, **options: int) -> Pace:
    """Sources that name the same service draw on one allowance."""
    return _paces.setdefault((service, per_minute), Pace(per_minute, **options))


def _run(search: Coroutine[Any, Any, Any]) -> Any:
    """Run on a thread of its own.

    The caller may be inside an event loop already, as in a notebook. And closing a loop waits for a name
    lookup that hangs, long after the search has given up on it.
    """
    outcome: Future[Any] = Future()

    async def report() -> None:
        try:
            outcome.set_result(await search)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=asyncio.run, args=(report(),), daemon=True).start()
    return outcome.result()

"""Web search through the Brave Search API.

[sources.web]
type = "brave"
key_env = "BRAVE_API_KEY"
parameters = { country = "PL", search_lang = "pl" }
"""

from typing import ClassVar

from pydantic import Field

from carrotpy.documents import Document
from carrotpy.errors import SourceError
from carrotpy.fields.paths import text_at
from carrotpy.files.markup import plain_text
from carrotpy.sources.http import Reply, Session
from carrotpy.sources.remote import Address, Page, RemoteSource, Variable

PAGE_SIZE = 20
PAGES = 10


class Brave(RemoteSource):
    max_results: ClassVar[int] = PAGES * PAGE_SIZE

    url: Address = "https://api.search.brave.com/res/v1/web/search"
    key_env: Variable = "BRAVE_API_KEY"
    requests_per_minute: float | None = Field(default=2_400, gt=0)

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        if number >= PAGES:
            return Page()
        request = {"q": query, "count": min(count, PAGE_SIZE), "offset": number, "result_filter": "web,query"}
        headers = {"X-Subscription-Token": self.secret(self.key_env), "Accept": "application/json"}
        reply = await http.get(self.url, params=request | self.parameters, headers=headers)
        body = reply.json()
        if body["type"] == "ErrorResponse":
            raise SourceError(self.complaint(reply))
        documents = [
            Document(plain_text(text_at(hit, "title")), plain_text(text_at(hit, "description")), hit["url"])
            for hit in (body.get("web") or {}).get("results", [])
        ]
        return Page(documents, more=bool(body.get("query", {}).get("more_results_available")))

    def complaint(self, reply: Reply) -> str:
        error = reply.json()["error"]
        return f"{error['code']}: {error['detail']}"

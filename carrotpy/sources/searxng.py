"""Web search through a SearXNG instance that has `json` among its `search.formats`.

[sources.web]
type = "searxng"
url = "http://127.0.0.1:8888"
parameters = { language = "pl" }
"""

import re
from typing import ClassVar

from carrotpy.documents import Document
from carrotpy.errors import SourceError
from carrotpy.fields.paths import text_at
from carrotpy.sources.http import Reply, Session
from carrotpy.sources.remote import Page, RemoteSource

# At the start of a word these choose an engine, a language, a timeout or another site altogether.
COMMAND = re.compile(r"(?<!\S)[!:<?]+")


class SearXNG(RemoteSource):
    max_results: ClassVar[int] = 500

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        words = COMMAND.sub("", query).strip()
        if not words:
            return Page()
        request = self.parameters | {"q": words, "pageno": number + 1, "format": "json"}
        reply = await http.post(f"{self.url.removesuffix('/search')}/search", data=request)
        body = reply.json()
        if "error" in body:
            raise SourceError(self.complaint(reply))
        documents = [
            Document(text_at(hit, "title"), text_at(hit, "content"), text_at(hit, "url"))
            for hit in body["results"]
        ]
        problems = [
            f"{engine} did not answer ({why})" for engine, why in body.get("unresponsive_engines", [])
        ]
        return Page(documents, more=bool(documents), problems=problems)

    def complaint(self, reply: Reply) -> str:
        if reply.status == 403:
            return "add json to search.formats in SearXNG's settings"
        if reply.status in (302, 429):
            return "switch SearXNG's limiter off, or put this address on its pass list"
        return super().complaint(reply)

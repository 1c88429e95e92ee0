"""Web search through a SearXNG instance that has `json` among its `search.formats`.

[sources.web]
type = "searxng"
url = "http://127.0.0.1:8888"
parameters = { language = "pl" }
"""

import re
from typing import ClassVar

from carrotpy.documents import Document
from carrotpy.errors import SourceError, translatable
from carrotpy.fields.paths import as_text, text_at
from carrotpy.sources.http import Reply, Session
from carrotpy.sources.remote import MALFORMED, Page, RemoteSource

# At the start of a word these choose an engine, a language, a timeout or another site altogether.
COMMAND = re.compile(r"(?<!\S)[!:<?]+")


class SearXNG(RemoteSource):
    max_results: ClassVar[int] = 500

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        words = COMMAND.sub("", query).strip()
        if not words:
            return Page()
        request = self.parameters | {"q": words, "pageno": number + 1, "format": "json"}
        reply = await http.post(f"{self._root}/search", data=request)
        body = reply.json()
        if "error" in body:
            raise SourceError(self.complaint(reply))
        documents = [
            Document(text_at(hit, "title"), text_at(hit, "content"), text_at(hit, "url"))
            for hit in body["results"]
        ]
        silent = dict(body.get("unresponsive_engines", []))
        problems = [translatable(f"{engine} did not answer ({why}).") for engine, why in silent.items()]
        in_doubt = number == 0 and bool(silent) and not documents
        return Page(documents, bool(documents), problems, in_doubt and await self._any_answered(http, silent))

    async def _any_answered(self, http: Session, silent: dict[str, str]) -> bool:
        """A reply names only the engines that failed, so the rest are looked up in the instance's list."""
        try:
            engines = (await http.get(f"{self._root}/config")).json()["engines"]
        except (SourceError, *MALFORMED):  # a proxy hides the list
            # Some engine is usually suspended; any other failure may be that of them all.
            return all(why.lower().startswith("suspended") for why in silent.values())
        categories = self._listed("categories") or {"general"}
        usual = {each["name"] for each in engines if each["enabled"] and categories & set(each["categories"])}
        return bool((self._listed("engines") or usual) - silent.keys())

    @property
    def _root(self) -> str:
        return self.url.removesuffix("/search")

    def _listed(self, parameter: str) -> set[str]:
        names = re.split("[,\n]", as_text(self.parameters.get(parameter)))
        return {name.strip() for name in names} - {""}

    def complaint(self, reply: Reply) -> str:
        if reply.status == 403:
            return translatable("add json to search.formats in SearXNG's settings")
        if reply.status in (302, 429):
            return translatable("switch SearXNG's limiter off, or put this address on its pass list")
        return super().complaint(reply)

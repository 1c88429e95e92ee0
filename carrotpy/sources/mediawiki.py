"""Wikipedia, or any other MediaWiki.

[sources.wiki]
type = "mediawiki"
url = "https://wiki.example.org/w/api.php"
"""

import re
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from carrotpy.documents import Document
from carrotpy.errors import SourceError, translatable
from carrotpy.fields.paths import as_text
from carrotpy.files.markup import lines_of, plain_text
from carrotpy.sources.http import Pace, Reply, Session
from carrotpy.sources.remote import Page, RemoteSource, shared_pace

WIKIMEDIA = re.compile(
    r"(^|\.)(wik(ipedia|imedia|tionary|i(books|data|news|quote|source|versity|voyage)))\.org$"
)
CONTACT = re.compile(r"\S+@\S+\.\w+|https?://\S+\.\w+")
SNIPPET_CHARACTERS = 300
# Exclusion, wildcards, fuzzy words, keywords and namespaces. They cannot be escaped, and are not indexed.
SYNTAX = re.compile(r"(?<![^\s(])[-!]+|[*~?:\\]|&&|\|\|")
OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
# A link's target and brackets, a template, and bold type.
WIKITEXT = re.compile(r"\[\[[^\[\]|]*\||\[\[|\]\]|\{\{[^{}]*\}\}|'{3,}")
ITALICS = re.compile(r"(?<!\w)''([^']+)''")
# Warnings from these modules mean that results or their text are missing. The rest are about parameters.
SEARCH_MODULES = ("search", "query", "result")


class MediaWiki(RemoteSource):
    extracts: bool = False
    """Each article's opening, not the text around the match. It takes a request for 20 results, not 500."""

    @property
    def _is_wikimedia(self) -> bool:
        return bool(WIKIMEDIA.search(urlsplit(self.url).hostname or ""))

    def pace(self) -> Pace:
        if not self._is_wikimedia:
            return super().pace()
        # All of Wikimedia allows 200 requests a minute to an operator who can be reached, and else 10.
        per_minute, burst = (190, 10) if CONTACT.search(self.config.contact) else (7, 3)
        return shared_pace("Wikimedia", self.requests_per_minute or per_minute, burst=burst, at_once=3)

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        words = OPERATOR.sub(lambda operator: operator[0].lower(), " ".join(SYNTAX.sub(" ", query).split()))
        if not words:
            return Page()
        size = min(count, 20 if self.extracts else 500)
        search = {"search": words, "what": "text", "limit": size, "offset": number * size, "prop": "snippet"}
        request: dict[str, Any] = {
            "action": "query",
            "meta": "siteinfo",
            "siprop": "general" if self._is_wikimedia else "general|extensions",
            "format": "json",
            "formatversion": 2,
        }
        if self.extracts:
            request |= {"generator": "search", "prop": "extracts", "exintro": 1, "explaintext": 1}
            request |= {"exchars": 500, "exlimit": "max"}
        else:
            request |= {"list": "search", "cirrusFragmentSize": SNIPPET_CHARACTERS}
        prefix = "gsr" if self.extracts else "sr"
        request |= {prefix + name: value for name, value in search.items()}

        reply = await http.get(self.url, params=request | self.parameters)
        body = reply.json()
        if "error" in body:
            raise SourceError(self.complaint(reply))
        found = body["query"]
        hits = (
            sorted(found.get("pages", []), key=lambda hit: hit["index"]) if self.extracts else found["search"]
        )
        articles = urljoin(self.url, found["general"]["server"] + found["general"]["articlepath"])
        # Without CirrusSearch, which all of Wikimedia has, snippets are cut from wikitext.
        extensions = [extension.get("name") for extension in found.get("extensions", [])]
        is_wikitext = "extensions" in found and "CirrusSearch" not in extensions
        warnings = body.get("warnings", {})
        return Page(
            [_document(hit, articles, is_wikitext) for hit in hits],
            more=f"{prefix}offset" in body.get("continue", {}),
            problems=[as_text(warnings[module]) for module in SEARCH_MODULES if module in warnings],
        )

    def complaint(self, reply: Reply) -> str:
        if reply.body.lstrip().startswith(b"{"):
            return reply.json()["error"]["info"]
        if self._is_wikimedia and reply.status == 429 and not CONTACT.search(self.config.contact):
            return translatable("Wikimedia allows more when `contact` is an e-mail or web address")
        return " ".join(lines_of(LexborHTMLParser(reply.body))) if reply.status in (403, 429) else ""


def _document(hit: dict[str, Any], articles: str, is_wikitext: bool) -> Document:
    lines = map(plain_text, hit.get("snippet", "").splitlines())
    snippet = hit.get("extract") or " ".join(filter(None, map(_unmarked, lines) if is_wikitext else lines))
    name = quote(hit["title"].replace(" ", "_"), safe="/:(),")
    return Document(hit["title"], snippet.strip(), articles.replace("$1", name))


def _unmarked(line: str) -> str:
    if line.startswith("=") and line.endswith("="):  # a heading
        line = line.strip("= ")
    return ITALICS.sub(r"\1", WIKITEXT.sub("", line))

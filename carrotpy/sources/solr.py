"""A core or collection in Solr.

[sources.articles]
type = "solr"
url = "http://127.0.0.1:8983/solr/articles"
parameters = { fq = "year:[2020 TO *]" }
"""

import re
from typing import Any

from carrotpy.errors import SourceError, translatable
from carrotpy.sources.engine import SNIPPET_CHARACTERS, Engine
from carrotpy.sources.http import Reply, Session
from carrotpy.sources.remote import Page

PHRASE_OR_WORD = re.compile(r'"([^"]*)"|(\S+)')
SPECIAL = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')
OPERATORS = ("AND", "OR", "NOT", "TO")


class Solr(Engine):
    id_field: str = "id"

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        request: dict[str, Any] = {
            "q": _as_text(query),
            "defType": "edismax",
            "qf": " ".join(self.searched),
            "q.op": "AND",
            "uf": "-*",  # users name no fields of their own, which might be private
            "expandMacros": False,  # ${...} in a query is text
            "rows": count,
            "fl": ",".join([self.id_field, *self.fetched]),
            "sort": f"score desc,{self.id_field} asc",
            "timeAllowed": http.server_milliseconds,
            "omitHeader": False,
            "wt": "json",
        }
        if self.highlight:
            request |= {
                "hl": True,
                "hl.method": "unified",
                "hl.fl": self.snippet_field,
                "hl.fragsize": SNIPPET_CHARACTERS,
                "hl.fragAlignRatio": 0.5,  # so that a match at the very end has text enough before it
                "hl.defaultSummary": True,
                "hl.tag.pre": "",
                "hl.tag.post": "",
            }
        address = f"{self.url.removesuffix('/select')}/select"
        reply = await http.post(address, data=request | self.parameters, auth=self.login())

        body = reply.json()
        if "error" in body:
            raise SourceError(self.complaint(reply))
        partial = body["responseHeader"].get("partialResults")
        records = [] if partial == "omitted" else body["response"]["docs"]
        fragments = body.get("highlighting", {})
        hits = [(record, fragments.get(str(record.get(self.id_field)), {})) for record in records]
        return Page(self.documents(hits), problems=[translatable("it ran out of time.")] if partial else [])

    def complaint(self, reply: Reply) -> str:
        if reply.status in (404, 405):  # a page in HTML
            return translatable("check that url ends with the name of a core or collection")
        return reply.json()["error"]["msg"]


def _as_text(query: str) -> str:
    """Leave no syntax but the quotes around a phrase. In quotes, an operator is a word too."""
    parts = []
    for phrase, word in PHRASE_OR_WORD.findall(query):
        escaped = SPECIAL.sub(r"\\\g<0>", word or phrase)
        parts.append(escaped if word and word not in OPERATORS else f'"{escaped}"')
    return " ".join(parts)

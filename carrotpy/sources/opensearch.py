"""An index in OpenSearch or Elasticsearch.

[sources.articles]
type = "opensearch"  # or "elasticsearch"
url = "http://127.0.0.1:9200/articles"
snippet_field = "body.text"
"""

from typing import Any, ClassVar

from carrotpy.errors import SourceError, translatable
from carrotpy.sources.engine import SNIPPET_CHARACTERS, Engine
from carrotpy.sources.http import Reply, Session
from carrotpy.sources.remote import Page, Variable


class OpenSearch(Engine):
    # Without this option, one very long document fails the whole search. Each product refuses the other's.
    analysis_limit: ClassVar[str] = "max_analyzer_offset"

    key_env: Variable | None = None
    filter: dict[str, Any] | None = None

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        words = {"query": query, "fields": self.searched, "default_operator": "and", "lenient": True}
        words["flags"] = "PHRASE|WHITESPACE"  # all other punctuation is text
        request: dict[str, Any] = {
            "query": {"bool": {"must": {"simple_query_string": words}, "filter": self.filter or []}},
            "size": count,
            "_source": self.fetched,
            "track_total_hits": False,
            "timeout": f"{http.server_milliseconds}ms",
        }
        if self.highlight:
            request["highlight"] = self._highlighting()
        body = await self._ask(http, request)
        problems = [translatable("it ran out of time.")] if body.get("timed_out") else []
        shards = body["_shards"]
        if shards["failed"]:
            problems.append(translatable(f"{shards['failed']} of its {shards['total']} shards failed."))
        if not shards["total"]:
            problems.append(translatable("no index has that name."))
        hits = [(hit.get("_source", {}), hit.get("highlight", {})) for hit in body["hits"]["hits"]]
        if not (hits or problems or await self._has_fields(http)):
            fields = ", ".join(self.searched)
            problems.append(translatable(f"no record has any of the fields {fields}; check the settings."))
        return Page(self.documents(hits), problems=problems)

    async def _has_fields(self, http: Session) -> bool:
        """Searching fields that do not exist is no error, and looks just like finding nothing."""
        fields = [{"exists": {"field": field.partition("^")[0]}} for field in self.searched]
        request = {"query": {"bool": {"should": fields}}, "size": 1, "terminate_after": 1, "_source": False}
        return bool((await self._ask(http, request))["hits"]["hits"])

    async def _ask(self, http: Session, request: dict[str, Any]) -> dict[str, Any]:
        reply = await http.post(
            f"{self.url.removesuffix('/_search')}/_search",
            json=request,
            params=self.parameters,
            headers={"Authorization": f"ApiKey {self.secret(self.key_env)}"} if self.key_env else {},
            auth=self.login(),
        )
        body = reply.json()
        if "error" in body:
            raise SourceError(self.complaint(reply))
        return body

    def _highlighting(self) -> dict[str, Any]:
        return {
            "fields": {self.snippet_field: {}},
            "type": "plain",  # the default gives only the sentence with the match, however short
            "fragmenter": "span",  # the simple one leaves a stub at the end of a text
            "pre_tags": [""],
            "post_tags": [""],
            "number_of_fragments": 1,
            "fragment_size": SNIPPET_CHARACTERS,
            "no_match_size": SNIPPET_CHARACTERS,
            "require_field_match": False,
            self.analysis_limit: 100_000,
        }

    def complaint(self, reply: Reply) -> str:
        error = reply.json()["error"]
        if isinstance(error, str):
            return error
        return (error.get("root_cause") or [error])[0]["reason"]  # the outer one says "all shards failed"


class Elasticsearch(OpenSearch):
    analysis_limit: ClassVar[str] = "max_analyzed_offset"

"""PubMed, through NCBI's E-utilities: one request finds the records and a second fetches them.

[sources.pubmed]
key_env = "NCBI_API_KEY"  # optional
"""

import re
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from carrotpy.documents import Document
from carrotpy.errors import SourceError, translatable
from carrotpy.sources.http import Pace, Reply, Session
from carrotpy.sources.remote import Address, Page, RemoteSource, Variable, shared_pace

PAGE_SIZE = 200


class PubMed(RemoteSource):
    max_results: ClassVar[int] = 9_800  # the last whole page within the first 9,999 records
    busy_statuses: ClassVar[frozenset[int]] = RemoteSource.busy_statuses | {500}  # its usual outage

    url: Address = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    key_env: Variable | None = None

    def pace(self) -> Pace:
        # A little under NCBI's 3 requests a second, or 10 with a key.
        return shared_pace(self.url, self.requests_per_minute or (540 if self.key_env else 160))

    async def page(self, http: Session, query: str, number: int, count: int) -> Page:
        size = min(count, PAGE_SIZE)
        request = {"term": query, "retstart": number * size, "retmax": size, "sort": "relevance"}
        reply = await self._call(http, "esearch", request | self.parameters | {"retmode": "json"})
        found = reply.json()["esearchresult"]
        if "ERROR" in found:
            raise SourceError(str(found["ERROR"]))
        ids = found["idlist"][:size]
        if not ids:
            return Page()

        reply = await self._call(http, "efetch", {"id": ",".join(ids), "retmode": "xml"})
        root = fromstring(reply.body)
        if error := root.findtext("ERROR"):
            raise SourceError(error)
        records = {record.findtext("*/PMID"): record for record in root}
        documents = [_document(pmid, records[pmid]) for pmid in ids if pmid in records]
        missing = len(ids) - len(documents)
        problems = (
            [translatable(f"it did not send {missing} of the records that it found.")] if missing else []
        )
        return Page(documents, (number + 1) * size < int(found["count"]), problems)

    async def _call(self, http: Session, utility: str, request: dict[str, Any]) -> Reply:
        caller = {"db": "pubmed", "tool": "carrotpy"}
        if "@" in self.config.contact:
            caller["email"] = self.config.contact
        if self.key_env:
            caller["api_key"] = self.secret(self.key_env)
        # POST keeps the key out of the address, which clients and proxies log.
        reply = await http.post(f"{self.url}/{utility}.fcgi", data=request | caller)
        if reply.body.lstrip().startswith(b"{") and "error" in reply.json():
            raise SourceError(self.complaint(reply))
        return reply


def _document(pmid: str, record: Element) -> Document:
    """A record is an article or a book; the paths are exact because other elements hold abstracts too."""
    work = record.find("MedlineCitation/Article" if record.tag == "PubmedArticle" else "BookDocument")
    if work is None:
        raise ValueError(f"record {pmid} is neither an article nor a book")
    title = _text(work, "ArticleTitle") or _text(work, "VernacularTitle") or _text(work, "Book/BookTitle")
    # Some dates are free text, such as "1998 Dec-1999 Jan".
    year = re.search(r"\d{4}", _text(work, "Journal/JournalIssue/PubDate/*") or _text(work, "Book/PubDate/*"))
    authors = work.findall("AuthorList/Author") or work.findall("Book/AuthorList/Author")
    fields = {
        "year": int(year[0]) if year else None,
        "journal": _text(work, "Journal/Title") or _text(work, "Book/BookTitle"),
        "authors": list(map(_author, authors)),
    }
    address = f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"
    return Document(title, _text(work, "Abstract/AbstractText"), address, fields)


def _author(author: Element) -> str:
    """As PubMed cites one: "Nowak AB", or a group's name."""
    return (
        _text(author, "CollectiveName") or f"{_text(author, 'LastName')} {_text(author, 'Initials')}".strip()
    )


def _text(work: Element, path: str) -> str:
    """One line an element. Inline tags add no spaces: CO<sub>2</sub> is CO2."""
    return "\n".join(" ".join("".join(part.itertext()).split()) for part in work.iterfind(path)).strip()

"""Results by the site that they come from."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

from carrotpy.clusters import Cluster
from carrotpy.documents import Document

MOST_SITES = 300


def by_site(documents: Sequence[Document]) -> list[Cluster]:
    """The sites with several results, largest first."""
    sites = defaultdict(list)
    for position, document in enumerate(documents):
        sites[site_of(document.url)].append(position)
    ranked = sorted(sites.items(), key=lambda item: -len(item[1]))
    return [Cluster([site], own, float(len(own))) for site, own in ranked if site and len(own) > 1][
        :MOST_SITES
    ]


def site_of(url: str) -> str:
    """The host of a web address. Anything else, `javascript:` included, has none and is never a link."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return (parts.hostname or "").removeprefix("www.") if parts.scheme in ("http", "https") else ""

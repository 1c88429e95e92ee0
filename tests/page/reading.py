"""Reading the page's HTML without a browser, and the library's answer to compare it with."""

import html
import json
import re
from io import BytesIO
from pathlib import Path

import carrotpy
import carrotpy.sources

HTMX = {"HX-Request": "true"}


def sample(query):
    path = Path(carrotpy.sources.__path__[0], "samples", f"{query.replace(' ', '-')}.json")
    return json.loads(path.read_bytes())["results"]


def expected(query, **parameters):
    return carrotpy.cluster(sample(query), query, **parameters)


def joined_label(query):
    """One that joins phrases with a comma."""
    return next(group.label for group in expected(query).clusters if ", " in group.label)


def texts(pattern, reply):
    return [html.unescape(re.sub("<[^>]*>", "", found)) for found in re.findall(pattern, reply.text, re.S)]


def labels(reply):
    return texts(r'<span class="label">(.*?)</span>', reply)


def positions(reply):
    return [int(rank) - 1 for rank in texts(r'<li id="hit-[^>]* value="(\d+)">', reply)]


def link(reply, element_id):
    (href,) = texts(rf'id="{element_id}"[^>]*?href="([^"]*)"', reply)
    return href


def upload(client, data, name):
    """The address of an uploaded file's page."""
    return client.post("/upload", data={"file": (BytesIO(data), name)}).location


def tree(reply):
    """The key and size of each group on show."""
    found = re.findall(
        r'class="group"[^>]* data-group="([^"]*)".*?<span class="count">(.*?)</span>', reply.text, re.S
    )
    return {html.unescape(key): int(re.findall(r"\d+", count)[-1]) for key, count in found}


def address_of(reply):
    """That of the state on show."""
    return "/?" + texts('data-state="([^"]*)"', reply)[0]


def exported(client, address, suffix="json"):
    return client.get(address.replace("/?", f"/export/groups.{suffix}?"))


def all_positions(client, reply):
    found = positions(reply)
    for following in texts(r'rel="next" href="([^"]*)"', reply):
        found += all_positions(client, client.get(following))
    return found

"""The service against Carrot2's real classes, from the jar that `.ci/servers` installs."""

import json
import random
import subprocess
from itertools import product
from pathlib import Path

import pytest

from benchmarks import carrot2
from carrotpy.web.service.filters import Budget, Dictionary, Filter
from tests.server import servers
from tests.server.examples import DOCUMENTS, GROUPS, members
from tests.sources.servers import TOOLS, need

LABELS = [
    "Sports Cars",
    "Cars",
    "History of Jaguar Cars",
    "Top 10 Cars",
    "C++ Books",
    "NASA",
    "Łódź Fabryczna",
]
DICTIONARIES = [
    *({"exact": [label]} for label in ("Sports Cars", "Sports", "Łódź Fabryczna")),
    *(
        {"regexp": [pattern]}
        for pattern in (
            *("(?i)sports", "Cars$", "^Cars", r"\d+", "^[A-Z]+$", r"\QC++\E", "(?).+of.+", "s C", r"\bof\b"),
            *(
                r"\p{Lu}{2}",
                "(?iu)łódź",
                "Jaguar|NASA",
                r"^(\w+ ){2}\w+$",
                r"\p{Punct}",
                "(?<!Sports )Cars",
                "",
            ),
        )
    ),
    *(
        {"glob": [glob]}
        for glob in (
            *(
                "*? cars",
                "* cars",
                "+ cars",
                "+? cars",
                "? cars",
                "sports   CARS",
                "* of *",
                "top ? *",
                "c++ *",
            ),
            *('"Sports" *', '"sports" *', "* 'Cars'", r"c\+\+ books", "łódź +", "car*", "'Sports Cars'", ""),
        )
    ),
]


@pytest.fixture(scope="module")
def java():
    need(TOOLS / "solr/bin/solr")
    with carrot2.compiled(Path(__file__).with_name("StrictClient.java")) as command:

        def run(given, *arguments):
            done = subprocess.run(
                [*command, *arguments], input=json.dumps(given).encode(), capture_output=True
            )
            assert done.returncode == 0, done.stderr.decode()
            return json.loads(done.stdout)

        yield run


def test_a_strict_client_that_sends_every_attribute_reads_our_replies(java, tmp_path):
    with servers.carrotpy(tmp_path) as server:
        replies = java(DOCUMENTS, "call", server.url)
    assert "English" in replies["list"]["algorithms"]["Lingo"]
    assert members(replies["STC"]) == members(replies["Lingo"]) == GROUPS
    assert members(replies["filtered"]) == GROUPS[1:]
    assert replies["k-means"]["clusters"]
    assert replies["STC"]["serviceInfo"]
    assert replies["error"]["type"] == "BAD_REQUEST"


def assert_same_rejections(java, dictionaries, labels):
    theirs = java({"dictionaries": dictionaries, "labels": labels}, "filter")
    for entries, expected in zip(dictionaries, theirs, strict=True):
        ours = Filter([Dictionary(**entries)], Budget())
        assert list(filter(ours.matches_label, labels)) == expected, entries
    assert any(theirs)


def test_the_same_filters_reject_the_same_labels(java):
    assert_same_rejections(java, DICTIONARIES, LABELS)


def test_random_globs_reject_the_same_labels(java):
    draw = random.Random(0)

    def glob():
        """Carrot2 needs a word, and no two wildcards side by side."""
        words = draw.choices(["x", "Y", "'X'", '"x"', "?"], k=draw.randint(0, 2))
        words.insert(draw.randint(0, len(words)), "x")
        gaps = draw.choices(["", "", "*", "*?", "+", "+?"], k=len(words) + 1)
        return " ".join(f"{gap} {word}" for gap, word in zip(gaps, [*words, ""], strict=True))

    labels = [" ".join(words) for length in range(1, 6) for words in product("XY", repeat=length)]
    assert_same_rejections(java, [{"glob": [glob()]} for _ in range(300)], labels)

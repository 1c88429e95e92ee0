"""Damaged files give an InputError, or searches that can be saved and opened again. Nothing else.

Set CARROTPY_FUZZ_ROUNDS for a longer run.
"""

import gzip
import io
import os
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.errors import InputError
from carrotpy.files.reading import ReadOptions, read
from carrotpy.files.writers import fixture
from tests.files.builders import zipped
from tests.files.samples import FILES, as_json
from tests.files.test_articles import ARTICLES
from tests.files.test_papers import PAPERS

ROUNDS = int(os.environ.get("CARROTPY_FUZZ_ROUNDS", "100"))
SEEDS = {
    **FILES,
    **PAPERS,
    **ARTICLES,
    "table.csv.gz": gzip.compress(FILES["table.csv"], mtime=0),
    "notes.txt": b"owls\nfoxes\n",
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r\x1f \"',;.:<>&[]{}\\-019\xff"),
    *(b"null", b"[]", b"{}", b"\\ud800", b"\xef\xbb\xbf", b"\xff\xfe", b"99999999999", b"1e999", b"```"),
    *(b"\nER  - \n", b"\nUK  - a\n", b"\nZZ  - a\n", b"sep=;\n", b"<![CDATA[", b"&#0;", b' t="d"', b' s="9"'),
]
OPTIONS = [{}] * 6 + [{"header": True}, {"encoding": "utf-8"}, {"html": True}, {"query_field": "url"}]


def mutated(data, rng):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        piece = rng.choice(
            [b"", rng.choice(PIECES), rng.randbytes(1), data[other : other + rng.randint(1, 60)]]
        )
        data = data[:start] + piece + data[start + rng.choice([0, 0, 1, 1, 2, 8, 40, 4000]) :]
    return data


def damaged(data, rng):
    """A workbook's checksums would catch almost any change, so it is mostly made inside a part."""
    if not data.startswith(b"PK") or rng.random() < 0.3:
        return mutated(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(list(parts))
    return zipped({**parts, name: mutated(parts[name], rng)})


def check(data, name, **options):
    try:
        searches = read(data, name, ReadOptions(**options)).searches
    except InputError as error:
        assert str(error).startswith(name)
        assert str(error).isprintable()
    else:
        assert searches
        for search in searches:
            assert fixture(read(fixture(search), "saved.json").search()) == fixture(search)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        check(damaged(SEEDS[name], rng), rng.choice([name, name, "nameless"]), **rng.choice(OPTIONS))


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"TY  - JOUR\nTI  - Owls\nUK  - a\nZZ  - b\nER  - \n", "a.ris"),
        (b'{"query": "a", "version": "2.1", "results": ["Owls"]}', "a.json"),
    ],
)
def test_what_longer_runs_found(data, name):
    assert len(read(data, name).searches[0].documents) == 1
    check(data, name)


KEYS = [
    *(
        "title",
        "text",
        "url",
        "query",
        "results",
        "topics",
        "subtopics",
        "problems",
        "model_written",
        "0",
        "",
    ),
    *("format", "version", "organic", "organic_results", "search_parameters", "error", "q", "a.b", "."),
    *("tasks", "result", "items", "keyword", "status_code", "type", "columns", "data", "search.q"),
]
json_values = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "", "two words", "organic", "carrotpy-search"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@given(json_values)
def test_valid_json_of_any_shape(value):
    check(as_json(value), "a.json")

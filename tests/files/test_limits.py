"""Small files that ask for a great deal, read in a process with a cap on memory and processor time."""

import gzip
import json
import struct
import subprocess
import sys

import pytest

from carrotpy.errors import LimitError
from carrotpy.files.reading import read, read_path
from carrotpy.limits import MB, Limits
from tests.files.builders import ods_cell, ods_members, ods_row, xlsx_cell, xlsx_members, zipped
from tests.files.samples import FILES, as_json

CAPPED_READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from carrotpy.errors import InputError
from carrotpy.files.reading import read_path
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        outcome = f"read {len(read_path(path).searches[0].documents)}"
    except InputError as error:
        outcome = str(error)
    print(json.dumps([path.name, outcome]), flush=True)
"""
BYTES, VALUES, DOCUMENTS, DEPTH = (
    "(limits.unpacked_bytes)",
    "cells or values",
    "(limits.documents)",
    "64 levels",
)
ENTITIES = '<!DOCTYPE a [<!ENTITY e0 "ha">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)
) + "]>"  # fmt: skip
LAUGHS = "|a9|\n\n.. |a0| replace:: ha\n" + "".join(
    f".. |a{n + 1}| replace:: {f'|a{n}| ' * 9}\n" for n in range(9)
)


def repeated(start, piece, megabytes):
    """A gzip file may be many members in a row, so one member is packed and copied."""
    return gzip.compress(start) + gzip.compress(piece * (MB // len(piece))) * megabytes


def xlsx(*parts):
    return zipped(xlsx_members(*parts))


def ods(rows):
    return zipped(ods_members(rows))


def declaring(size):
    """A workbook whose directory says that its last part has this size."""
    data = bytearray(xlsx("", " " * MB))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


def hostile_files():
    corners = f'<row>{xlsx_cell("text", "A1")}</row><row r="1048576">{xlsx_cell("text", "BZ1048576")}</row>'
    shared = '<row><c t="s"><v>{}</v></c></row>' * 5000
    long_text = f"<si><t>{'a' * MB}</t></si>"
    wide = {f"k{n}": "some words" for n in range(50_000)}
    return {
        "bomb.txt.gz": (repeated(b"", b"a", 4000), BYTES),
        "lines.txt.gz": (repeated(b"", b"a\n", 20), VALUES),
        "lines.jsonl.gz": (repeated(b"", b"1\n", 20), DOCUMENTS),
        "objects.json.gz": (repeated(b"[", b"{},", 50), VALUES),
        "strings.json": (as_json(["ab"] * 3_000_000), DOCUMENTS),
        "commas.csv.gz": (repeated(b"title,text\n", b",", 20), VALUES),
        "wide.csv": (b"title,text" + b",x" * 100_000 + b"\n" + b"a,b\n" * 100_000, VALUES),
        "elements.xml.gz": (repeated(b"<searchresult>", b"<document/>", 60), VALUES),
        "wrapped.ris": (b"TY  - JOUR\nAB  - a\n" + b"word\n" * 400_000 + b"ER  - \n", "document_characters"),
        "deep.json": (b"[" * 100_000 + b"]" * 100_000, DEPTH),
        "deepish.json": (b'{"a":' * 500 + b"1" + b"}" * 500, DEPTH),
        "deep.xml": (b"<a>" * 100_000 + b"</a>" * 100_000, "where Carrot2"),
        "entities.xml": (f"{ENTITIES}<searchresult>&e9;</searchresult>".encode(), "declares entities"),
        "external.xml": (b'<!DOCTYPE a [<!ENTITY e SYSTEM "deep.xml">]><a>&e;</a>', "declares entities"),
        "long keys.json": (as_json([{"title": "words", "k" * MB: wide}]), "read 1"),
        "many keys.json": (as_json([{"list": [{key: text} for key, text in wide.items()]}]), "read 1"),
        "tags.json": (
            as_json(["<b>a</b>" + tag * 100_000 for tag in ("<a ", "<!--", "<script>", "&a")]),
            "read 4",
        ),
        "nested.json": (as_json(["<b>a</b>" + "<li><ul>" * 100_000] * 2), "read 2"),
        "braces.bib": (b"@book{a,title={b}}\n@book{c,title=" + b"{" * 500_000, "read 1"),
        "tags.nbib": (b"PMID- 1\n" + b"AU  - a\n" * 300_000 + b"      a\n" * 300_000, "read 1"),
        "laughs.rst": (LAUGHS.encode(), "read 1"),
        "nested.zip": (zipped({f"{n}.txt.gz": repeated(b"", b"a", 100) for n in range(9)}), BYTES),
        "bomb.xlsx": (declaring(2**31), BYTES),
        "lying.xlsx": (declaring(100), "damaged"),
        "entities.xlsx": (xlsx("&e9;", "", ENTITIES), "read 0"),
        "sparse.xlsx": (xlsx(corners), BYTES),
        "shared.xlsx": (xlsx(shared.replace("{}", "1"), f"<si/>{long_text}"), BYTES),
        "bad index.xlsx": (xlsx(shared.replace("{}", "x"), long_text), BYTES),
        "repeated.ods": (ods(ods_row(ods_cell("a", 16_384), 1_048_576)), "damaged"),
        "repeated text.ods": (ods(ods_row(ods_cell("a" * 30_000, 10), 100_000)), BYTES),
        "sparse.ods": (ods(ods_row(ods_cell(""), 10**6) + ods_row(ods_cell("", 90) + ods_cell("a"))), BYTES),
        "spaces.ods": (ods(ods_row(ods_cell('owl<text:s text:c="2000000000"/>'))), "read 1"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_hostile_files_are_refused_or_read_within_a_gigabyte(tmp_path):
    files = hostile_files()
    for name, (data, _) in files.items():
        (tmp_path / name).write_bytes(data)
    run = subprocess.run([sys.executable, "-c", CAPPED_READER, tmp_path], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    outcomes = dict(map(json.loads, run.stdout.splitlines()))
    assert {name: outcomes[name] for name, (_, words) in files.items() if words not in outcomes[name]} == {}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("limit", "enough"), [("documents", 5), ("document_characters", 72)])
def test_limits_hold_in_every_format(name, limit, enough):
    assert len(read(FILES[name], name, limits=Limits(**{limit: enough})).searches[0].documents) == 5
    with pytest.raises(LimitError, match=rf"limits\.{limit}"):
        read(FILES[name], name, limits=Limits(**{limit: enough - 1}))


def test_a_file_is_not_read_past_the_limit(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a" * 101)
    with pytest.raises(LimitError, match="the limit is 100"):
        read_path(tmp_path / "a.txt", limits=Limits(unpacked_bytes=100))

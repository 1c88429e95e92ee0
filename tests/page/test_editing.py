"""Correcting, keeping and sharing groups, through HTTP. The library's own edits are the oracle."""

import csv
import random
import time
from io import BytesIO, StringIO

import pytest

import carrotpy
from carrotpy.clusters import paths
from carrotpy.files.reading import read
from carrotpy.web.pages.edits import Fingerprints
from tests.page.reading import (
    address_of,
    all_positions,
    expected,
    exported,
    labels,
    link,
    texts,
    tree,
    upload,
)
from tests.page.tickets import as_csv, tickets

JAGUAR = "/?q=jaguar&source=samples"


def edit(client, address, kind, *targets, **form):
    """The address after an edit."""
    reply = client.post("/edit", data={"state": address[2:], "kind": kind, "target": [*targets], **form})
    assert reply.status_code == 303, reply.text
    return reply.location


def ticked(result, positions):
    fingerprints = Fingerprints(result.documents).of_position
    return [fingerprints[position] for position in positions]


def top(result):
    return {group.label: group.documents for group in result.clusters}


def top_exported(client, address):
    return {group["labels"][0]: group["documents"] for group in exported(client, address).json["clusters"]}


@pytest.mark.parametrize("algorithm", ["context", "stc"])
def test_random_edits_give_the_librarys_groups_and_are_undone_one_by_one(client, algorithm):
    chance, address = random.Random(3), f"{JAGUAR}&algorithm={algorithm}"
    results = [expected("jaguar", algorithm=algorithm)]
    for step in range(14):
        result = results[-1]
        keys = {path[-1].id: " > ".join(group.label for group in path) for path in paths(result.clusters)}
        any_id, positions = chance.choice(list(keys)), chance.sample(range(len(result.documents)), 2)
        kind = chance.choice(["rename", "move", "new", "out", *["merge"] * (len(result.clusters) > 3)])
        if kind == "rename":
            address = edit(client, address, "rename", keys[any_id], label=f"name {step}")
            results.append(result.rename(any_id, f"name {step}"))
        elif kind == "merge":
            ids = [group.id for group in chance.sample(result.clusters, 2)]
            address = edit(client, address, "merge", *map(keys.get, ids))
            results.append(result.merge(ids))
        elif kind == "new":
            address = edit(
                client, address, "move", "(new)", result=ticked(result, positions), label=f"new {step}"
            )
            results.append(result.new_group(positions, f"new {step}"))
        else:
            id = any_id if kind == "move" else -1
            address = edit(client, address, "move", keys.get(id, "(other)"), result=ticked(result, positions))
            results.append(result.move(positions, id))
        assert exported(client, address).json["clusters"] == results[-1].as_dict()["clusters"]
    for result in reversed(results[:-1]):
        address = client.get(link(client.get(address), "undo")).location
        assert top_exported(client, address) == top(result)
    address = client.get(link(client.get(address), "redo")).location
    assert top_exported(client, address) == top(results[1])


def test_an_edit_is_in_every_export_and_in_no_one_elses_page(client):
    first = expected("jaguar").clusters[0].label
    address = edit(client, f"{JAGUAR}&group={first}", "rename", first, label="My <b>name</b>")
    assert texts('id="results-title"[^>]*>(.*?)</h2>', client.get(address)) == ["My <b>name</b>"]
    assert "My <b>name</b>" in exported(client, address, "csv").text
    assert "My &lt;b&gt;name" in exported(client, address, "html").text
    assert carrotpy.load(exported(client, address, "carrot").data).clusters[0].label == "My <b>name</b>"
    (excel,) = read(exported(client, address, "xlsx").data, "groups.xlsx").searches
    assert any("My <b>name</b>" in document.as_dict().values() for document in excel.documents)
    assert labels(client.get(JAGUAR))[0] == first


def test_edits_follow_their_groups_to_other_settings_and_wait_where_there_are_none(client):
    result = expected("jaguar", merge_threshold=0.4)
    address = edit(client, f"{JAGUAR}&merge_threshold=0.4", "rename", result.clusters[1].label, label="Mine")
    own = set(result.clusters[1].documents)
    nearby = client.get(address.replace("=0.4", "=0.42") + "&group=Mine")
    assert 2 * len(own.intersection(all_positions(client, nearby))) > len(own)
    assert "waiting-edits" not in nearby.text

    barren = client.get(f"{address}&min_group_size=1000")
    assert "to “Mine”" in texts('id="waiting-edits">(.*?)</div>', barren)[0]
    assert "Mine" in labels(client.get(address_of(barren).replace("&min_group_size=1000", "")))


def test_a_moved_result_stays_moved_when_more_are_asked_for(client):
    result = expected("jaguar")
    address = edit(
        client, f"{JAGUAR}&results=40", "move", "(new)", result=ticked(result, [3, 7]), label="Two"
    )
    assert top_exported(client, address.replace("results=40", "results=70"))["Two"] == [3, 7]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"kind": "rename", "target": "no such group", "label": "x"}, "Choose the group again"),
        ({"kind": "rename", "target": "FIRST", "label": "  "}, "label"),
        ({"kind": "merge", "target": "FIRST"}, "Choose the groups"),
        ({"kind": "move", "target": "FIRST"}, "Tick the results"),
        ({"kind": "move", "target": "(new)", "result": "1"}, "name a new one"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused_in_words(client, form, said):
    form["target"] = form["target"].replace("FIRST", expected("jaguar").clusters[0].label)
    reply = client.post("/edit", data={"state": JAGUAR[2:], **form})
    assert (reply.status_code, said in reply.text) == (400, True)


def test_edits_that_have_expired_are_said_to_and_not_left_out_of_a_download(client, monkeypatch):
    address = edit(client, JAGUAR, "rename", expected("jaguar").clusters[0].label, label="Mine")
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "have expired" in client.get(address).text
    assert exported(client, address).status_code == 400


@pytest.mark.parametrize("view", ["by=site", "groups=2&regroup=on", "versus=algorithm%3Dstc"])
def test_a_download_has_the_groups_on_screen(client, view):
    reply = client.get(f"{JAGUAR}&{view}&panel=export")
    sizes = {}
    for prefix, href in zip(["", "(b) > "], texts(r'href="(/export/groups.json[^"]*)"', reply), strict=False):
        groups = client.get(href).json
        sizes |= {prefix + group["labels"][0]: len(group["documents"]) for group in groups["clusters"]}
        sizes |= {f"{prefix}(other)": len(groups["other"])} if groups["other"] else {}
    assert sizes == {
        key: size for key, size in tree(reply).items() if " > " not in key.removeprefix("(b) > ")
    }


def test_saved_groups_open_again_can_be_edited_and_sort_a_new_file(client):
    address = upload(client, as_csv(tickets()), "may.csv")
    address = edit(client, address, "rename", labels(client.get(address))[0], label="Mine")
    saved = exported(client, address, "carrot").data
    opened = upload(client, saved, "themes.carrot")
    assert tree(client.get(opened)) == tree(client.get(address))
    assert 'type="range"' not in client.get(opened).text
    opened = edit(client, opened, "rename", "Mine", label="Ours")

    june = tickets(seed=1, count=30)
    sent = {"state": opened[2:], "file": (BytesIO(as_csv(june)), "june.csv")}
    into = client.post("/upload", data=sent).location
    library = carrotpy.load(saved)
    names = {group.id: group.label.replace("Mine", "Ours") for group in library.clusters} | {-1: "Other"}
    wanted = [names[id] for id in library.assign([row["title"] for row in june])]
    assert tree(client.get(into))["Ours"] == wanted.count("Ours") > 0
    rows = csv.DictReader(StringIO(exported(client, into, "csv").data.decode("utf-8-sig")), delimiter=";")
    assert [row["group"] for row in rows] == wanted


def test_a_token_of_the_wrong_kind_is_refused_in_words(client):
    token = upload(client, b"owls", "x.txt").split("=")[1].split("&")[0]
    assert "no list of edits" in client.get(f"{JAGUAR}&edits={token}").text
    assert "not a saved carrotpy result" in client.get(f"/?saved={token}").text

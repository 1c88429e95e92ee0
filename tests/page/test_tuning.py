"""Sliders, the map, settings, comparisons and what is copied or exported, through HTTP."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from carrotpy.cli import main
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from tests.page.browsing import LABELS, settle
from tests.page.reading import HTMX, expected, joined_label, labels, link, sample, texts, upload
from tests.server.programs import require

JAGUAR = "/?q=jaguar&source=samples"
TUNED = {"merge_threshold": 0.55, "stop_words": False, "banned_labels": ["big cats", "it's $HOME"]}


def test_a_slider_neither_searches_nor_analyses_again(client, monkeypatch):
    client.get(JAGUAR + "&results=69")
    monkeypatch.setattr("carrotpy.collection.analyse", None)
    monkeypatch.setattr("carrotpy.sources.fixtures.Fixtures.find", None)
    reply = client.get(JAGUAR + "&results=69&merge_threshold=0.8", headers=HTMX)
    assert reply.status_code == 200
    assert "HX-Request" in reply.headers["Vary"]


def test_a_slider_shows_its_automatic_value_while_it_stands_elsewhere(client):
    automatic = expected("jaguar")
    reply = client.get(JAGUAR + "&merge_threshold=0.9&min_base_score=30")
    shown = texts('data-automatic="([^"]*)"', reply)
    assert float(shown[0]) == automatic.merge_threshold
    assert float(shown[1]) == pytest.approx(automatic.min_base_score, abs=0.1)


@pytest.mark.parametrize("algorithm", ["context", "stc", "lingo", "kmeans"])
@pytest.mark.parametrize("query", ["jaguar", "zamek", "data mining"])
def test_the_automatic_values_on_show_give_the_same_groups_by_hand(client, query, algorithm):
    address = f"/?q={query}&algorithm={algorithm}"
    automatic = client.get(address)
    threshold, score = texts('<span class="value"[^>]*>(.*?)<', automatic)
    by_hand = client.get(f"{address}&merge_threshold={threshold}&min_base_score={score}")
    assert labels(by_hand) == labels(automatic)


def test_the_score_slider_of_stc_spans_only_the_base_clusters_that_it_merges(client):
    reply = client.get(JAGUAR + "&algorithm=stc&max_base_clusters=10")
    tenth = Pipeline(sample("jaguar"), "jaguar").base_scores(Parameters(algorithm="stc"))[9]
    assert float(texts('data-low="([^"]*)"', reply)[1]) == pytest.approx(tenth, abs=0.1)
    assert "spans the best 10" in reply.text


def test_the_map_marks_the_sliders_true_place(client):
    reply = client.get(JAGUAR + "&panel=map&merge_threshold=0.33")
    cell, x = re.search(
        r'<td><a id="groups-\d-(\d)"[^<]*</a>\s*<svg[^<]*<circle cx="([\d.]+)', reply.text
    ).groups()
    assert (cell, float(x)) == ("3", 80)
    assert not re.search(r'class="shade-\d" aria-current', reply.text)


def test_a_form_leads_to_the_plain_address(client):
    form = {"state": "q=jaguar&view=treemap&stemmer=none", "stemmer": "dictionary", "min_base_score": "9"}
    reply = client.get("/", query_string=form | {"merge_threshold": "0.5", "automatic": "merge_threshold"})
    assert reply.location == JAGUAR + "&min_base_score=9&view=treemap"


def test_each_cell_of_the_map_has_the_number_of_groups_that_it_leads_to(client):
    reply = client.get(JAGUAR + "&panel=map")
    assert "model-labelled" in reply.text
    pipeline = Pipeline(sample("jaguar"), "jaguar")
    cells = texts(r'<a id="groups-[^>]*merge_threshold=([^"]*"[^>]*>\d+)</a>', reply)
    assert len(cells) == 63
    for cell in cells:
        threshold, least, count = re.findall(r"[\d.]+", cell)
        clustering = pipeline.cluster(Parameters(merge_threshold=threshold, min_base_score=least))
        assert len(clustering.clusters) == int(count)


def test_the_map_has_no_q2_without_labels(client):
    address = upload(client, "\n".join(result["snippet"] for result in sample("jaguar")).encode(), "x.txt")
    reply = client.get(address + "&panel=map")
    assert "Number of groups" in reply.text
    assert "Q2" not in reply.text


def test_every_parameter_has_a_control(client):
    names = texts(r'<(?:input|select|textarea)[^>]* name="(\w+)"', client.get(JAGUAR + "&panel=settings"))
    assert set(Parameters.model_fields) <= set(names)


def test_one_click_bans_a_label_and_one_allows_it_again(client):
    label = next(group.label for group in expected("jaguar").clusters if "," not in group.label)
    banned = client.get(link(client.get(f"{JAGUAR}&group={label}"), "ban"))
    assert label not in labels(banned)
    assert label in labels(client.get(texts(r'href="([^"]*)"[^>]* aria-label="Allow again', banned)[0]))


def test_banning_a_joined_label_bans_each_of_its_phrases(visit):
    label = joined_label("jaguar")
    page = visit(f"{JAGUAR}&group={label}")
    page.click("#ban")
    settle(page)
    left = {phrase for own in page.locator(LABELS).all_inner_texts() for phrase in own.split(", ")}
    assert left and left.isdisjoint(label.split(", "))


def test_two_settings_stand_side_by_side_and_can_be_swapped(client):
    def alone(stemmer):
        return labels(client.get(f"/?q=zamek&stemmer={stemmer}"))

    both = client.get(link(client.get("/?q=zamek&panel=compare"), "versus-1-2"), follow_redirects=True)
    assert alone("dictionary") != alone("none")
    assert labels(both) == alone("dictionary") + alone("none")
    assert labels(client.get(link(both, "swap"), follow_redirects=True)) == alone("none") + alone(
        "dictionary"
    )


@pytest.mark.parametrize("uploaded", [False, True])
def test_copied_settings_give_the_groups_on_screen(client, tmp_path, monkeypatch, uploaded):
    saved = client.get("/export/search.json?q=jaguar").data
    start = upload(client, saved, "any.json") if uploaded else JAGUAR
    state = {"state": start[2:], "panel": "export", **TUNED}
    reply = client.get("/", query_string=state, headers=HTMX)
    command, python, settings = texts("<pre[^>]*>(.*?)</pre>", reply)
    groups = expected("jaguar", **TUNED).as_dict()["clusters"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jaguar.json").write_bytes(saved)

    printed = CliRunner().invoke(main, [*shlex.split(command)[1:], "--format", "json"]).stdout
    assert json.loads(printed)["clusters"] == groups
    exec(python, names := {})
    assert names["result"].as_dict()["clusters"] == groups
    assert Parameters(**json.loads(settings)) == Parameters(**TUNED)

    excel, table, as_json, *_ = (client.get(href) for href in texts('href="(/export/[^"]*)"', reply))
    assert as_json.json["clusters"] == groups
    assert table.headers["Content-Disposition"] == "attachment; filename=jaguar-groups.csv"
    assert excel.data.startswith(b"PK")


def test_a_copied_command_spells_out_control_codes(client):
    reply = client.get("/", query_string={"q": "jaguar", "panel": "export", "banned_labels": "a\x1b[2J'ż"})
    command = texts("<pre[^>]*>(.*?)</pre>", reply)[0]
    assert command.isprintable()
    shell = require(shutil.which("bash"), "bash")
    echoed = subprocess.run(
        [shell, "-c", f"printf %s {command.split('--banned-labels ')[1]}"], capture_output=True
    )
    assert echoed.stdout.decode() == "a\x1b[2J'ż"

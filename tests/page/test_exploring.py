"""Groups and results, through HTTP."""

import json
import random
import re
from urllib.parse import urlencode

import pytest

import carrotpy
from tests.page.reading import (
    HTMX,
    all_positions,
    expected,
    joined_label,
    labels,
    link,
    positions,
    sample,
    texts,
    upload,
)


def get(client, headers=None, **state):
    reply = client.get("/", query_string={"q": "jaguar", **state}, headers=headers)
    assert reply.status_code == 200
    return reply


@pytest.mark.parametrize("algorithm", ["context", "stc", "lingo", "kmeans"])
def test_the_tree_has_the_librarys_groups(client, algorithm):
    shown = iter(labels(get(client, algorithm=algorithm)))
    assert all(group.labels[0] in shown for group in expected("jaguar", algorithm=algorithm).clusters)


def test_pages_hold_every_result_once_in_rank_order(client):
    assert all_positions(client, get(client)) == list(range(len(sample("jaguar"))))
    assert positions(get(client, page=999))[-1] == len(sample("jaguar")) - 1


def test_chosen_groups_filter_the_results_and_mark_their_phrases(client):
    first, second, *_ = expected("jaguar").clusters
    reply = get(client, group=[first.labels[0], second.labels[0]])
    assert all_positions(client, reply) == sorted({*first.documents, *second.documents})
    marked = " ".join(texts("<mark>(.*?)</mark>", reply)).lower()
    assert first.labels[0].lower() in marked


def test_other_groups_show_what_they_share_and_results_link_to_them(client):
    chosen, *others = expected("jaguar", algorithm="stc").clusters
    reply = get(client, algorithm="stc", group=chosen.labels[0])
    counts = dict(zip(labels(reply), texts(r'<span class="count">(.*?)</span>', reply), strict=True))
    overlapping = 0
    for group in others:
        shared, size = len(set(group.documents) & set(chosen.documents)), len(group.documents)
        assert counts[group.labels[0]] == (f"{shared} of {size}" if 0 < shared < size else str(size))
        overlapping += shared > 0
    assert overlapping
    best = next(group for group in others if set(group.documents) & set(positions(reply)))
    assert best.labels[0] in "".join(texts(r'<div class="meta">(.*?)</div>', reply))


@pytest.mark.parametrize(
    ("before", "after"),
    [({"results": 35}, {"results": 70}), ({"merge_threshold": 0.6}, {"merge_threshold": 0.2})],
)
def test_a_choice_passes_to_the_group_that_took_its_results(client, before, after):
    documents = sample("jaguar")[: before.get("results")]
    for group in carrotpy.cluster(
        documents, "jaguar", merge_threshold=before.get("merge_threshold")
    ).clusters:
        seen = {"X-Seen": urlencode({"q": "jaguar", **before})}
        reply = get(client, HTMX | seen, group=group.labels[0], **after)
        now = expected("jaguar", merge_threshold=after.get("merge_threshold")).clusters
        if any(2 * len(set(group.documents) & set(other.documents)) > len(group.documents) for other in now):
            assert "is not a group" not in reply.text
            assert 2 * len(set(all_positions(client, reply)) & set(group.documents)) > len(group.documents)
        assert positions(client.get(reply.headers["Content-Location"])) == positions(reply)


def test_a_label_that_names_no_group_is_said_to(client):
    assert "is not a group at these settings" in get(client, group="an old label").text


def test_other_can_be_grouped_again(client):
    rest = expected("jaguar", groups=2, algorithm="stc").other
    again = carrotpy.cluster([sample("jaguar")[at] for at in rest], "jaguar", algorithm="stc").clusters[0]
    regrouped = client.get(link(get(client, groups=2, algorithm="stc", group="(other)"), "regroup"))
    assert again.labels[0] in texts('id="regrouped">(.*?)</ul>', regrouped)[0]
    assert again.labels[0] in labels(regrouped)
    reply = get(
        client, groups=2, algorithm="stc", regroup="on", group=f"(other) > {again.labels[0]}", why="on"
    )
    assert all_positions(client, reply) == [rest[at] for at in again.documents]
    assert again.labels[0].lower() in " ".join(texts("<mark>(.*?)</mark>", reply)).lower()


def test_results_can_be_grouped_by_site(client):
    urls = ["https://www.a.example/1", "http://b.example", "https://A.example/2", "", "http://[broken"]
    address = upload(client, json.dumps([{"title": "t", "url": url} for url in urls]).encode(), "x.json")
    assert labels(client.get(f"{address}&by=site")) == ["a.example", "Other"]
    assert positions(client.get(f"{address}&by=site&group=a.example")) == [0, 2]


def test_why_lists_base_clusters_and_merges_only_when_asked(client):
    group = expected("jaguar", algorithm="stc", merge_threshold=0.3).clusters[0]
    closed = get(client, algorithm="stc", merge_threshold=0.3, group=group.labels[0])
    assert "Base clusters" not in closed.text
    bases, merges = re.findall("<tbody>(.*?)</tbody>", client.get(link(closed, "why")).text, re.S)
    assert bases.count("<tr>") > 1
    assert all(float(overlap) >= 0.3 for overlap in re.findall(r'"figure">([\d.]+)<', merges))


@pytest.mark.parametrize("algorithm", ["context", "stc"])
def test_why_counts_within_the_group_and_merges_only_phrases_that_it_lists(client, algorithm):
    for group in expected("jaguar", algorithm=algorithm).clusters[:6]:
        reply = get(client, algorithm=algorithm, group=group.label, why="on")
        rows = [row.strip().split("\n") for row in texts("<tr>(\\s+<td>.*?)</tr>", reply)]
        counts = {row[0]: row[2].split() for row in rows if len(row) == 3}
        assert counts
        assert all(0 < int(own) <= int(size) == len(group.documents) for own, _, size in counts.values())
        assert {phrase for row in rows if len(row) == 2 for phrase in row[0].split(" + ")} <= set(counts)


def test_a_labels_first_new_phrase_is_added_to_the_query_without_repeating_it(client):
    first = expected("jaguar", merge_threshold=0.4).clusters[0].label
    state = urlencode({"q": "jaguar", "merge_threshold": 0.4, "group": first})
    rename = {"state": state, "kind": "rename", "target": first, "label": "Fender Jaguar, pickups"}
    reply = client.post("/edit", data=rename, follow_redirects=True)
    assert link(reply, "refine") == "/?q=jaguar+Fender&source=samples"
    reply = client.post("/edit", data=rename | {"label": "Jaguar, pickups"}, follow_redirects=True)
    assert link(reply, "refine") == "/?q=jaguar+pickups&source=samples"


def test_an_address_finds_a_joined_label_by_one_of_its_phrases(client):
    label = joined_label("jaguar")
    first, second, *_ = label.split(", ")
    for name in (label, first, second.upper(), f"{first}, an earlier phrase"):
        assert texts(r'id="results-title"[^>]*>(.*?)</h2>', get(client, group=name)) == [label]


def test_more_results_are_offered_while_the_source_may_have_them(client):
    more = client.get(link(get(client, results=20), "more-results"))
    assert len(all_positions(client, more)) == 40
    assert "more-results" not in get(client).text


def test_users_text_stays_text(client):
    attack = '<script>alert(1)</script> " onclick="x'
    records = [{"title": f"{attack} owl nest", "snippet": attack, "url": "javascript:alert(1)"}] * 2
    records += [{"title": f"{attack} {n}", "url": 'https://a.example/"><script>'} for n in range(3)]
    address = upload(client, json.dumps(records).encode(), "x.json") + "&html=off"
    hostile = {"q": attack, "banned_labels": attack, "group": attack, "versus": f"extra_stop_words={attack}"}
    for panel in ("file", "settings", "export", "compare"):
        reply = client.get("/", query_string={"state": address[2:], "panel": panel, **hostile}, headers=HTMX)
        assert "&lt;script&gt;alert" in reply.text
        assert not re.search('<script|href="javascript|" onclick', reply.text)


def test_a_long_text_is_cut_around_its_phrase_until_asked_for(client):
    filler = [" ".join(f"W{n}x{i}" for i in range(200)) for n in range(3)]
    lines = [
        f"{words}. Solar panels {verb}. {words}"
        for words, verb in zip(filler, ["shine", "crack", "sell"], strict=True)
    ] + ["violin", "chess", "bread", "rain"]
    address = upload(client, "\n".join(lines).encode(), "x.txt") + "&algorithm=stc"
    reply = client.get(f"{address}&group={labels(client.get(address))[0]}")
    assert texts("<mark>(.*?)</mark>", reply) == ["Solar panels"] * 3
    assert filler[0] not in reply.text
    assert filler[0] in client.get(texts(r'href="([^"]*)"[^>]*>Read all', reply)[0]).text


def test_five_thousand_results_make_a_small_page(client):
    chance = random.Random(1)
    topics = [[f"t{topic}word{word}" for word in range(12)] for topic in range(30)]
    lines = [" ".join(chance.sample(chance.choice(topics), 6)) for _ in range(5_000)]
    reply = client.get(upload(client, "\n".join(lines).encode(), "x.txt") + "&panel=map")
    assert "5,000 results" in reply.text
    assert len(positions(reply)) == 25
    assert len(reply.data) < 150_000


def test_following_links_at_random_never_fails(client):
    chance = random.Random(7)
    reply = get(client, q="zamek")
    for _ in range(120):
        links = [href for href in texts(r'href="(/\?[^"]*)"', reply) if "q=zamek&" in href]
        named = [href for href in texts(r'id="[a-z-]+\d?-?\d?" href="(/\?[^"]*)"', reply) if href in links]
        href = chance.choice(chance.choice([links, named]))
        reply = client.get(href, headers=HTMX)
        assert reply.status_code == 200, href
        assert "is not a group" not in reply.text or "group=" in href
        assert not re.search(r"<[^>]* style=", reply.text)
        ids = re.findall(r' id="([^"]*)"', reply.text)
        assert len(ids) == len(set(ids)), href


def test_every_real_page_shows_groups(client, data):
    address = upload(client, (data / "pages.jsonl.gz").read_bytes(), "pages.jsonl.gz")
    choices = re.search(r'<select id="set-q".*?</select>', client.get(address).text, re.S)[0]
    queries = re.findall(r'value="([^"]*)"', choices)
    assert len(queries) == 6
    for query in queries:
        assert len(labels(client.get(f"{address}&q={query}&view=treemap"))) > 3

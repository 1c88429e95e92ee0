import json
import random
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import normalized_mutual_info_score

import carrotpy
from carrotpy.cli import main
from carrotpy.documents import Document
from carrotpy.features.queries import query_vectors
from carrotpy.grouping import topics as grouping
from carrotpy.queries.reading import read_queries
from carrotpy.queries.topics import search_of, topics_in
from tests.page.harness import chromium, serving
from tests.queries.made_up import partition

KINDS = ["hiking", "ski", "suede", "vegan", "chelsea", "cowboy", "wellington", "desert"]
FORMS = [
    "{} boots",
    "{} boots uk",
    "ladies {} boots",
    "{} boots for women",
    "mens {} boots",
    "black {} boots",
]
KEYWORDS = [form.format(kind) for kind, form in product(KINDS, FORMS)]
RANKS = """keyword,position,url,volume
cheap flights,1,https://www.fly.example/deals/,900
cheap flights,2,https://air.example/a,900
plane tickets,1,http://fly.example/deals?utm_source=x,2000
plane tickets,2,https://air.example/a,2000
sourdough starter,1,https://bake.example/bread,50
homemade loaf,1,https://bake.example/bread,70
violin lessons,1,https://music.example/,10
"""


def run(text, *flags):
    result = CliRunner().invoke(main, ["queries", "topics", "-", *flags], input=text, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def topics(text, *flags):
    return json.loads(run(text, "--format", "json", *flags).stdout)


def grouped(documents, **parameters):
    return carrotpy.cluster(documents, algorithm="topics", **parameters)


def real(path):
    return grouped(search_of(read_queries([(path.read_bytes(), path.name)])).documents)


def test_a_bare_list_is_grouped_by_what_is_sought_and_not_by_who_or_where():
    found = topics("\n".join(KEYWORDS))["clusters"]
    expected = {f"{kind} boots": sorted(form.format(kind) for form in FORMS) for kind in KINDS}
    assert {topic["name"]: sorted(topic["queries"]) for topic in found} == expected


def test_women_and_ladies_are_one_topic():
    asked = ["womens boots", "boots for women", "ladies boots", "boots for ladies"]
    found = topics("\n".join([*asked, *(form.format(kind) for kind, form in product(KINDS, FORMS[:2]))]))
    assert sorted(asked) in [sorted(topic["queries"]) for topic in found["clusters"]]


def test_queries_that_share_only_addresses_are_a_topic_with_its_totals():
    found = topics(RANKS)
    flights, bread = found["clusters"]
    assert (flights["queries"], flights["leading_query"]) == (
        ["plane tickets", "cheap flights"],
        "plane tickets",
    )
    assert (flights["volume"], bread["volume"], found["other"]) == (2900, 120, ["violin lessons"])
    assert bread["addresses"] == [{"address": "https://bake.example/bread", "queries": 2}]
    assert "2 × bake.example/bread" in run(RANKS).stdout


def test_queries_that_share_only_their_results_words_are_a_topic(example):
    result = grouped(search_of(example).documents)
    truth = [document.fields["topic"] for document in result.documents]
    assert partition(np.array(result.assignments)) == partition(np.unique(truth, return_inverse=True)[1])


def test_a_logs_repeats_are_its_searches_and_rare_queries_can_be_left_out():
    log = "\n".join(["ski boots"] * 3 + ["Ski  boots uk"] * 2 + ["tax", "tax", "violin"])
    (topic,) = topics(log, "--min-count", "2")["clusters"]
    assert (topic["queries"], topic["searches"]) == (["ski boots", "ski boots uk"], 5)


def test_tables_have_a_row_for_each_query_and_a_saved_file_takes_new_ones(tmp_path):
    text = "\n".join(["Keyword,Clicks,Impressions,CPC", *(f"{keyword},2,10,0.5" for keyword in KEYWORDS)])
    for name in ("topics.xlsx", "topics.carrot"):
        run(text, "--output", str(tmp_path / name))
    book = CalamineWorkbook.from_path(tmp_path / "topics.xlsx")
    (header, *rows), summary = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in ("Queries", "Topics")
    )
    assert (header, len(rows), rows[0][2:]) == (
        ["query", "topic", "impressions", "clicks", "CPC"],
        len(KEYWORDS),
        [10, 2, 0.5],
    )
    assert [row[3:5] for row in summary[1:]] == [[60, 12]] * len(KINDS)
    saved = carrotpy.load(tmp_path / "topics.carrot")
    assert saved.group(*saved.assign(["waterproof hiking boots"])).label == "hiking boots"


@pytest.mark.parametrize("seed", range(3))
def test_topics_hold_the_clusters_of_scipys_average_link(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("bdgkmprt", k=3)).replace("", "o")[1:] for _ in range(60)]
    texts = sorted({" ".join(chance.sample(words, chance.randint(2, 5))) for _ in range(90)})
    pipeline, parameters = carrotpy.Pipeline(texts), carrotpy.Parameters(algorithm="topics", language="en")
    vectors = query_vectors(pipeline.corpus(parameters), 0)
    similarity = (vectors.sparse @ vectors.sparse.T).toarray()
    labels = fcluster(
        linkage(1 - squareform(similarity, checks=False), "average"), 1 - vectors.usual_similarity, "distance"
    )
    is_merged = np.bincount(labels)[labels] > 1
    assert is_merged.sum() > 50
    assert partition(np.array(pipeline.cluster(parameters).assignments)[is_merged]) == partition(
        labels[is_merged]
    )


def test_gathering_into_units_and_the_order_of_the_list_change_nothing(monkeypatch):
    def sets(keywords):
        return {frozenset(keywords[at] for at in group.documents) for group in grouped(keywords).clusters}

    expected = sets(KEYWORDS)
    monkeypatch.setattr(grouping, "_MAX_UNITS", 24)
    assert sets(KEYWORDS[::-1]) == expected


def test_the_sliders_and_a_number_of_groups_act():
    def count(**parameters):
        return len(grouped(KEYWORDS, **parameters).clusters)

    assert count(merge_threshold=0) == 1 < count() == len(KINDS)
    assert (count(merge_threshold=1), count(min_base_score=1e6)) == (0, 0)
    assert count(groups=3) <= 3


def test_embeddings_join_queries_that_share_nothing_else():
    queries = ["sofa", "couch", "physician", "doctor"]
    assert grouped(queries).clusters == []
    assert grouped(queries, embeddings=np.eye(2)[[0, 0, 1, 1]]).assignments in ([0, 0, 1, 1], [1, 1, 0, 0])


@pytest.mark.parametrize(
    "documents", [[], [""], ["one"], ["the", "a"], [Document("a", "", "", {"addresses": 3})] * 2]
)
def test_too_little_input_is_no_error(documents):
    assert len(grouped(documents).assignments) == len(documents)


def test_the_page_has_the_commands_topics_with_totals_and_shared_addresses(client):
    address = client.post("/queries/topics", data={"file": (BytesIO(RANKS.encode()), "ranks.csv")}).location
    name = topics(RANKS)["clusters"][0]["name"]
    page = LexborHTMLParser(client.get(address).text)
    assert name in page.css_first("#clusters").text()
    page = LexborHTMLParser(client.get(f"{address}&group={name}").text)
    assert "2,900" in page.css_first("#facts").text()
    assert "https://air.example/a" in page.css_first("#shared-addresses").text()
    assert "plane tickets" in page.css_first("#hits h3").text()


def test_topics_are_the_first_choice_in_a_browser(make_app):
    with chromium() as browser, serving(make_app()) as address:
        page = browser.new_page()
        page.goto(f"{address}/queries")
        page.set_input_files(
            "#file", {"name": "k.txt", "mimeType": "text/plain", "buffer": "\n".join(KEYWORDS).encode()}
        )
        page.click(".query-form button:visible")
        assert "cowboy boots" in page.inner_text("#clusters", timeout=300_000)
        assert page.locator("input[type=range]").count() == 2


def test_a_real_log_has_about_its_true_topics(data):
    result = real(data / "queries-trec.jsonl.gz")
    truth = [document.fields["label"] for document in result.documents]
    found = [id if id >= 0 else -1 - at for at, id in enumerate(result.assignments)]  # Other's stand alone
    assert normalized_mutual_info_score(truth, found) >= 0.915
    assert abs(len(result.clusters) - len(set(truth))) <= len(set(truth)) / 3


def test_a_real_keyword_lists_leading_topics_are_products(data):
    leading = topics_in(real(data / "files" / "ahrefs.csv.gz"))[0][:40]
    names = [set(topic.name.lower().split()) for topic in leading]
    assert sum(bool(name & {"women", "womens", "woman", "ladies"}) for name in names) <= 1
    assert not any("uk" in name for name in names)

"""The default on text other than result pages. The small inputs are model-written."""

import gzip
import random
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import carrotpy
from carrotpy import Parameters, Pipeline
from carrotpy.files.reading import read_path
from tests.clustering.inputs import ENGLISH, SAMPLES, sample

STUDIES = [
    {"title": "Moth numbers beside street lamps", "snippet": "Fewer caterpillars fed in lit hedges."},
    {"title": "Concrete that heals its cracks", "snippet": "Bacteria sealed slabs within weeks."},
    {"title": "Why commuters choose trams", "snippet": "Punctual departures mattered above fares."},
    {"title": "Sleep in long-haul pilots", "snippet": "Cockpit naps restored their alertness."},
]
CROPS = {
    "wheat": ["rust", "tillering", "gluten", "stubble", "lodging", "durum"],
    "potatoes": ["blight", "tubers", "ridging", "starch", "wireworms", "sprouting"],
    "apples": ["scab", "rootstocks", "pruning", "cider", "blossom", "grafting"],
}
PUBMED = {"title": "ArticleTitle", "snippet": "AbstractText"}
METHODS = [
    "Plots were laid out in randomised blocks.",
    "Soil samples came from three depths.",
    "Weather stations logged rainfall every hour.",
    "Means were compared by analysis of variance.",
    "Funding came from a growers' levy.",
]


def members(documents, **keywords):
    return sorted(group.documents for group in carrotpy.cluster(documents, **keywords).clusters)


def field_trials():
    trials = []
    for crop, words in CROPS.items():
        for at, word in enumerate(words):
            methods = " ".join(METHODS[(len(trials) + step) % 5] for step in (0, 1, 3))
            text = f"Drought worsens {word} and {words[at - 1]} in {crop}. {methods}"
            trials.append({"title": f"{word.title()} of {crop} under drought", "snippet": text})
    return trials


def test_shared_methods_and_a_shared_subject_make_no_group():
    result = carrotpy.cluster(field_trials())
    assert {
        group.label.split()[0].lower(): len(group.documents) for group in result.clusters
    } == dict.fromkeys(CROPS, 6)
    assert result.subject[0].lower().startswith("drought")


@pytest.mark.parametrize(
    "passage",
    ["Conference poster.", "Reprinted by permission of Lantern Press, {year}.", "Jo Baker, Willow Helpdesk"],
)
def test_a_sentence_that_unrelated_documents_repeat_makes_no_group(passage):
    documents = [
        {**study, "snippet": f"{study['snippet']} {passage.format(year=2001 + at)}"}
        for at, study in enumerate(STUDIES)
    ]
    assert members(documents + ENGLISH) == []


def test_section_headings_and_the_name_of_a_site_make_no_group():
    headed = [{**study, "snippet": f"Rationale: {study['snippet']} Outlook: unknown."} for study in STUDIES]
    branded = [{"title": f"{study['title']} | Quill Gazette"} for study in STUDIES]
    assert members(headed + ENGLISH) == members(branded + ENGLISH) == []


def test_a_repeated_sentence_counts_where_it_is_what_a_document_says():
    documents = [
        "Battery drains overnight.",
        "Battery drains overnight. Sad!",
        "Battery drains overnight. Why?",
    ]
    assert members(documents + ENGLISH) == [[0, 1, 2]]


@pytest.mark.parametrize("algorithm", ["context", "stc", "lingo", "kmeans"])
def test_identical_answers_count_for_as_many_as_they_are(algorithm):
    result = carrotpy.cluster(["High prices"] * 300 + ["Late parcel"] * 200, algorithm=algorithm)
    assert [len(group.documents) for group in result.clusters] == [300, 200]
    assert result.subject == []


def test_copies_of_one_page_count_once():
    page = {"title": "High prices", "url": "https://example.org/prices"}
    assert members([page] * 300 + ENGLISH) == []


def test_a_group_with_no_good_name_is_kept():
    documents = ["Copper kettle", "Copper lamp", "Copper coin", *ENGLISH]
    (group,) = carrotpy.cluster(documents, banned_labels=["copper"]).clusters
    assert group.documents == [0, 1, 2]
    assert group.label in documents


def test_embeddings_join_documents_that_share_no_word():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("bdfgkmptvz"), 9)) for _ in range(600)]
    for count in (60, 600):
        truth = np.arange(count) % 4
        vectors = rng.normal(size=(4, 32))[truth] + rng.normal(size=(count, 32)) / 2 + 3
        result = carrotpy.cluster(texts[:count], embeddings=vectors, language="en")
        assert adjusted_rand_score(truth, result.assignments) > 0.95
        assert all(group.label for group in result.clusters)


@pytest.mark.parametrize("algorithm", ["context", "stc"])
@pytest.mark.parametrize("name", SAMPLES)
def test_asking_for_five_groups_does_not_swell_other(name, algorithm):
    query, documents = sample(name)
    pipeline = Pipeline(documents, query)
    free, five = (pipeline.cluster(Parameters(algorithm=algorithm, groups=count)) for count in (None, 5))
    assert 4 <= len(five.clusters) <= 5
    assert len(five.other) <= len(free.other) + 1


@pytest.mark.parametrize("algorithm", ["context", "stc", "lingo", "kmeans"])
@pytest.mark.parametrize("name", SAMPLES)
def test_labels_differ(name, algorithm):
    query, documents = sample(name)
    labels = [
        group.label.casefold() for group in carrotpy.cluster(documents, query, algorithm=algorithm).clusters
    ]
    assert len(set(labels)) == len(labels)


def test_a_label_that_few_members_bear_is_joined_to_another():
    rng = random.Random(0)
    injuries = ["Whiplash", "Concussion", "Burns", "Amputation", "Frostbite"]
    texts = [f"{injury} {rng.random()}" for injury in injuries for _ in range(4)] + ENGLISH
    vectors = np.eye(6)[[0] * 20 + [1, 2, 3, 4, 5]]
    first = carrotpy.cluster(texts, embeddings=vectors, groups=1).clusters[0]
    named = [text for text in texts if text.split()[0].lower() in first.label.lower().split(", ")]
    assert 3 * len(named) >= len(first.documents) >= 20
    again = carrotpy.cluster(texts, embeddings=vectors, groups=1, banned_labels=[first.label])
    assert again.clusters[0].label != first.label


def real(data, name):
    return read_path(data / name).searches[0].documents


@pytest.mark.parametrize("name", ["nudging-abstracts.csv.gz", "ptsd.ris.gz", "sejm-titles.csv"])
def test_a_real_collection_has_themes(name, data):
    result = carrotpy.cluster(real(data, f"files/{name}"))
    assert len(result.clusters) >= 8
    assert max(len(group.documents) for group in result.clusters) <= 0.4 * len(result.documents)
    assert len(result.other) <= 0.15 * len(result.documents)
    assert result.subject
    labels = " ".join(label for group in result.clusters for label in group.labels).lower()
    assert not [word for word in ("psycinfo", "american psychological", "interpelacja") if word in labels]


def test_a_reply_of_pubmed_has_themes(data):
    articles = ElementTree.fromstring(gzip.decompress((data / "pubmed-efetch.xml.gz").read_bytes()))
    documents = [
        {part: " ".join("".join(own.itertext()) for own in article.iter(tag)) for part, tag in PUBMED.items()}
        for article in articles
    ]
    result = carrotpy.cluster(documents)
    assert len(result.clusters) >= 5
    assert max(len(group.documents) for group in result.clusters) <= 0.4 * len(documents)


def test_a_search_of_one_manual_has_themes():
    sections = [
        section.partition("\n")
        for page in sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
        for section in page.read_text("utf-8").split("\n## ")[1:]
    ]
    documents = [
        {"title": f"{title} — Lantern 2.1 manual", "snippet": text, "url": f"https://lantern.example/{at}"}
        for at, (title, _, text) in enumerate(sections)
    ]
    result = carrotpy.cluster(documents)
    assert len(result.clusters) >= 5
    assert max(len(group.documents) for group in result.clusters) <= 0.4 * len(documents)
    assert not [group.label for group in result.clusters if "lantern" in group.label.lower()]


def test_polish_titles_are_grouped_by_their_themes_and_not_by_the_nouns_that_lead_to_them(data):
    labels = [group.label.lower() for group in carrotpy.cluster(real(data, "files/sejm-titles.csv")).clusters]
    assert not {"ustawa", "ministerstwo", "realizacja"}.intersection(labels[:10])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("files/ptsd.ris.gz", 260),
        ("files/nudging-abstracts.csv.gz", 1_000),
        ("files/ahrefs.csv.gz", 5_000),
        *(("corpus-en.jsonl.gz", size) for size in (260, 1_000, 5_000)),
    ],
)
def test_removing_one_in_a_hundred_keeps_the_groups(name, size, data):
    rng, pool, scores = random.Random(0), real(data, name), []
    for _ in range(6):
        documents = rng.sample(pool, size)
        before = carrotpy.cluster(documents).assignments
        for _ in range(3):
            kept = rng.sample(range(size), round(0.99 * size))
            after = carrotpy.cluster([documents[at] for at in kept]).assignments
            scores.append(adjusted_rand_score([before[at] for at in kept], after))
    assert np.mean(scores) >= 0.8

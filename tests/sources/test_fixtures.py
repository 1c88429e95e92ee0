import gzip
import json
import unicodedata

import pytest

from carrotpy.config import Config
from carrotpy.documents import Document, Search
from carrotpy.errors import SourceError
from carrotpy.files.writers import fixture
from carrotpy.sources.fixtures import NoFixture
from carrotpy.sources.registry import open_source
from tests.sources.standin import source


def save(path, query, count=3):
    documents = [Document(f"Title {n}", f"Text {n}", "https://example.org/same") for n in range(count)]
    path.write_bytes(fixture(Search(query, documents, topics=[[str(n)] for n in range(count)])))
    return documents


def test_the_samples_are_labelled_and_model_written():
    samples = open_source(Config(), "samples")
    queries = samples.suggestions()
    assert set(queries) == {"jaguar", "data mining", "inteligencja", "odkrywanie wiedzy", "zamek"}
    for search in map(samples.search, queries):
        assert search.model_written
        assert len(search.topics) == len(search.documents) > 50


@pytest.mark.parametrize(
    "query", ["  ŻÓŁTA   łódź\n", "żółta\xa0łódź", unicodedata.normalize("NFD", "żółta łódź")]
)
def test_queries_match_regardless_of_case_and_spaces(tmp_path, query):
    documents = save(tmp_path / "a.json", "Żółta łódź")
    assert source(type="fixtures", path=tmp_path / "a.json").search(query).documents == documents


def test_a_saved_search_reopens_whole_unless_fewer_are_asked_for(tmp_path):
    documents = save(tmp_path / "a.json", "owls", 300)
    saved = source(type="fixtures", path=tmp_path)
    assert saved.search("owls").documents == documents
    few = saved.search("owls", 2)
    assert (few.documents, few.topics) == (documents[:2], [["0"], ["1"]])


def test_a_folder_may_mix_formats(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/Data-mining.CSV").write_bytes("Tytuł;Opis\nŻółw;Gad żyjący długo\n".encode("cp1250"))
    replies = [
        {"searchParameters": {"q": q}, "organic": [{"title": q, "link": "", "snippet": "x"}]} for q in "ab"
    ]
    (tmp_path / "batch.json.gz").write_bytes(gzip.compress(json.dumps(replies).encode()))
    save(tmp_path / ".hidden.json", "hidden")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    saved = source(type="fixtures", path=tmp_path)
    assert saved.suggestions() == ["a", "b", "Data mining"]
    assert saved.search("data mining").documents == [Document("Żółw", "Gad żyjący długo")]


def test_fields_can_be_named(tmp_path):
    (tmp_path / "owls.csv").write_text("title,text,note\na,b,c\n")
    saved = source(type="fixtures", path=tmp_path, snippet_field="note")
    assert saved.search("owls").documents == [Document("a", "c", "", {"text": "b"})]


def test_an_unknown_query_lists_the_known(tmp_path):
    for number in range(20):
        save(tmp_path / f"{number:02}.json", f"query {number}")
    with pytest.raises(NoFixture, match=r'for "owls"\. It has: query 0, .* and 8 more') as caught:
        source(type="fixtures", path=tmp_path).search("owls")
    assert len(caught.value.available) == 20


def test_changes_to_the_folder_are_seen(tmp_path):
    saved = source(type="fixtures", path=tmp_path)
    assert saved.suggestions() == []
    save(tmp_path / "a.json", "owls")
    assert saved.suggestions() == ["owls"]
    save(tmp_path / "a.json", "foxes")
    assert saved.suggestions() == ["foxes"]
    (tmp_path / "a.json").unlink()
    assert saved.suggestions() == []


def test_a_broken_file_is_named_and_spoils_no_other(tmp_path):
    (tmp_path / "broken.json").write_text('{"query": ')
    saved = source(type="fixtures", path=tmp_path)
    with pytest.raises(SourceError, match=r"^broken\.json: "):
        saved.search("owls")
    documents = save(tmp_path / "a.json", "owls")
    assert saved.search("owls").documents == documents
    with pytest.raises(NoFixture, match=r"broken\.json") as caught:
        saved.search("foxes")
    assert str(tmp_path) not in str(caught.value)


def test_words_added_to_a_saved_query_narrow_its_results(tmp_path):
    texts = ["A fast car", "Big cats", "Cars for cats", "Scars", "Z dwiema wieżami"]
    documents = [Document("Jaguar", text) for text in texts]
    search = Search("Jaguar", documents, topics=[[str(n)] for n in range(5)])
    (tmp_path / "a.json").write_bytes(fixture(search))
    own = save(tmp_path / "b.json", "jaguar big")
    saved = source(type="fixtures", path=tmp_path)
    cars = saved.search("jaguar cars")
    assert (cars.query, cars.documents, cars.topics) == ("Jaguar cars", documents[0:3:2], [["0"], ["2"]])
    assert saved.search("jaguar Cat car").documents == [documents[2]]
    assert saved.search("jaguar wieża").documents == [documents[4]]
    assert saved.search("jaguar owls").documents == []
    assert saved.search("jaguar big").documents == saved.search("jaguar big title").documents == own
    with pytest.raises(NoFixture):
        saved.search("jaguars cars")

import gzip
import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import unicodedata
from contextlib import closing
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.documents import Document
from carrotpy.errors import InputError, SourceError
from carrotpy.files.options import ReadOptions
from carrotpy.limits import Limits
from carrotpy.sources.index.update import update_index
from tests.sources.standin import source


class Library:
    """A folder and its index."""

    def __init__(self, home):
        self.folder, self.index = home / "notes", home / "notes #1%.db"
        self.folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, list):
            content = json.dumps([{"title": "", "snippet": text} for text in content])
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def update(self, **options):
        return update_index(self.index, [self.folder], **options)

    def of(self, *texts, **options):
        self.write("texts.json", list(texts))
        self.update(options=ReadOptions(title_field="", snippet_field="snippet"), **options)
        return self

    def search(self, query, count=None, **limits):
        return source({"limits": limits}, type="index", path=self.index).search(query, count).documents

    def texts(self, query):
        return {document.snippet for document in self.search(query)}

    def sql(self, statement):
        with closing(sqlite3.connect(self.index)) as database, database:
            return database.execute(statement).fetchall()


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("wieżami", "Stara wieża"),
        ("wieża", "The guide said WIEŻAMI, and nobody understood"),
        ("wieza", "Pod wieżą"),
        ("wieża", unicodedata.normalize("NFD", "Pod wieżą")),
        ("człowiek", "Z ludźmi"),
        ("pies", "Karma dla psa"),
        ("Kraków", "Hotele w Krakowie"),
        ("mama", "mam"),
        ("mieć", "mam"),
        ("Indie", "Podróż do Indii"),
        ("rola", "Główne role"),
        ("running towers", "The tower runs"),
        ("example.org", "See example.org, or not"),
    ],
)
def test_any_form_finds_any_other(library, query, text):
    assert library.of(text, "Something else").texts(query) == {unicodedata.normalize("NFC", text)}


@pytest.mark.parametrize(
    ("one", "other"),
    [("date", "data"), ("wine", "win"), ("policy", "police"), ("C++", "C#"), ("łaska", "laska")],
)
def test_different_words_stay_apart(library, one, other):
    library.of(one, other)
    assert (library.texts(one), library.texts(other)) == ({one}, {other})


def test_the_language_is_kept_and_can_be_changed(library):
    library.of("die Häuser", language="de").of("die Häuser", "wieżami")
    assert (library.texts("haus"), library.texts("wieża")) == ({"die Häuser"}, set())
    library.update(language="pl")
    assert (library.texts("haus"), library.texts("wieża")) == (set(), {"wieżami"})


def test_titles_count_for_more(library):
    library.write("a.md", "# Notes\nan owl sat")
    library.write("b.md", "# Owl\nsome notes sat")
    library.update()
    assert [document.url for document in library.search("owls")] == ["b.md", "a.md"]
    assert len(library.search("owls", 1)) == 1


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("small")).of("owls and foxes", "owls or not")


@given(st.lists(st.sampled_from([*"\"*^(){}:-+#'@./\\ \0ż😀", "NEAR", " OR ", "owls", "title"]), max_size=8))
def test_a_query_has_no_syntax(small, pieces):
    assert small.texts("foxes " + "".join(pieces)) <= {"owls and foxes"}


def test_a_query_without_words_finds_nothing(small):
    assert small.search("?!") == []


def test_snippets_are_cut_around_the_best_match(library):
    filler = "Tu nie ma nic ciekawego. " * 40
    library.of(f"Jedna wieża. {filler}Zamek słynie z wysokich wież. {filler}", "x" * 5000 + " ogon")
    (snippet,) = library.texts("zamku wieżami")
    assert re.fullmatch(r"Tu nie .*Zamek słynie z wysokich wież\. .* …", snippet)
    assert len(snippet) < 300
    assert len(library.search("ogon")[0].snippet) <= 1000


def test_text_markdown_and_html(library):
    library.write("old_note.TXT", "Żółta sowa śpi\r\nw dziupli.\r\n\r\nKoniec".encode("cp1250"))
    library.write("a/b.md", "---\ntitle: 'Sowy'\n---\n## Opis\n\n**Sowa** [poluje](https://example.org) nocą")
    library.write(
        "c d.html.gz",
        gzip.compress(
            b"<title>A &amp; B</title><style>p{}</style><nav>menu</nav><h1>Ptaki</h1>"
            b"<p>So<b>wa</b>\n&lt;T&gt;<script>let sowa</script></p>"
        ),
    )
    for name in (".secret.txt", ".git/x.txt", "node_modules/x.md", "x.py"):
        library.write(name, "sowa")
    library.write("empty.txt", "")
    assert library.update().total == 3
    assert set(library.search("sowa")) == {
        Document("old note", "Żółta sowa śpi w dziupli.\nKoniec", "old_note.TXT"),
        Document("Sowy", "Opis\nSowa poluje nocą", "a/b.md"),
        Document("A & B", "Ptaki\nSowa <T>", "c d.html.gz"),
    }
    library.update(base_url="https://example.org/docs/")
    assert library.search("ptaki")[0].url == "https://example.org/docs/c%20d.html.gz"


def test_odd_characters_and_copies(library):
    library.write("copy.json", ["owl \ud800 \0 here"])
    library.of("owl \ud800 \0 here")
    assert len(library.search("owl here")) == 1


def test_only_what_changed_is_read_and_indexed(library, monkeypatch):
    library.write("a.txt", "owls")
    library.write("b.txt", "foxes")
    library.write("c.csv", "title,text\none,hares\ntwo,moles\n")
    library.update()
    library.write("c.csv", "title,text\nthree,bats\none,hares\n")
    (library.folder / "b.txt").unlink()
    report = library.update()
    assert (report.added, report.removed, report.total) == (1, 2, 3)
    assert [bool(library.search(word)) for word in ("owl", "hare", "bat", "fox", "mole")] == [1, 1, 1, 0, 0]

    monkeypatch.setattr("carrotpy.sources.index.update.documents_in", None)
    assert library.update().added == 0


def test_an_edit_that_keeps_the_size_and_date_is_seen(library):
    path = library.write("a.txt", "owls")
    library.update()
    before = path.stat()
    path.write_text("bats")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    library.update()
    assert sys.platform == "win32" or library.texts("bat") == {"bats"}


def test_other_paths_are_kept_unless_pruned(library, tmp_path):
    (tmp_path / "notes-old.txt").write_text("owls")
    update_index(library.index, [tmp_path / "notes-old.txt"])
    assert library.of("foxes").texts("owl") == {"owls"}
    library.update(prune=True)
    assert library.texts("owl") == set()


def test_updates_end_where_a_fresh_build_does(library, tmp_path):
    """And both agree with a plain scan, here of words whose forms are known."""
    families = [
        ["wieża", "wieżami", "wież"],
        ["pies", "psa"],
        ["tower", "towers"],
        ["zamek", "zamku"],
        ["owl"],
    ]
    words = [word for family in families for word in family]
    chance, files = random.Random(4), {}
    for _ in range(25):
        name = f"{chance.randrange(5)}.json"
        files[name] = [
            f"{name} {n} " + " ".join(chance.sample(words, 3)) for n in range(chance.randint(1, 4))
        ]
        library.write(name, files[name])
        if chance.random() < 0.3:
            (library.folder / name).unlink()
            del files[name]
        library.of("constant")
        first, second = chance.sample(families, 2)
        texts = [text for held in files.values() for text in held]
        expected = {text for text in texts if {*text.split()} & {*first} and {*text.split()} & {*second}}
        assert library.texts(f"{first[-1]} {second[0]}") == expected

    def scores():
        return sorted(library.sql("SELECT round(bm25(keys), 12) FROM keys WHERE keys MATCH 'wieża OR owl'"))

    updated = scores()
    library.index.unlink()
    library.of("constant")
    assert updated == scores() != []


def test_a_broken_file_in_a_folder_is_skipped_and_keeps_its_documents(library):
    library.write("a.json", ["owls"])
    library.update()
    broken = library.write("a.json", '[{"title": ')
    library.write("b.txt", "foxes")
    library.write("c.txt", "long " * 100)
    report = library.update(limits=Limits(document_characters=99))
    assert [re.search(r"\w+\.\w+:", problem)[0] for problem in report.skipped] == ["a.json:", "c.txt:"]
    assert library.texts("owl") | library.texts("fox") == {"owls", "foxes"}

    with pytest.raises(InputError, match=r"a\.json"):
        update_index(library.index, [library.folder / "c.txt", broken])
    assert library.search("long") == []


STALLED = """
import sys
from pathlib import Path
from carrotpy.sources.index import store, update

class Writer(update.Writer):
    def add(self, rows):
        self._database.execute("PRAGMA cache_size = 1")  # so that the changes reach the disk
        super().add(rows)
        print(flush=True)
        input()

update.Writer = Writer
update.update_index(Path(sys.argv[1]), [Path(sys.argv[2])])
"""


def test_the_old_index_answers_during_an_update_and_after_it_is_killed(library):
    library.of("old owls")
    library.write("texts.json", [f"new owls number {n}" for n in range(3000)])
    command = [sys.executable, "-c", STALLED, library.index, library.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as update:
        assert update.stdout.readline()
        assert library.index.with_suffix(".db-wal").stat().st_size > 100_000
        assert library.texts("owls") == {"old owls"}
        update.kill()
    assert library.texts("owls") == {"old owls"}
    assert library.sql("PRAGMA integrity_check") == [("ok",)]
    assert library.update().total == 3000
    assert library.sql("PRAGMA journal_mode") == [("delete",)]


@pytest.mark.parametrize("content", [b"x", b"My thesis. " * 100, None])
def test_a_file_that_is_no_index_is_left_alone(library, content):
    if content:
        library.index.write_bytes(content)
    else:
        library.sql("CREATE TABLE customers (name)")
    before = library.index.read_bytes()
    with pytest.raises(InputError, match="not a carrotpy index"):
        library.of("owls")
    with pytest.raises(SourceError, match="not a carrotpy index"):
        library.search("owls")
    assert library.index.read_bytes() == before


def test_versions_are_checked(library):
    library.of("owls").sql("UPDATE settings SET analysis = 'older'")
    assert library.texts("owl") == {"owls"}
    library.sql("PRAGMA user_version = 99")
    with pytest.raises(SourceError, match="format 99"):
        library.search("owls")


def test_a_search_has_a_deadline(library):
    library.of(*(f"owl {n}" for n in range(500)))
    with pytest.raises(SourceError, match="search_seconds"):
        library.search("owl", search_seconds=1e-9)


def test_nothing_to_index_makes_no_file(library):
    with pytest.raises(InputError, match="nothing to index"):
        library.update()
    assert not library.index.exists()


@pytest.mark.parametrize(
    ("corpus", "query", "forms"),
    [("pl", "wieżami", r"wież(|a|y|ę|ą|e|om|ami|ach)"), ("en", "rivers", r"rivers?")],
)
def test_a_real_corpus(library, data, corpus, query, forms):
    path = data / f"corpus-{corpus}.jsonl.gz"
    with gzip.open(path) as lines:
        records = [json.loads(line) for line in lines]
    assert update_index(library.index, [path]).total == len({tuple(r.values()) for r in records})
    word = re.compile(rf"(?i)(?<![\w.@/]){forms}\b(?![./@]\w)")
    expected = {record["title"] for record in records if word.search(f"{record['title']} {record['text']}")}
    found = library.search(query, 5000)
    assert len(expected) > 100
    assert expected <= {document.title for document in found}
    assert sum(bool(word.search(f"{hit.title} {hit.snippet}")) for hit in found) >= 0.95 * len(found)


def test_exact_forms_rank_first(library):
    library.of("Z kolei, z kolei i z kolei", "W mieście od dawna powstaje nowa i szybka kolej")
    assert [hit.snippet[0] for hit in library.search("kolej")] == ["W", "Z"]
    assert [hit.snippet[0] for hit in library.search("kolei")] == ["Z", "W"]


@pytest.mark.parametrize(
    "forms",
    ["mBank mBanku mBankiem", "Revolut Revoluta Revolucie", "Zorbanka Zorbanki Zorbance", "Vinted Vinted'em"],
)
def test_the_cases_of_a_name_match(library, forms):
    library.of(*forms.split(), "Plan", "plane")
    for form in forms.split():
        assert library.texts(form) == set(forms.split())
    assert library.texts("plan") == {"Plan"}


def test_other_fields_keep_their_types(library):
    library.write(
        "a.csv", "title,snippet,day,stars\nOwls,They hunt,2024-03-05,4\nOwls,They hunt,2024-03-06,5\n"
    )
    library.update()
    assert [hit.fields for hit in library.search("owl")] == [
        {"day": date(2024, 3, 5), "stars": 4},
        {"day": date(2024, 3, 6), "stars": 5},
    ]


def test_a_hit_leads_to_its_whole_text(library):
    texts = [
        f"{'Filler comes first. ' * 30}An o\u00adwl saw {prey}. {'More follows. ' * 30}".strip()
        for prey in ("mice", "voles")
    ]
    library.of(*texts)
    index, hits = source(type="index", path=library.index), library.search("owl")
    assert all(len(hit.snippet) < 400 for hit in hits)
    assert [index.whole(hit).snippet for hit in hits] == texts
    library.of("Nothing else")
    assert index.whole(hits[0]) == hits[0]

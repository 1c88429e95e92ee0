"""`carrotpy cluster`, and the output that it shares with `carrotpy search`."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import carrotpy
from carrotpy.cli import main
from carrotpy.cli.groups import show
from carrotpy.clusters import Cluster
from carrotpy.documents import Document, Search
from carrotpy.result import Result
from tests.files.samples import DOCUMENTS, as_csv, as_json, as_lines, documents_in, search_in, serper

TEXTS = [
    ("Żółta łódź podwodna", "Żółta łódź podwodna płynie po dnie"),
    ("Rejs łodzią podwodną", "Załoga łodzi podwodnej wraca do portu"),
    ("Łódź podwodna w muzeum", "Zwiedzanie łodzi podwodnej z przewodnikiem"),
    ("Pompa ciepła w domu", "Pompa ciepła ogrzewa dom zimą"),
    ("Dobór pompy ciepła", "Ile kosztuje pompa ciepła z montażem"),
    ("Serwis pomp ciepła", "Przegląd pompy ciepła przed sezonem"),
    ("Sernik", "Przepis babci, bez spodu"),
    ("Szachy", "Obrona sycylijska dla początkujących"),
]
RECORDS = [{"title": title, "snippet": snippet} for title, snippet in TEXTS]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clean.json").write_bytes(as_json(RECORDS))
    return lambda *arguments, **keywords: CliRunner().invoke(main, ["cluster", *arguments], **keywords)


def groups(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["clusters"]


def test_json_is_what_the_library_gives(run):
    result = run("clean.json", "--format", "json", "--algorithm", "stc", "--min-base-score", "0.5")
    expected = carrotpy.cluster(RECORDS, algorithm="stc", min_base_score=0.5)
    assert groups(result) == [group.as_dict() for group in expected.clusters]
    assert sorted(group["documents"] for group in groups(result)) == [[0, 1, 2], [3, 4, 5]]
    printed = json.loads(result.stdout)
    assert printed["other"] == [6, 7]
    assert printed["documents"] == [{**record, "url": ""} for record in RECORDS]


def test_polish_excel_gives_the_clean_files_groups_and_the_guess_is_shown(run, tmp_path):
    (tmp_path / "excel.csv").write_bytes(as_csv([["Wyniki"], ["Tytuł", "Opis"], [], *TEXTS], ";", "cp1250"))
    result = run("excel.csv", "--format", "json")
    assert groups(result) == groups(run("clean.json", "--format", "json")) != []
    assert result.stderr == (
        "Read 8 records as csv: --title-field 'Tytuł' --snippet-field 'Opis' --url-field '' "
        "--encoding windows-1250\n"
        "Skipped excel.csv, line 1: It stands above the column names. (Wyniki)\n"
    )


def test_standard_input_may_be_gzipped(run):
    piped = run("-", "--format", "json", input=gzip.compress(as_lines(RECORDS)))
    assert groups(piped) == groups(run("clean.json", "--format", "json"))


def test_the_query_is_the_files_own_unless_one_is_given(run):
    reply = as_json(serper(DOCUMENTS, "zamek"))
    assert json.loads(run("-", "--format", "json", input=reply).stdout)["query"] == "zamek"
    assert json.loads(run("-", "--format", "json", "--query", "dwór", input=reply).stdout)["query"] == "dwór"


def test_the_query_picks_one_of_many_searches(run):
    batch = as_json([serper(DOCUMENTS[:2], "zamek"), serper(DOCUMENTS[2:], "Łódź")])
    picked = run("-", "--query", "łódź", "--format", "fixture", input=batch)
    assert search_in(picked.stdout_bytes, "") == Search("Łódź", DOCUMENTS[2:])
    for arguments in ([], ["--query", "dwór"]):
        refused = run("-", *arguments, input=batch)
        assert refused.exit_code == 1
        assert "'zamek', 'Łódź'" in refused.stderr


@pytest.mark.parametrize("name", ["groups.json", "groups.csv", "groups.XLSX"])
def test_the_outputs_name_chooses_its_format(run, tmp_path, name):
    assert run("clean.json", "--output", name).stdout == ""
    assert set(documents_in((tmp_path / name).read_bytes(), name)) == {Document(*text) for text in TEXTS}


def test_the_input_is_never_overwritten(run, tmp_path):
    assert "would overwrite the input" in run("clean.json", "--output", "./clean.json").stderr
    assert (tmp_path / "clean.json").read_bytes() == as_json(RECORDS)


def test_limits_come_from_the_settings(run, tmp_path):
    (tmp_path / "settings.toml").write_text("[limits]\ndocuments = 3")
    assert "the limit is 3 (limits.documents)" in run("clean.json", "--config", "settings.toml").stderr


def test_a_saved_failure_is_not_shown_as_no_results(run):
    result = run("-", input=b'{"error": "Invalid API key."}')
    assert result.exit_code == 1
    assert "failed: Invalid API key." in result.stderr


def test_the_tree_shows_users_text_as_text(capsys):
    subgroups = [Cluster(["[bold]a[/bold]"], [0, 1], 1), Cluster(["b\x1b]0;title\x07\n\u202ec"], [2], 1)]
    clustering = Result.of(DOCUMENTS, [Cluster(["łódź", "statek", "jacht"], [0, 1, 2], 2, subgroups)])
    show(Search("q\x9b2J", DOCUMENTS, ["page 2 \x1b[2Jfailed"], model_written=True), clustering, "text", None)
    printed = capsys.readouterr()
    assert printed.out.splitlines() == [
        "q 2J: 5 documents, 1 group, model-written",
        "├── łódź (3)  statek · jacht",
        "│   ├── [bold]a[/bold] (2)",
        "│   └── b ]0;title c (1)",
        "└── Other (2)",
    ]
    assert printed.err == "Warning: page 2  [2Jfailed\n"


def test_a_json_run_loads_no_library_that_it_does_not_need_and_ignores_the_consoles_encoding(tmp_path):
    (tmp_path / "a.json").write_bytes(as_json(RECORDS))
    command = [sys.executable, "-X", "importtime", "-m", "carrotpy", "cluster", tmp_path / "a.json"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=True, env=environment)
    assert json.loads(done.stdout)["documents"][0]["title"] == TEXTS[0][0]
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode("cp1252").splitlines()}
    assert "carrotpy.pipeline" in loaded
    assert not loaded & {
        "httpx",
        "sklearn",
        "flask",
        "rich",
        "chardet",
        "python_calamine",
        "xlsxwriter",
        "rispy",
    }


def test_reading_options_are_flags(run):
    arguments = ["--file-format", "csv", "--no-header", "--snippet-field", "column 2", "--title-field", ""]
    result = run("-", *arguments, "--format", "fixture", input=b"title,text\n")
    assert documents_in(result.stdout_bytes, "") == [Document("", "text")]


def test_an_ending_that_is_not_written_is_refused(run, tmp_path):
    refused = run("clean.json", "--output", "g.ODS")
    assert refused.exit_code == 1
    assert ".txt, .json, .csv, .xlsx" in refused.stderr
    assert not (tmp_path / "g.ODS").exists()
    for flags in (["g.txt"], ["g"], ["g.2026-03"], ["g.dat", "--format", "csv"]):
        assert run("clean.json", "--output", *flags).exit_code == 0
        assert "pompa ciepła" in (tmp_path / flags[0]).read_text("utf-8").lower()


def test_a_failed_write_leaves_the_old_file(run, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "groups.csv").write_text("old")
    assert run("clean.json").exit_code == 0  # so that no kernel is left to be cached
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        result = run("clean.json", "--output", "groups.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (result.exit_code, (tmp_path / "groups.csv").read_text()) == (1, "old")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clean.json", "groups.csv"]


def test_groups_are_saved_with_the_names_of_their_columns(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv([["Tytuł", "Opis"], *TEXTS]))
    assert run("a.csv", "--output", "themes.carrot").exit_code == 0
    assert list(carrotpy.load(tmp_path / "themes.carrot").to_frame("pandas").columns[:2]) == ["Tytuł", "Opis"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_escape_codes_reach_no_terminal(run, tmp_path):
    (tmp_path / "a\x1b[2J.json").write_text("[")
    assert "\x1b" not in run("a\x1b[2J.json", color=True).stderr
    (tmp_path / "b.json").write_bytes(as_json(["owls \x1b]0;title\x07 hunt \x9b2J voles"]))
    screen, terminal = os.openpty()
    subprocess.run(
        [sys.executable, "-m", "carrotpy", "cluster", "b.json", "--format", "csv"], stdout=terminal
    )
    shown = os.read(screen, 10_000).decode()
    os.close(screen), os.close(terminal)
    assert "owls  ]0;title  hunt  2J voles" in shown


def test_a_folder_is_grouped_and_all_that_is_left_out_is_named(run, tmp_path):
    (tmp_path / "notes").mkdir()
    for number, (title, text) in enumerate(TEXTS):
        (tmp_path / "notes" / f"{number}.md").write_text(f"# {title}\n\n{text}", encoding="utf-8")
    (tmp_path / "notes" / "photo.png").write_bytes(b"")
    (tmp_path / "notes" / "cut.pdf").write_bytes(b"%PDF-1.4")
    result = run("notes", "--format", "json")
    assert groups(result) == groups(run("clean.json", "--format", "json"))
    assert result.stderr.splitlines()[:2] == [
        "Read 8 records from 8 files as markdown",
        "Skipped *.png: Files of this kind are not read: 1. ('photo.png')",
    ]
    assert "Skipped cut.pdf: The file is damaged" in result.stderr
    assert "would overwrite the input" in run("notes", "--format", "text", "-o", "notes/0.md").stderr

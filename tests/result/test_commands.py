import json

import pytest
from click.testing import CliRunner

import carrotpy
from carrotpy.cli import main
from carrotpy.features.embeddings import ENGLISH_MODEL
from tests.files.samples import as_csv
from tests.result.test_embeddings import needs_models
from tests.result.trees import TEXTS

NEW = ["Password reset does not work", "Volcanoes of Iceland"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, texts in ("old.csv", TEXTS), ("new.csv", NEW):
        rows = (
            [text, f"Our agent's remark, which is much longer, number {n}"] for n, text in enumerate(texts)
        )
        (tmp_path / name).write_bytes(as_csv([["Asked", "Description"], *rows]))
    (tmp_path / "lines.txt").write_text("\n".join(NEW))
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize("file", ["new.csv", "lines.txt"])
def test_new_records_are_counted_under_saved_and_edited_groups(run, file):
    assert run("cluster old.csv --snippet-field Asked --title-field= -o themes.carrot").exit_code == 0
    saved = carrotpy.load("themes.carrot")
    passwords = saved.assignments[6]
    saved.rename(passwords, "Logging in").save("themes.carrot")
    reply = json.loads(run(f"assign themes.carrot {file} --format json").stdout)
    assert reply["assignments"] == [passwords, -1]
    assert [document["snippet"] for document in reply["documents"]] == NEW
    assert "Logging in (1)" in run(f"assign themes.carrot {file}").stdout
    assert "Logging in" in run(f"assign themes.carrot {file} --format csv").stdout.splitlines()[1]


def test_a_file_that_is_not_a_saved_result_is_named_and_none_is_overwritten(run):
    assert "old.csv is not a saved carrotpy result" in run("assign old.csv new.csv").stderr
    run("cluster old.csv -o themes.carrot")
    assert "would overwrite the input" in run("assign themes.carrot new.csv -o themes.carrot").stderr


@needs_models
def test_a_model_is_saved_with_its_groups_and_embeds_new_records(run):
    run("cluster old.csv --snippet-field Asked --title-field= --model auto -o themes.carrot")
    run("assign themes.carrot new.csv -o new.carrot")
    run("search jaguar --model all-MiniLM-L6-v2 -o jaguar.carrot")
    for name, count in ("themes", len(TEXTS)), ("new", len(NEW)), ("jaguar", 70):
        vectors, model = carrotpy.load(f"{name}.carrot").embeddings
        assert (vectors.shape, model) == ((count, 384), ENGLISH_MODEL)

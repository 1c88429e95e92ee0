"""The grid, the paper's experiment and `carrotpy sweep`."""

import json
import sys
from itertools import product
from statistics import fmean

import pytest

import carrotpy
from carrotpy import Parameters, Pipeline
from carrotpy.evaluation import experiment
from carrotpy.evaluation.grid import grid
from carrotpy.evaluation.measures import q2, score
from carrotpy.evaluation.sets import read_set

STC = Parameters(algorithm="stc")


def test_each_cell_is_what_a_fresh_call_gives(saved, tasks):
    search = read_set(saved(tasks))[0]
    thresholds, scores = [0.0, 0.5, 1.0], [0.0, 10.0, 1e9]
    rows = grid(Pipeline(search.documents, search.query), STC, thresholds, scores, search.topics)
    for (row, least), (column, threshold) in product(enumerate(scores), enumerate(thresholds)):
        fresh = carrotpy.cluster(
            search.documents, search.query, algorithm="stc", merge_threshold=threshold, min_base_score=least
        )
        assert rows[row][column] == (threshold, least, len(fresh.clusters), q2(search.topics, fresh.clusters))
    assert (rows[0][1].groups, rows[0][1].q2, rows[2][1].groups) == (2, pytest.approx(1), 0)


def test_a_grid_needs_no_labels():
    assert grid(Pipeline([]), STC, [0.5], [1.0]) == [[(0.5, 1.0, 0, None)]]


def test_each_point_is_the_mean_of_fresh_calls(saved, tasks):
    searches = read_set(saved(tasks))
    points = list(experiment.run(searches, STC, steps=2).records())
    assert sum(point["figure"] == 2 for point in points) == 2 * 2 * 10 < len(points)
    for point in points:
        chosen = {
            name: value
            for name, value in point.items()
            if name in Parameters.model_fields.keys() - {"groups"}
        }
        fresh = [
            score(s, carrotpy.cluster(s.documents, s.query, algorithm="stc", **chosen).clusters)
            for s in searches
        ]
        for measure in experiment.MEASURES:
            assert point[measure] == pytest.approx(fmean(getattr(scores, measure) for scores in fresh))


def test_english_has_no_curves_for_the_quasi_stemmer(saved, tasks):
    curves = experiment.run(read_set(saved(tasks[:1])), STC, steps=2).curves
    assert {name.stemmer for name in curves} == {"dictionary", "none"}


@pytest.mark.parametrize(("image", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_command_draws_both_figures(run, saved, tasks, tmp_path, image, opening):
    pytest.importorskip("matplotlib")
    path = saved(tasks, "a$^$b.jsonl")  # not to be read as a formula
    result = run("sweep", path, "--into", tmp_path / "new", "--steps", 3, "--image", image)
    assert "dictionary stemmer, stop list" in result.stdout
    for subject in "preprocessing", "parameters":
        assert (tmp_path / "new" / f"a$^$b-{subject}.{image}").read_bytes().startswith(opening)


def test_flags_choose_the_search_the_axis_and_the_preprocessing(run, saved, tasks, tmp_path):
    pytest.importorskip("matplotlib")
    flags = "--query", "Zamek", "--min-base-score", 2, "--merge-threshold", 0.3, "--stemmer", "quasi"
    report = json.loads(run("sweep", saved(tasks), "--into", tmp_path, "--format", "json", *flags).stdout)
    points = report["points"]
    assert report["searches"] == 1
    assert min(point["min_base_score"] for point in points) == 2
    assert {point["merge_threshold"] for point in points if point["figure"] == 1} == {0.3}
    assert {point["stemmer"] for point in points if point["figure"] == 2} == {"none", "quasi"}


def test_what_cannot_be_swept_is_refused(run, saved, tasks, tmp_path):
    pytest.importorskip("matplotlib")

    def refusal(lines, *flags):
        return run("sweep", saved(lines), "--into", tmp_path, *flags, status=1).stderr

    results = tasks[0]["results"]
    assert "No search has the query 'puma'" in refusal(tasks, "--query", "puma")
    assert "two or more subtopics" in refusal([tasks[0] | {"results": results[:4]}])
    assert "nothing to sweep" in refusal([tasks[0] | {"results": results[3:5]}])


def test_a_missing_matplotlib_names_the_extra(run, saved, tasks, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    monkeypatch.delitem(sys.modules, "carrotpy.evaluation.figures", raising=False)
    monkeypatch.delattr("carrotpy.evaluation.figures", raising=False)
    assert "pip install -e '.[plot]'" in run("sweep", saved(tasks), status=1).stderr

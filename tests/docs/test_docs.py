import re
import shlex
from pathlib import Path

import click
import pytest

from carrotpy.cli import main
from tests.docs import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted(Path(__file__).with_name("released").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language, pages=PAGES):
    return pytest.mark.parametrize(
        "page", [p for p in pages if blocks(p, language)], ids=lambda page: page.relative_to(ROOT).as_posix()
    )


@pages_with("python", [page for page in [*PAGES, *RELEASED] if page.stem != "walkthroughs"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 2


@pages_with("sh")
def test_the_commands_shown_have_the_flags_shown(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    for words in (shlex.split(line, comments=True) for line in lines if line.startswith("carrotpy ")):
        command = main
        for word in words[1:]:
            if isinstance(command, click.Group):
                command = command.get_command(click.Context(command), word)
                assert command, words
            elif word.startswith("--"):
                assert any(word.split("=")[0] in (*p.opts, *p.secondary_opts) for p in command.params), words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_parameter_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page()

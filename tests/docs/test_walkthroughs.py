import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from carrotpy.cli import main

DOCS = Path(__file__).parents[2] / "docs"
_, *SECTIONS = (DOCS / "walkthroughs.md").read_text("utf-8").split("\n## ")


def worded_lines(text):
    return [line.split() for line in text.splitlines() if re.search(r"\w", line)]


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_a_walkthrough_prints_what_it_shows(section, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    assert "text" in dict(blocks)
    printed = ""
    for language, block in blocks:
        if language == "python":
            exec(block, {})
        elif language == "text":
            assert worded_lines(printed) == worded_lines(block)
        else:
            for _, *words in map(shlex.split, block.splitlines()):
                outcome = CliRunner().invoke(main, words, catch_exceptions=False)
                assert outcome.exit_code == 0, outcome.output
                assert "--output" not in words or Path(words[-1]).stat().st_size
                printed = outcome.stdout

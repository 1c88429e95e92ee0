"""The kernel cache, tried in new processes on a kernel that takes a constant and a step from another file."""

import json
import os
import subprocess
import sys

import numba
import pytest

from carrotpy import precompiler
from tests.signatures import describe

STEPS = """
from carrotpy.kernels import subkernel
FACTOR = 2
@subkernel
def step(value):
    return value + 1
"""
PROGRAM = """
from carrotpy.kernels import kernel
from steps import FACTOR, step
@kernel
def scaled(value):
    return FACTOR * step(value)
print(scaled(10))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "steps.py").write_text(STEPS)
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(preamble=""):
        """What the program prints, and whether it compiled."""
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", f"{preamble}\nimport program"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        return int(done.stdout), "Compiling" in done.stderr

    return run


def test_an_edit_in_another_file_is_noticed(run, tmp_path):
    assert [run(), run()] == [(22, True), (22, False)]
    assert run("import steps; steps.FACTOR = 3") == (33, True)
    (tmp_path / "steps.py").write_text(STEPS.replace("+ 1", "+ 2"))
    assert run("import steps; steps.FACTOR = 3") == (36, True)


def test_a_damaged_cache_is_made_again(run, tmp_path):
    run()
    for pattern, damage in [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[: len(data) // 2]),
        ("*.nbc", lambda data: data[:300] + bytes(2_000) + data[2_300:]),
    ]:
        (file,) = tmp_path.glob(f"cache/**/{pattern}")
        file.write_bytes(damage(file.read_bytes()))
        assert run() == (22, True)
    assert run() == (22, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of files")
def test_a_full_disk_only_costs_time(run):
    assert run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))") == (22, True)
    assert run()[0] == 22


def test_kernels_run_when_no_folder_can_be_written(run, tmp_path):
    (tmp_path / "file").touch()
    preamble = "import carrotpy.kernels as k, pathlib; k._roots = lambda: [pathlib.Path('file')]"
    assert run(preamble)[0] == 22


def test_a_kernel_compiled_ahead_is_not_compiled_again(run, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM.replace("print(", "import sys\nprint(22 if sys.ahead else "))
    ahead = (
        "import sys; sys.ahead = 1; import program, carrotpy.kernels as k; k.compile_for(program.scaled, [1])"
    )
    assert run(ahead) == (22, True)
    (code,) = tmp_path.glob("cache/**/*.nbc")
    assert run("import sys; sys.ahead = 0") == (22, False)
    assert list(tmp_path.glob("cache/**/*.nbc")) == [code]


def test_the_list_of_signatures_is_current():
    """If not, run: python -m tests.signatures"""
    current = subprocess.check_output([sys.executable, "-m", "tests.signatures", "--print"], text=True)
    assert sorted(current.splitlines()) == sorted(precompiler.SIGNATURES.read_text("utf-8").splitlines())
    for _, *arguments in map(json.loads, current.splitlines()):
        assert [describe(numba.typeof(precompiler.example(own))) for own in arguments] == arguments

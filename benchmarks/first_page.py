"""Time a fresh install, from starting `carrotpy serve` to the first page of groups, and then a second start.

The checkout is installed in a temporary folder, with no compiled kernel and an empty home. Its dependencies
are those of this environment, and the time to download and install is left out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving import Call, connect, free_port, send
from benchmarks.tables import heading, row, section

ROOT = Path(__file__).parents[1]
SOURCES = ("carrotpy", "dictionaries", "static", "templates")
PATIENCE_SECONDS = 300

# What to ask for, and what shows that it has come. They are awaited in this order.
STAGES = {
    "First reply": ("/?q=jaguar", b"<html"),
    "Groups": ("/?q=jaguar", b'id="clusters"'),
    "All compiled": ("/healthz", b'"ok"'),
}


def install(folder: Path) -> Path:
    """From a copy, so that building leaves nothing in the checkout."""
    source, site = folder / "source", folder / "site"
    for name in SOURCES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True, capture_output=True)
    return site


def stages(site: Path, home: Path) -> list[float]:
    """The seconds from the command to each stage."""
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    environment |= {"HOME": str(home), "TMPDIR": str(home)}
    command = [sys.executable, "-m", "carrotpy", "serve", f"--port={port}"]
    times, start = [], time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # `python -m` looks in the working folder first, so it runs the copy.
    with subprocess.Popen(command, cwd=site, env=environment, **quiet) as server, connect(port) as connection:
        try:
            for path, sign in STAGES.values():
                while sign not in send(connection, Call("", path))[1]:
                    if server.poll() is not None or time.perf_counter() - start > PATIENCE_SECONDS:
                        sys.exit(f"The server gave no answer to {path}.")
                    time.sleep(0.1)
                times.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return times


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as folder:
        site = install(Path(folder))
        section("From the command to the first page, in seconds")
        heading("Start", *STAGES)
        for start in ("fresh install", "second"):
            row(start, *stages(site, Path(folder)))


if __name__ == "__main__":
    main()

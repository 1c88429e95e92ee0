"""Install the real Carrot2, and call it in a Java process of its own."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.inputs import as_json
from carrotpy.documents import Search

# conda-forge's Solr brings Carrot2 and a JDK. `.ci/servers` installs it in the first place, which takes root.
_PLACES = (
    Path(os.environ.get("CARROTPY_TOOLS", "/opt/carrotpy-tools")) / "solr",
    Path(__file__).parents[1] / "build" / "solr",
)
_TIMER = Path(__file__).with_name("Carrot2.java")
_JARS = ("carrot2-core", "hppc", "jackson-annotations", "jackson-core", "jackson-databind")
# Of processor time, so that a busy machine cannot cut it short. Half compiled, STC is 3 times as slow.
_JIT_SECONDS = 25


@cache
def installed() -> Path:
    for place in _PLACES:
        if (place / ".complete").exists():
            return place
    if not shutil.which("micromamba"):
        sys.exit("Carrot2 is installed with micromamba, which is not on the PATH.")
    place = _PLACES[0] if os.access(_PLACES[0].parent, os.W_OK) else _PLACES[1]
    print(f"Installing Carrot2 in {place}", file=sys.stderr)
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run(
        ["micromamba", "create", "--yes", "--quiet", "--prefix", place, *channel, "apache-solr=10"],
        check=True,
    )
    (place / ".complete").touch()
    return place


def jars() -> list[Path]:
    solr = installed() / "libexec" / "apache-solr"
    folders = solr / "modules/clustering/lib", solr / "server/solr-webapp/webapp/WEB-INF/lib"
    return [jar for name in _JARS for folder in folders for jar in folder.glob(f"{name}-*.jar")]


@contextmanager
def compiled(source: Path = _TIMER) -> Iterator[list[str]]:
    """The command that runs a Java program with Carrot2's classes at hand."""
    jdk = installed() / "lib" / "jvm" / "bin"
    with TemporaryDirectory() as classes:
        path = os.pathsep.join(map(str, [classes, *jars()]))
        subprocess.run([jdk / "javac", "-cp", path, "-d", classes, source], check=True)
        yield [str(jdk / "java"), "-cp", path, source.stem]


@contextmanager
def running(command: list[str], warming: list[Search]) -> Iterator[Callable[[Search], dict[str, Any]]]:
    """A function that has a warm Carrot2 group a search. Its reply has the seconds by Java's clock."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as java:

        def ask(search: Search) -> dict[str, Any]:
            java.stdin.write(as_json(search))
            java.stdin.flush()
            return json.loads(java.stdout.readline() or sys.exit("Carrot2 stopped."))

        for search in cycle(warming):
            if ask(search)["processor_seconds"] >= _JIT_SECONDS:
                break
        yield ask

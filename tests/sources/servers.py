"""Real search servers on loopback, each loaded with the documents given. `.ci/servers` installs them."""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

from tests.server.programs import free_port, require

TOOLS = Path(os.environ.get("CARROTPY_TOOLS", "/opt/carrotpy-tools"))
MEDIAWIKI = Path("/usr/share/mediawiki")
NOBODY = 65534


def need(*programs):
    for program in programs:
        require(shutil.which(program) or Path(program).exists(), f"{program}: run .ci/servers install")


@contextmanager
def running(command, folder, ready, environment, **options):
    """Run a server until the block ends; the block starts once the address `ready` answers."""
    log = folder / "server.log"
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    with log.open("wb") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output, **options
        )
    try:
        deadline = time.monotonic() + 120
        while not _answers(ready):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.25)
        yield
    finally:
        server.kill()
        server.wait()


def _answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.HTTPError:
        return False


@contextmanager
def opensearch(folder, records):
    prefix = TOOLS / "opensearch"
    home = prefix / "libexec/opensearch"
    need(home / "bin/opensearch")
    shutil.copytree(home / "config", folder / "config")
    (folder / "config/jvm.options").write_text(
        "".join(
            line for line in (home / "config/jvm.options").read_text().splitlines(True) if "logs/" not in line
        )
    )
    account = {}
    if os.getuid() == 0:  # OpenSearch refuses root
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        for path in [folder, *folder.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
    port = free_port()
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    environment = {
        "OPENSEARCH_JAVA_HOME": prefix / "lib/jvm",
        "OPENSEARCH_PATH_CONF": folder / "config",
        "OPENSEARCH_TMPDIR": folder,
        "OPENSEARCH_JAVA_OPTS": "-Xms384m -Xmx384m -XX:TieredStopAtLevel=1",
    }
    command = [home / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
    url = f"http://127.0.0.1:{port}"
    with running(command, folder, f"{url}/_cluster/health?wait_for_status=yellow", environment, **account):
        load_opensearch(f"{url}/articles", records)
        yield url


def load_opensearch(index, records):
    lines = "".join(f'{{"index": {{}}}}\n{json.dumps(record)}\n' for record in records)
    headers = {"Content-Type": "application/x-ndjson"}
    reply = httpx.post(f"{index}/_bulk?refresh=true", content=lines, headers=headers, timeout=120)
    assert not reply.raise_for_status().json()["errors"]


@contextmanager
def solr(folder, records):
    prefix = TOOLS / "solr"
    need(prefix / "bin/solr")
    shutil.copytree(next(prefix.rglob("configsets/_default")), folder / "articles")
    (folder / "articles/core.properties").touch()
    port = free_port()
    environment = {
        "SOLR_HOST_BIND": "127.0.0.1",
        "SOLR_JAVA_HOME": prefix / "lib/jvm",
        "SOLR_LOGS_DIR": folder / "logs",
        "SOLR_PID_DIR": folder,
        "STOP_PORT": free_port(),
        "SOLR_HEAP": "384m",
        "SOLR_OPTS": "-XX:TieredStopAtLevel=1",
    }
    command = [prefix / "bin/solr", "start", "-f", "--user-managed", "--force", "--solr-home", folder]
    url = f"http://127.0.0.1:{port}/solr"
    with running([*command, "--port", str(port)], folder, f"{url}/articles/admin/ping", environment):
        httpx.post(f"{url}/articles/update?commit=true", json=records, timeout=120).raise_for_status()
        yield url


@contextmanager
def mediawiki(folder, records):
    need("php", MEDIAWIKI)
    address = f"127.0.0.1:{free_port()}"
    install = ["php", MEDIAWIKI / "maintenance/install.php", "--dbtype=sqlite", f"--dbpath={folder}"]
    install += [
        f"--confpath={folder}",
        f"--server=http://{address}",
        "--scriptpath=",
        "--extensions=TextExtracts",
    ]
    subprocess.run([*install, "--pass=only-for-this-test", "Tests", "Admin"], check=True, capture_output=True)
    settings = folder / "LocalSettings.php"
    with settings.open("a") as file:
        file.write(f"$wgPingback = false;\n$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}/cache';\n")
    environment = {"MW_CONFIG_FILE": str(settings)}
    pages = [folder / f"{record['title']}.txt" for record in records]
    for page, record in zip(pages, records, strict=True):
        page.write_text(record["text"], encoding="utf-8")
    load = ["php", MEDIAWIKI / "maintenance/importTextFiles.php", *pages]
    subprocess.run(load, env=os.environ | environment, check=True, capture_output=True)
    url = f"http://{address}/api.php"
    command = ["php", "-d", "opcache.enable_cli=1", "-S", address, "-t", MEDIAWIKI]
    with running(command, folder, f"{url}?action=query&format=json", environment):
        yield url


@contextmanager
def searx(folder, records):
    """Its two engines read local tables, of which the spare is empty, in place of the public engines."""
    need("searx-run")
    with closing(sqlite3.connect(folder / "pages.db")) as database, database:
        database.execute("CREATE TABLE pages (title, content, url)")
        shutil.copy(folder / "pages.db", folder / "spare.db")
        database.executemany("INSERT INTO pages VALUES (:title, :text, :url)", records)
    port = free_port()
    shared = "/usr/share/python3-searx"
    engine = {
        "name": "pages",
        "shortcut": "p",
        "engine": "sqlite",
        "database": str(folder / "pages.db"),
        "query_str": "SELECT * FROM pages WHERE content LIKE '%' || :query || '%' ORDER BY rowid",
        "result_template": "default.html",
        "timeout": 10.0,
    }
    settings = {
        "general": {"debug": False, "instance_name": "tests"},
        "brand": {},
        "search": {
            "safe_search": 0,
            "autocomplete": "",
            "default_lang": "",
            "ban_time_on_fail": 0,
            "max_ban_time_on_fail": 0,
        },
        "server": {
            "port": port,
            "bind_address": "127.0.0.1",
            "secret_key": "only-for-this-test",
            "base_url": False,
            "image_proxy": False,
        },
        "ui": {
            "static_path": f"{shared}/static",
            "templates_path": f"{shared}/templates",
            "default_theme": "oscar",
            "default_locale": "",
        },
        "outgoing": {"request_timeout": 10.0},
        "enabled_plugins": [],
        "engines": [
            engine,
            engine | {"name": "spare", "shortcut": "s", "database": str(folder / "spare.db")},
        ],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://127.0.0.1/"},
        "default_doi_resolver": "none",
    }
    (folder / "settings.yml").write_text(json.dumps(settings))  # JSON is YAML
    url = f"http://127.0.0.1:{port}"
    with running(
        ["searx-run"], folder, f"{url}/robots.txt", {"SEARX_SETTINGS_PATH": folder / "settings.yml"}
    ):
        yield url

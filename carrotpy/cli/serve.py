"""`carrotpy serve`: the web app and the service."""

import logging
import socket
from pathlib import Path

import click

from carrotpy.cli.options import config_option
from carrotpy.config import Config
from carrotpy.errors import InputError

EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command("serve")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port to listen on; 0 picks a free one.  [default: 8080]")
@click.option("--fixtures", type=EXISTING, help="A file or folder of saved searches, to offer as a source.")
@click.option("--index", type=EXISTING, help="A local index, to offer as a source.")
@click.option("--model", help="A sentence model that visitors may switch on: auto, a hub name or a folder.")
@config_option
def command(
    host: str | None,
    port: int | None,
    fixtures: Path | None,
    index: Path | None,
    model: str | None,
    config: Config,
) -> None:
    """Run the web app and the service."""
    from carrotpy.web.settings import Settings

    flags = {"host": host, "port": port, "model": model}
    given = {name: value for name, value in flags.items() if value is not None}
    added = {
        kind: {"type": kind, "title": path.name, "path": str(path)}
        for kind, path in {"index": index, "fixtures": fixtures}.items()
        if path
    }
    sources = added | config.sources | added  # first in order, and over a table of the same name
    config = config.model_copy(update={"server": config.server | given, "sources": sources})
    settings = Settings.of(config)

    with _listen(settings.host, settings.port) as listener:  # before the slow imports
        from carrotpy.web.app import create_app
        from carrotpy.web.server import serve

        logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        app = create_app(config)
        click.echo(f"carrotpy is at {_address(listener)}{settings.prefix}/ (Ctrl+C stops it)")
        if not settings.is_private:
            click.echo("Anyone who can reach this port can search every source, with no password.", err=True)
        serve(app, listener, settings, config.limits)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise InputError(f"Cannot listen: {error.strerror}. Try another --port or --host.") from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

"""Who has sent a request, and whether they are still waiting for the reply."""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import IPv6Address, IPv6Network

from flask import has_request_context, request

HAS_LEFT = "carrotpy.has_left"
"""The key in the ASGI scope under which `carrotpy serve` offers its test of the connection."""


def client_at(address: str) -> str:
    """A client is an IPv4 address, or an IPv6 /64 network, all of which one subscriber has."""
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def current_client() -> str:
    return client_at(request.remote_addr or "") if has_request_context() else ""


def departure_test() -> Callable[[], bool]:
    """Tells whether the request's client has hung up. WSGI has no way to ask, so each server has its own."""
    if scope := request.environ.get("asgi.scope"):
        return scope[HAS_LEFT]
    if connection := request.environ.get("gunicorn.socket"):
        return partial(_is_closed, connection)
    return lambda: False


def _is_closed(connection: socket.socket) -> bool:
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        return isinstance(error, ConnectionError)
    except ValueError:  # TLS cannot peek
        return False

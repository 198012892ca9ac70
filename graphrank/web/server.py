"""`serve`: run the service until it is stopped."""

from __future__ import annotations

import ipaddress
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Annotated, Unpack

from graphrank.api.living import LiveFiles, LiveGraph
from graphrank.api.site import UNCUT
from graphrank.api.sources import RuledKeywords, check_keywords
from graphrank.core.atomic import File
from graphrank.core.errors import GraphrankError, InputError
from graphrank.core.file_watch import paths_in
from graphrank.core.interface import option
from graphrank.core.notes import inform
from graphrank.core.options import Count, Option, several
from graphrank.core.progress import hushed

SECONDS_BETWEEN_LOOKS = 0.25


def serve(
    source: Annotated[
        File | Sequence[File] | None, Option(positional=True, repeated=True, metavar="[FILES]...")
    ] = None,
    *,
    title: str | None = None,
    host: str = "127.0.0.1",
    port: Count = 8000,
    allow_host: str | Sequence[str] = (),
    stop: threading.Event | None = None,
    on_start: Callable[[str], None] | None = None,
    **keywords: Unpack[RuledKeywords],
) -> None:
    """Serve live pages and a read-only JSON API, until stopped.

    The answers follow the files or Neo4j, whose stored scores are kept fresh too.

    Args:
        source: Without FILES, it serves Neo4j. In Python, these are paths of files or folders.
        title: The heading; by default the rules' title or the competition, and the season.
        host: The address to listen on. The default lets only this machine ask.
        port: The port to listen on; 0 takes a free one.
        allow_host: Names by which others may reach the service, such as that of a proxy.
        stop: An event that ends the service when it is set.
        on_start: Called with the service's address once it listens.
        **keywords: competition, season, division, conference, before, rules, and those of `read`.

    Commands:
        graphrank serve results.csv --rules league.toml
        graphrank serve --host 0.0.0.0 --allow-host rankings.example.org

    Example:
        >>> import threading, urllib.request
        >>> done = threading.Event()
        >>> def ask(address):
        ...     print(urllib.request.urlopen(f"{address}/health").status)
        ...     done.set()
        >>> graphrank.serve("examples/league.csv", port=0, stop=done, on_start=ask)
        200
    """
    check_keywords(keywords, RuledKeywords)
    try:
        import uvicorn

        from graphrank.web.app import application
        from graphrank.web.service import Service
    except ModuleNotFoundError:
        raise GraphrankError('The service needs FastAPI. Run: pip install ".[serve]"') from None
    is_stored = source is None or (isinstance(source, Sequence) and not source)
    stop = stop or threading.Event()
    with _listening(host, port) as listener:
        uncut = keywords | UNCUT
        live = LiveGraph(uncut) if is_stored else LiveFiles(paths_in(source), uncut)
        service = Service(live, {**keywords, "title": title})
        bound, port, *_ = listener.getsockname()
        hosts = {name.lower() for name in ("localhost", host, *several(allow_host))}
        app = application(service, hosts, public=not ipaddress.ip_address(bound).is_loopback)
        server = uvicorn.Server(
            uvicorn.Config(
                app,
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=2,
            )
        )
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            with closing(service.workers), hushed():
                address = f"http://{f'[{bound}]' if ':' in bound else bound}:{port}"
                service.workers.first_start.result()
                inform("Serving at %s, with the API at %s/docs.", address, address)
                if on_start:
                    on_start(address)
                while not stop.wait(SECONDS_BETWEEN_LOOKS):
                    service.look()
        finally:
            server.should_exit = True
            thread.join()


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {str(error).partition(' (')[0]}. "
            f"Choose another {option('port')} or {option('host')}."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener

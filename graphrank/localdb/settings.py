"""The private server's ports, memory and settings."""

import os
import socket
from contextlib import ExitStack, suppress
from typing import NamedTuple

import psutil

from graphrank.core.errors import ServerError

LOOPBACK = "127.0.0.1"
MOST_GIGABYTES = 9.0
LEAST_GIGABYTES = 0.5
SETTINGS = {
    "server.default_listen_address": LOOPBACK,
    "server.default_advertised_address": LOOPBACK,
    "server.https.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "server.directories.import": "import",  # or LOAD CSV could read any of the user's files
    # Neo4j's estimate would refuse the scores of 200,000 nodes, which do fit in 2 GB.
    "dbms.memory.transaction.total.max": "0",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # or a stop takes 10 s
    "db.shutdown_transaction_end_timeout": "100ms",  # a backup stops it holding our lock
}


class Ports(NamedTuple):
    bolt: int
    http: int


USUAL_PORTS = Ports(7687, 7474)
ANY_PORTS = Ports(0, 0)


def free_ports(*choices: Ports) -> Ports:
    """The first of `choices` that is free; ports of the system's choosing if none is."""
    for choice in choices:
        with suppress(OSError):
            # Some systems would let us bind loopback in front of a listener on all addresses.
            _bind("", choice)
            return _bind(LOOPBACK, choice)
    return _bind(LOOPBACK, ANY_PORTS)


def _bind(host: str, ports: Ports) -> Ports:
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.socket()) for _ in ports]
        for probe, port in zip(probes, ports, strict=True):
            # Connections that linger from our last run do not make a port busy.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((host, port))
        return Ports(*(probe.getsockname()[1] for probe in probes))


class Megabytes(NamedTuple):
    """Ceilings: the server takes memory only as the graph needs it."""

    heap: int
    page_cache: int


def memory() -> Megabytes:
    present = psutil.virtual_memory().total / 2**30
    gigabytes = min(MOST_GIGABYTES, 0.75 * present)
    if asked := os.environ.get("GRAPHRANK_MEMORY"):
        gigabytes = float(asked) if asked.replace(".", "", 1).isdecimal() else 0
        if not LEAST_GIGABYTES <= gigabytes < present:
            raise ServerError(
                f"GRAPHRANK_MEMORY is '{asked}'. "
                f"Give a number of gigabytes from {LEAST_GIGABYTES} to under {present:.1f}."
            )
    third = int(gigabytes * 1024 / 3)
    return Megabytes(heap=2 * third, page_cache=third)


def java_options() -> list[str]:
    opened = ["java.nio", "java.io", "sun.nio.ch", "java.util.concurrent"]
    return [
        f"-Xmx{memory().heap}m",
        "-XX:+UseParallelGC",  # bulk loads want throughput rather than short pauses
        "-XX:MetaspaceSize=256m",  # or loading Neo4j's classes sets off several full collections
        # The jars' checksums are verified, so their classes need not be at each start.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:-BytecodeVerificationRemote",
        "-XX:-PrintWarnings",
        "-XX:+ExitOnOutOfMemoryError",  # the next command then gets a sound server
        "-Dfile.encoding=UTF-8",
        "-Dlog4j2.disable.jmx=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
    ]


def configuration(ports: Ports) -> str:
    """The text of neo4j.conf."""
    bolt, http = (f"{LOOPBACK}:{port}" for port in ports)
    # With telemetry off, Browser would still call on outside fonts and trackers.
    browser_policy = (
        "default-src 'self'; script-src 'self'; img-src 'self' data:; font-src 'self'; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; "
        f"frame-ancestors 'none'; connect-src 'self' ws://{bolt} ws://localhost:{ports.bolt}"
    )
    settings = SETTINGS | {
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.memory.pagecache.size": f"{memory().page_cache}m",
        "dbms.security.http_static_content_security_policy_header": browser_policy,
    }
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    return "# graphrank rewrites this file at each start.\n" + "".join(lines)

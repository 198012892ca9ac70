"""Links that open Neo4j Browser with the connection and a query filled in."""

import os
from collections.abc import Mapping
from urllib.parse import quote, urlencode, urlsplit

HOSTED_BROWSER = "https://browser.neo4j.io/"  # for Aura, which serves no Browser of its own


def link(cypher: str, uri: str, username: str, database: str | None) -> str:
    """The address of another server's Browser, with the query in it."""
    arguments = {**({"db": database} if database else {}), "cmd": "edit", "arg": cypher}
    return address(_browser_beside(uri), uri, username, arguments)


def address(browser: str, uri: str, username: str, arguments: Mapping[str, object]) -> str:
    scheme, _, server = uri.partition("://")
    every = {"dbms": f"{scheme}://{username}@{server.partition('?')[0]}", **arguments}
    return f"{browser}?{urlencode(every, safe=':/@', quote_via=quote)}"


def _browser_beside(uri: str) -> str:
    if chosen := os.environ.get("GRAPHRANK_BROWSER_URL"):
        return chosen
    parts = urlsplit(uri)
    host = parts.hostname or ""
    if host.endswith(".neo4j.io"):
        return HOSTED_BROWSER
    host = f"[{host}]" if ":" in host else host
    secure = "+s" in parts.scheme
    return f"https://{host}:7473/browser/" if secure else f"http://{host}:7474/browser/"

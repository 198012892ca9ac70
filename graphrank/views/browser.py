"""Links that open Neo4j Browser with the connection and a query filled in."""

import os
from collections.abc import Mapping
from urllib.parse import quote, urlencode, urlsplit

HOSTED_BROWSER = "https://browser.neo4j.io/"  # for Aura, which serves no Browser of its own


def link(cypher: str, uri: str, username: str, database: str | None) -> str:
    """The address of another server's Browser, with the query in it."""
    arguments = {**({"db": database} if database else {}), "cmd": "edit", "arg": cypher}
    return _address(_browser_beside(uri), uri, username, arguments)


def view_link(view: str, values: Mapping[str, object], uri: str, username: str, url: str) -> str:
    """The private server's Browser knows the views, so this only names one."""
    return _address(f"{url}/browser/", uri, username, {"draw": view, **values})


def _address(browser: str, uri: str, username: str, arguments: Mapping[str, object]) -> str:
    scheme, _, address = uri.partition("://")
    every = {"dbms": f"{scheme}://{username}@{address.partition('?')[0]}", **arguments}
    return f"{browser}?{urlencode(every, safe=':/@', quote_via=quote)}"


def _browser_beside(uri: str) -> str:
    if chosen := os.environ.get("GRAPHRANK_BROWSER_URL"):
        return chosen
    address = urlsplit(uri)
    host = address.hostname or ""
    if host.endswith(".neo4j.io"):
        return HOSTED_BROWSER
    host = f"[{host}]" if ":" in host else host
    secure = "+s" in address.scheme
    return f"https://{host}:7473/browser/" if secure else f"http://{host}:7474/browser/"

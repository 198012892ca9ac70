"""The HTTP side: addresses, headers, and who may ask."""

import ipaddress
import json
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi_offline import FastAPIOffline
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from graphrank.api.living import LiveGraph
from graphrank.views.pages.rendering import policy, render, with_status
from graphrank.web import pages, records
from graphrank.web.questions import MEDIA, Answer, Question, refusal
from graphrank.web.service import Service

UNFRAMED = "; frame-ancestors 'none'"


def application(service: Service, hosts: Collection[str], *, public: bool) -> ASGIApp:
    """It answers to the names in `hosts` and to loopback addresses; if `public`, to any address."""
    app = FastAPIOffline(
        title="graphrank",
        version=version("graphrank"),
        description="Each address gives the records that its command prints with `--format json`.",
        redoc_url=None,
        servers=[{"url": "."}],
        swagger_ui_parameters={"validatorUrl": None},
    )
    stored = isinstance(service.source, LiveGraph)
    for question in [*records.questions(stored=stored), *pages.QUESTIONS]:
        app.get(
            question.path,
            name=question.summary,
            summary=question.summary,
            tags=["queries" if "/query" in question.path else "commands"],
            openapi_extra={"parameters": question.parameters()},
            include_in_schema=not question.is_page and (stored or not question.of_graph),
        )(_endpoint(service, question))

    @app.get("/health", summary="Whether the answers are up to date", tags=["service"])
    async def health() -> dict[str, Any]:
        return service.health()

    @app.get("/status", include_in_schema=False)
    async def status(request: Request) -> dict[str, str]:
        """What an open page asks every second."""
        return {"version": service.version, "notice": service.notice(request.query_params)}

    @app.exception_handler(404)
    async def lost(request: Request, _: Exception) -> Response:
        if request.url.path.startswith("/api/"):
            return _response(refusal(404, "There is no such address. /docs lists them."), {})
        return _page(service, request, refusal(404, "There is no page at this address."), {})

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if _is_ours(Headers(scope=scope).get("host", ""), hosts, public):
            if scope["path"] == "/docs":
                scope["root_path"] = "."  # its addresses are then relative, as a proxy needs
            return await app(scope, receive, send)
        message = "The service does not answer to this name. Start it with --allow-host NAME."
        await _response(refusal(400, message), {})(scope, receive, send)

    return guarded


def _endpoint(service: Service, question: Question) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        version = service.version
        answer = await service.answer(question, request.query_params.multi_items())
        headers = {"Content-Security-Policy": "default-src 'none'" + UNFRAMED}
        if stale := service.staleness(request.query_params):
            headers |= {"Graphrank-Stale": stale[0], "Graphrank-Age": str(stale[1])}
        if question.is_page:
            return _page(service, request, answer, headers, version)
        return _response(answer, headers)

    return endpoint


def _page(
    service: Service, request: Request, answer: Answer, headers: dict[str, str], version: str = ""
) -> Response:
    """A refusal becomes a page too, with the search at hand."""
    path, asked = request.url.path, request.query_params
    text = answer.text
    if answer.status != 200 and answer.media_type != MEDIA["html"]:
        message, root = json.loads(text)["error"], "./" + "../" * (path.count("/") - 1)
        text = render("failure", message=message, root=root, typed=asked.get("name", ""))
        answer = answer._replace(media_type=MEDIA["html"])
    framing = "" if path.startswith("/embed/") else UNFRAMED
    headers["Content-Security-Policy"] = policy(live=True) + framing
    text = with_status(text, version or service.version, service.notice(asked))
    return _response(answer._replace(text=text), headers)


def _response(answer: Answer, headers: dict[str, str]) -> Response:
    headers |= {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
    headers["Graphrank-Notes"] = answer.notes
    body = answer.text.encode(errors="backslashreplace")
    return Response(body, answer.status, headers, answer.media_type)


def _is_ours(header: str, hosts: Collection[str], public: bool) -> bool:
    """Whether a request's Host header names this service.

    Another site could point a name of its own at us, and so read our answers in a browser.
    """
    with suppress(ValueError):
        name = (urlsplit(f"//{header}").hostname or "").rstrip(".")
        return name in hosts or ipaddress.ip_address(name).is_loopback or public
    return False

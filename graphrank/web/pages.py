"""The addresses of the pages."""

from functools import partial
from typing import Any

from cachetools import LRUCache, cached

from graphrank.api.commands import COMMANDS
from graphrank.api.pages import PATHS, Page
from graphrank.api.site import Edition, Site
from graphrank.core.games import POOL
from graphrank.core.options import Option
from graphrank.web.questions import MEDIA, Answer, Question

# Every page takes these and carries them on, so that a deduction or a day holds for all.
SHARED = {name: each for name, each in COMMANDS["simulate"].options.items() if name != "stakes"}
SHARED["method"] = COMMANDS["rank"].options["method"]
PAIRING = [COMMANDS["predict"].options[name] for name in ("first", "second", "site", "players")]
OWN = {"competitor": [Option("name"), Option("id")], "matchup": PAIRING}
MOST_SITES_KEPT = 2


def _page(path: str, edition: Edition, given: dict[str, Any]) -> Answer:
    carried = {name: given.pop(name) for name in SHARED if name in given and name not in POOL}
    page = Page(_site(edition, carried), path, given)
    text = page.text()
    return Answer(MEDIA["json" if path == "names" else "html"], text, page.status, not page.sequel)


# A site that is kept holds on to its edition, so no other edition can have that one's id.
@cached(LRUCache(MOST_SITES_KEPT), key=lambda edition, carried: (id(edition), repr(carried)))
def _site(edition: Edition, carried: dict[str, Any]) -> Site:
    return Site(edition, carried)


def _question(path: str) -> Question:
    options = [*SHARED.values(), Option("among"), Option("more", kind=int), *OWN.get(path, ())]
    return Question(f"/{path}", f"/{path}", options, partial(_page, path), is_page=True)


QUESTIONS = [_question(path) for path in PATHS]

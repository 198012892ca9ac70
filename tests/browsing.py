"""What the tests of the report and of the service's pages share."""

from contextlib import contextmanager

from tests.chromium import PATIENCE


@contextmanager
def watched(page, *allowed):
    """Fail if a script does, if a name runs as one, or if anything else is asked for."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Content Security" in message.text and faults.append(message),
        "request": lambda sent: sent.url.startswith((*allowed, "data:")) or faults.append(sent.url),
    }
    page.set_default_timeout(PATIENCE)
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield page
        assert page.evaluate("window.hacked") is None
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert faults == []


def names(page, card):
    return page.locator(f"#{card} td.name > a:visible").all_inner_texts()

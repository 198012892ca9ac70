import os
import select
import sys
import time

import pytest

from graphrank.core import progress as module
from graphrank.core.progress import hushed, progress


@pytest.fixture
def terminal(monkeypatch):
    """A function that makes standard error a terminal, and gives one to read what it shows."""
    monkeypatch.setattr(module, "SECONDS_BEFORE_SHOWING", 0.05)
    monkeypatch.setattr(module, "SECONDS_PER_FRAME", 0.01)
    monkeypatch.setattr(module, "SHORTEST_NAMED", 0)
    monkeypatch.setattr("multiprocessing.parent_process", lambda: None)
    monkeypatch.setenv("TERM", "xterm")
    screen, device = os.openpty()

    def shown(until=None):
        text = b""
        while select.select([screen], [], [], 30 if until else 0)[0]:
            text += os.read(screen, 10_000)
            if until and until.encode() in text:
                break
        return text.decode(errors="replace")

    with os.fdopen(device, "w") as stream:

        def attach():
            monkeypatch.setattr(sys, "stderr", stream)
            return shown

        yield attach
    os.close(screen)


def test_work_shows_although_it_never_reports_and_its_label_stays_text(terminal):
    shown = terminal()
    with progress("[red]Waiting"):
        assert "[red]Waiting" in shown(until="Waiting")


def test_the_outermost_work_that_can_be_measured_is_shown(terminal):
    shown = terminal()
    with progress("Working"), progress("Seasons", 3), progress("Games", 100):
        assert "Games" not in shown(until="Seasons")


def test_nothing_shows_while_hushed_or_after_the_work(terminal):
    shown = terminal()
    with progress("Waiting"), hushed():
        shown()
        time.sleep(0.2)
        assert shown() == ""
    shown()
    time.sleep(0.2)
    assert shown() == ""


def test_a_file_gets_no_progress(monkeypatch, capsys):
    monkeypatch.setattr(module, "SECONDS_BEFORE_SHOWING", 0)
    with progress("Waiting", 2) as advance:
        advance(1)
        time.sleep(0.2)
    assert capsys.readouterr().err == ""

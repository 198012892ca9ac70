"""Debian's Firefox, headless and looking up no host.

Playwright needs a Firefox of its own, so this speaks Marionette, which every Firefox knows.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.chromium import PATIENCE

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "fission.autostart": False}


@contextmanager
def firefox(profile):
    """A function that sends a WebDriver command. One that looks for an element waits for it."""
    lines = (f"user_pref({json.dumps(list(pair))[1:-1]});\n" for pair in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    words = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + PATIENCE / 1000
            while not (port.exists() and port.read_text()):
                assert time.monotonic() < deadline, "Firefox did not start."
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                stream = connection.makefile("rb")

                def send(command, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                    connection.sendall(b"%d:%s" % (len(message), message))
                    _, _, error, answer = _received(stream)
                    assert not error, error
                    return answer.get("value")

                _received(stream)  # its greeting
                send("NewSession", timeouts={"implicit": PATIENCE})
                yield send
        finally:
            process.terminate()


def _received(stream):
    return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1), b":")))))

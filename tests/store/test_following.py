import threading

import pytest

import graphrank
from graphrank.api.watching import follow
from graphrank.core.errors import InputError
from graphrank.core.interface import Interface, speaking
from tests.store.processes import finish, start, wait_until
from tests.store.snapshots import results, value

WEEK = "date,home,away,home_score,away_score\n2025-01-04,Ash,Birch,3,1\n"


class Script(threading.Event):
    """Takes a step before every third look, and stops after the last."""

    def __init__(self, steps):
        super().__init__()
        self.turns = (None for _ in steps for _ in range(3))

    def wait(self, timeout=None):
        return next(self.turns, True)


def test_changes_are_loaded_and_bad_or_doubtful_files_change_nothing(database, tmp_path):
    file, loads, second = tmp_path / "games.csv", [], "2025-01-11,Birch,Ash,2,"
    file.write_text(WEEK)

    def steps():
        yield
        file.write_text(WEEK + second + "12")  # with no line break, as Notepad saves it
        yield
        for bad in (second + "1", "2025-01-11,Birch,Birch,2,12\n"):
            for _ in range(2):
                file.write_text(WEEK + bad)
                yield
            assert results(database) == ["Ash>Birch"] * 2
        file.write_text(WEEK + second + "12\n2025-01-18,Birch,Ash,0,1\n")
        yield

    shell = Interface("shell", typed=["load", "--follow", "games.csv", "--interval", "2"])
    with pytest.warns(graphrank.GraphrankWarning) as said, speaking(shell):
        follow(file, stop=Script(steps()), on_load=loads.append)
    question, _ = (str(each.message) for each in said if "Still following" in str(each.message))
    assert "cut off" in question
    assert "\ngraphrank load games.csv --replace\n" in question
    assert [summary["new"].sum() for summary in loads] == [1, 1, 1]
    assert value(database, "MATCH (t:Team {name: 'Ash'}) RETURN t.wins") == 3


def test_the_command_follows_a_folder_and_stops_cleanly(database, tmp_path):
    (tmp_path / "first.csv").write_text(WEEK)
    follower = start("load", "--follow", tmp_path, "--competition", "cup")
    wins = "MATCH (t:Team {name: 'Ash'}) RETURN max(t.wins)"
    try:
        wait_until(lambda: value(database, wins) == 1)
        (tmp_path / "second.csv").write_text(WEEK.replace("04,Ash,Birch", "11,Ash,Cedar"))
        wait_until(lambda: value(database, wins) == 2)
    finally:
        follower.terminate()
    assert finish(follower)[0] == 0


@pytest.mark.parametrize("source", ["-", "missing.csv", []])
def test_only_files_and_folders_can_be_followed(source):
    with pytest.raises(InputError, match="follow"):
        follow(source)

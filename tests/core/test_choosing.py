"""However a question is put, it is about the same competitors in the same pool."""

import datetime

import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import graphrank
from graphrank.core.choosing import latest_of, locate, locate_pairs
from graphrank.core.errors import InputError
from graphrank.core.games import Games, Pool
from graphrank.core.naming import look_up, matches

NAMES = "abcd"
POOLS = [(season, division) for season in ("9", "10") for division in ("125", "133")]
BOUT = st.tuples(st.integers(0, len(POOLS) - 1), st.permutations(range(len(NAMES))), st.booleans())


def meets(bouts, names=NAMES):
    """Everybody is listed in every pool. Each bout is a pool, its sides and whether it is rated."""
    rows = [(*pool, str(id_), name) for pool in POOLS for id_, name in enumerate(names)]
    competitors = pl.DataFrame(rows, ["season", "division", "id", "name"], orient="row")
    table = [
        (4 * pool + one, 4 * pool + other, rated, datetime.date(2009 + pool // 2, 1, 1 + day))
        for day, (pool, (one, other, *_), rated) in enumerate(bouts)
    ]
    return Games.of(
        competitors.with_columns(competition=pl.lit("meets")),
        pl.DataFrame(table, ["winner", "loser", "rated", "date"], orient="row"),
    )


def pool_of(games, **stated):
    pair = {"first": "a", "second": "b", "date": None, "season": None, "division": None} | stated
    types = dict.fromkeys(pair, pl.String) | {"date": pl.Date}
    row = locate_pairs(games, pl.DataFrame([pair], types))["first"][0]
    return games.competitors.select("season", "division").row(row)


@given(st.lists(BOUT, min_size=3, max_size=20), st.booleans())
def test_a_pairing_and_the_same_fixture_get_one_pool_and_one_chance(bouts, is_dated):
    assume(any(rated for *_, rated in bouts))
    games = meets(bouts)
    later = games.table.filter("rated")["date"].max() + datetime.timedelta(25)
    when = {"date": later} if is_dated else {}
    pairs = [("c", "d"), ("A", "b"), ("b", "c")]
    fixtures = pl.DataFrame(pairs, ["home", "away"], orient="row").with_columns(**when)
    listed = graphrank.predict(games, method="colley", fixtures=fixtures).drop("date")
    assert listed.height == len(pairs)
    for row in listed.iter_rows(named=True):
        named = graphrank.predict(games, row["first"], row["second"], "colley", site="home")
        assert named.drop("date").row(0, named=True) == pytest.approx(row)


def test_the_pool_is_the_latest_in_which_both_played_and_then_the_busiest():
    a_b, a_c = (0, 1), (0, 2)
    games = meets([(0, a_b, True), (1, a_b, True), (1, a_c, True), (2, a_c, True), (3, a_b, False)])
    assert locate(games, ["a", "b"]).pool == ("meets", "9", "133")
    assert locate(games, ["a"]).pool == ("meets", "10", "125")
    assert pool_of(games) == ("9", "133")
    assert pool_of(games, division="125") == ("9", "125")
    assert pool_of(games, season="10") == ("10", "125")
    assert pool_of(games, date=datetime.date(2009, 1, 2)) == ("9", "125")
    assert pool_of(games, date=datetime.date(2010, 1, 5)) == ("10", "125")


def test_namesakes_need_an_id():
    games = meets([(0, (0, 1), True), (0, (2, 1), True)], names="abad")
    with pytest.raises(InputError, match=r"Several competitors are named 'a'.*0, 2"):
        locate(games, ["a", "b"])
    with pytest.raises(InputError, match=r"Several competitors are named 'a'.*0, 2"):
        pool_of(games)
    assert pool_of(games, first="2") == ("9", "125")


def test_each_competition_has_its_own_latest_season():
    sizes = {Pool("a", "9", ""): 50, Pool("a", "10", "x"): 1, Pool("a", "10", "y"): 3}
    latest = latest_of(sizes | {Pool("b", "2", ""): 2})
    assert latest == [("a", "10", "y"), ("b", "2", ""), ("a", "10", "x")]


def test_a_name_comes_before_an_id_and_may_be_held_to_a_season():
    known = pl.DataFrame({"name": ["Ann  Lee", "7", "Ann Lee"], "id": ["7", "x", "Y"]})
    found = look_up(known, pl.Series(["7", "nobody", " ann lee", "y"]))
    assert found.rows() == [(0, 1), (2, 0), (2, 2), (3, 2)]
    assert matches(known, pl.Series(["y"]), "id", exact=True).is_empty()
    known = known.with_columns(season=pl.Series(["1", "1", "2"]))
    within = pl.DataFrame({"season": ["2", None]})
    found = matches(known, pl.Series(["ann lee"] * 2), within=within)
    assert sorted(found.rows()) == [(0, 2), (1, 0), (1, 2)]

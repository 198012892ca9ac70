from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

from graphrank.analysis.tournaments import ncaa
from graphrank.analysis.tournaments.engine import chances_to_reach, simulate
from graphrank.analysis.tournaments.formats import Format, Match, Played
from graphrank.analysis.tournaments.groups import PAIRINGS, add_groups
from graphrank.analysis.tournaments.knockout import add_knockout, seed_lines, seeded
from graphrank.analysis.tournaments.odds import Odds
from graphrank.analysis.tournaments.picks import likeliest
from graphrank.analysis.tournaments.under_way import enter
from graphrank.analysis.uncertainty.scorelines import Scorelines
from graphrank.rules.keys import Rules
from tests.helpers import games_of

SCORELINES = Scorelines.lately(games_of("a>b a=b"))


def random_chances(size, seed):
    upper = np.triu(np.random.default_rng(seed).uniform(0.05, 0.95, (size, size)), 1)
    return upper + np.tril(1 - upper.T, -1)


def by_order(size):
    return np.triu(np.ones((size, size)), 1)


def odds_of(beats, at_home=None, *, variance=0.0, draw=0.0):
    at_home = beats if at_home is None else at_home
    win = np.array([beats, at_home, 1 - at_home.T]) * (1 - draw)
    return Odds(win, np.full_like(win, draw), variance * np.eye(len(beats)), SCORELINES, 1.5)


def chances_of(plan, odds, runs=20_000):
    return chances_to_reach(plan, odds, runs, np.random.default_rng(0))


def bouts_of(batch):
    """The round of each game, and its winner and its loser in each run."""
    slots = batch.slots
    return [(match.round, *slots[list(match.places)]) for match, _ in batch.scorelines()]


def knockout(seeds, hosted=False, **terms):
    plan = Format(-np.array(seeds, float) * hosted, Rules(hosted=True, **terms))
    add_knockout(plan, [seeded(dict(enumerate(seeds)))])
    return plan


def groups(count, size=4, advance=None, pairings=None):
    """The entrant at `group + count * place` stands at that place when the lower number wins."""
    plan = Format(np.zeros(count * size), Rules(advance=advance, pairings=pairings))
    members = {str(group): range(group, count * size, count) for group in range(count)}
    add_groups(plan, members)
    return plan


def every_way(tree, beats):
    """Each whole outcome, as its champion and its chance."""
    if isinstance(tree, int):
        return [(tree, 1.0)]
    return [
        (won, chance * other_chance * beats[won, lost])
        for (one, chance), (other, other_chance) in product(*(every_way(t, beats) for t in tree))
        for won, lost in ((one, other), (other, one))
    ]


def played(*games):
    return [Played(winner, loser, bool(drawn), 1, len(drawn), 0) for winner, loser, *drawn in games]


@given(st.lists(st.integers(1, 9), min_size=2, max_size=8), st.integers(0, 99))
def test_without_doubt_a_knockout_agrees_with_playing_out_every_way(seeds, seed):
    beats, plan = random_chances(len(seeds), seed), knockout(seeds)
    champions, chances = zip(*every_way(seeded(dict(enumerate(seeds))), beats), strict=True)
    found = chances_of(plan, odds_of(beats))["champion"]
    assert found == pytest.approx(np.bincount(champions, chances), abs=0.015)
    assert found.sum() == pytest.approx(1)
    picks = likeliest(plan, odds_of(beats))
    assert len(picks) == len(seeds) - 1
    assert prod(pick.probability for pick in picks) == pytest.approx(max(chances))
    assert picks[-1].round == "final"


def test_doubt_about_a_team_lasts_through_its_rounds_and_series():
    beats = np.full((4, 4), 0.5)
    beats[0, 1:], beats[1:, 0] = 0.2, 0.8
    odds = odds_of(beats)
    odds.covariance[0, 0] = 1
    one_game = ndtr(ndtri(0.2) * 2**0.5 + ndtri(np.arange(0.5, 2000) / 2000))
    chances = chances_of(knockout([1, 2, 3, 4]), odds, 100_000)
    assert chances["final"][0] == pytest.approx(0.2)
    assert 0.08 < chances["champion"][0] == pytest.approx(np.mean(one_game**2), abs=0.003)
    series, expected = (
        knockout([1, 2, 3, 4], best_of=[3]),
        np.mean(one_game**2 * (3 - 2 * one_game)),
    )
    assert chances_of(series, odds, 100_000)["final"][0] == pytest.approx(expected, abs=0.004)
    assert likeliest(series, odds)[0].probability == pytest.approx(1 - expected, abs=1e-4)


def test_no_long_shot_has_no_chance():
    beats = by_order(16) * 0.998 + 0.001
    assert chances_of(knockout(range(1, 17)), odds_of(beats), 100)["champion"].min() > 0


def test_the_best_seeds_get_the_byes():
    assert seed_lines(8) == [1, 8, 5, 4, 3, 6, 7, 2]
    assert knockout(range(1, 7)).openers() == [(4, 3), (2, 5)]


def test_hosting_in_the_first_round_only():
    even = np.full((12, 12), 0.5)
    plan = knockout(range(1, 13), True, hosted_rounds=1)
    chances = chances_of(plan, odds_of(even, even * 2))
    assert chances["quarterfinal"] == pytest.approx([1] * 8 + [0] * 4)
    assert chances["champion"][:8] == pytest.approx(1 / 8, abs=0.01)


def test_the_better_seed_has_four_of_seven_at_home():
    even = np.full((2, 2), 0.5)
    plan = knockout([1, 2], True, best_of=[7])
    assert likeliest(plan, odds_of(even, even * 2))[0].probability == pytest.approx(1)
    assert enter(plan, played((0, 1), (1, 0))) == []
    assert likeliest(plan, odds_of(even, even * 2))[0][1:] == (1, 0, pytest.approx(1))


def test_a_double_elimination_group():
    beats = np.full((4, 4), 0.5)
    beats[0, 1:], beats[1:, 0] = 0.6, 0.4
    plan = ncaa.baseball(np.array([[0, 1, 2, 3]]), np.array([0]))
    chances = chances_of(plan, odds_of(beats), 100_000)["super_regional"]
    assert chances == pytest.approx([0.406080, 0.201720, 0.201720, 0.190480], abs=0.004)


def test_only_hosts_have_home_advantage_and_not_at_the_world_series():
    regionals, even = np.arange(64).reshape(16, 4), np.full((64, 64), 0.5)
    plan, odds = ncaa.baseball(regionals, regionals[:, 1]), odds_of(even, even * 2)
    chances = chances_of(plan, odds)
    assert np.flatnonzero(chances["super_regional"] > 0.001).tolist() == list(range(1, 64, 4))
    assert chances["champion"][1::8] == pytest.approx(1 / 8, abs=0.01)
    assert [chance.sum() for chance in chances.values()] == pytest.approx([16, 8, 2, 1])
    assert len(likeliest(plan, odds)) == 16 * 6 + 8 + 2 * 6 + 1


def test_when_seeds_hold_the_top_eight_wrestlers_place_in_order():
    plan, odds = ncaa.wrestling(range(1, 34)), odds_of(by_order(33))
    bouts = {}
    for pick in likeliest(plan, odds):
        bouts.setdefault(pick.round, []).append((pick.winner + 1, pick.loser + 1))
    assert bouts["pigtail"] == [(32, 33)]
    assert bouts["consolation_pigtail"] == [(30, 33)]
    assert bouts["consolation_2"][0] == (15, 17)
    assert bouts["consolation_semifinal"] == [(3, 5), (4, 6)]
    (batch,) = simulate(plan, odds, 3, np.random.default_rng(0))
    assert batch.slots[plan.placings].T.tolist() == [list(range(8))] * 3
    in_last_run = [(name, winner[2] + 1, loser[2] + 1) for name, winner, loser in bouts_of(batch)]
    assert in_last_run == [(name, *pair) for name, pairs in bouts.items() for pair in pairs]
    assert len(in_last_run) == 64


@pytest.mark.parametrize("size", [2, 5, 12, 33, 48])
def test_all_american_chances_fill_the_podium(size):
    plan = ncaa.wrestling(range(1, size + 1))
    chances = chances_of(plan, odds_of(random_chances(size, 1), variance=0.2), 2_000)
    assert chances["all_american"].sum() == pytest.approx(min(size, 8))
    assert (chances["all_american"] >= chances["champion"]).all()


@pytest.mark.parametrize(
    ("count", "advance"), [*PAIRINGS, (12, 32), (2, 4), (3, 8), (5, 16), (5, 12), (7, 9)]
)
def test_groups_fill_each_round_and_keep_their_members_apart_at_first(count, advance):
    plan = groups(count, advance=advance)
    odds = odds_of(random_chances(4 * count, 0), variance=0.1, draw=0.25)
    totals = [round(chance.sum(), 9) for chance in chances_of(plan, odds, 500).values()]
    assert totals[:2] == [count, advance]
    assert totals[-2:] == [2, 1]
    (batch,) = simulate(plan, odds, 2_000, np.random.default_rng(0))
    first_round = next(step.round for step in plan.steps if isinstance(step, Match))
    for name, winner, loser in bouts_of(batch):
        assert name != first_round or (winner % count != loser % count).all()


def test_the_best_thirds_go_on():
    plan = groups(12)
    # Everybody beats those below, but for the thirds of the first four groups, who draw.
    pairs = [(one, other) for one in range(48) for other in range(one + 12, 48, 12)]
    assert enter(plan, played(*(p + ("drawn",) * (24 <= p[0] < 28) for p in pairs))) == []
    chances = chances_of(plan, odds_of(random_chances(48, 0)), 100)["round_of_32"]
    assert np.flatnonzero(chances).tolist() == [*range(24), *range(28, 36)]
    assert set(chances) == {0, 1}


def test_pairings_are_followed():
    picks = likeliest(groups(2, pairings="1a - 3b, 1B-2a"), odds_of(by_order(8)))
    assert [pick[:3] for pick in picks[12:]] == [
        ("semifinal", 0, 5),
        ("semifinal", 1, 2),
        ("final", 0, 1),
    ]


def test_a_series_under_way_needs_only_the_wins_that_are_missing():
    plan = knockout([1, 2], best_of=[7])
    assert enter(plan, played((1, 0), (1, 0), (0, 1), (1, 0))) == []
    chances = chances_of(plan, odds_of(np.full((2, 2), 0.5)))["champion"]
    assert chances == pytest.approx([1 / 8, 7 / 8], abs=0.01)


@pytest.mark.parametrize("later", [[(0, 2)], [(3, 1)], [(0, 2), (3, 1)]])
def test_a_shoot_out_went_to_the_side_that_plays_on_for_the_title(later):
    plan = knockout([1, 2, 3, 4])
    assert enter(plan, played((0, 3, "drawn"), (1, 2), *later)) == []
    final = chances_of(plan, odds_of(np.full((4, 4), 0.5)))["final"]
    assert final == pytest.approx([0, 1, 0, 1])


def test_a_side_may_win_a_shoot_out_and_later_play_for_third():
    plan = knockout(range(1, 9))
    games = (7, 0, "drawn"), (3, 4), (2, 5), (1, 6), (3, 0), (1, 2), (0, 2)
    assert enter(plan, played(*games)) == []
    assert [pick.winner for pick in likeliest(plan, odds_of(by_order(8)))] == [0, 3, 2, 1, 3, 1, 1]


@pytest.mark.parametrize("opponents", [(1, 3), (3, 1)])
def test_the_knockout_shows_how_lots_fell_in_a_group(opponents):
    plan = groups(2, size=2, advance=4)
    assert enter(plan, played((0, 2), (1, 3, "drawn"), *zip((0, 2), opponents, strict=True))) == []
    winners = chances_of(plan, odds_of(by_order(4)), 10)["group_winner"]
    assert np.flatnonzero(winners).tolist() == [0, opponents[1]]


def test_a_rare_missing_game_is_a_walkover():
    real = [pick[1:3] for pick in likeliest(knockout(range(1, 17)), odds_of(by_order(16)))]
    plan = knockout(range(1, 17))
    assert enter(plan, played(*real[1:])) == []
    assert [plan.known[match.loser] for match, games in plan.over if not games] == [15]
    assert enter(knockout(range(1, 17)), played(*real[3:]))


def test_a_game_that_the_bracket_lacks_is_given_back():
    games = played((0, 3), (0, 1))
    assert enter(knockout([1, 2, 3, 4]), games) == games[1:]


@given(
    st.sampled_from(["knockout", "wrestling"]), st.integers(2, 20), st.integers(0, 99), st.data()
)
def test_any_start_of_a_real_run_can_be_entered(style, size, seed, data):
    def new_plan():
        return (knockout if style == "knockout" else ncaa.wrestling)(range(1, size + 1))

    odds, plan = odds_of(random_chances(size, seed)), new_plan()
    (batch,) = simulate(new_plan(), odds, 1, np.random.default_rng(seed))
    (champion,) = batch.slots[batch.plan.placings[0]]
    games = played(*((winner[0], loser[0]) for _, winner, loser in bouts_of(batch)))
    count = data.draw(st.integers(0, len(games)))
    assert enter(plan, games[:count]) == []
    chances = chances_of(plan, odds, 50)["champion"]
    assert chances[champion] > 0
    assert not chances[[game.loser for game in games[:count]]].any()
    assert len(likeliest(plan, odds)) == len(games)

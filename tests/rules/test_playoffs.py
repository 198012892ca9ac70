"""The NFL's seeds against its procedure written out plainly, and odds through the play-offs."""

import datetime
from fractions import Fraction
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import graphrank
from graphrank.analysis.seasons.figures import Results
from graphrank.analysis.seasons.places import Groups, league_table
from graphrank.rules.files import preset
from graphrank.rules.keys import Rules

NFL = preset("nfl")
TEAMS = [t.split("|")[0] for c in NFL["conferences"].values() for d in c.values() for t in d]
OPENING = datetime.date(2024, 9, 1)


def schedule(random):
    """Each team meets its division twice, one other division, and four more teams."""
    pairs = [(4 * d + i, 4 * d + j) for d in range(8) for i, j in permutations(range(4), 2)]
    pairs += [(i, j) for i, j in combinations(range(32), 2) if i // 4 == (j // 4) ^ 1]
    others = [(i, j) for i, j in combinations(range(32), 2) if i // 8 != j // 8]
    return random.permutation([*pairs, *random.permutation(others)[:64]])


class ByHand:
    """Team t is in division t // 4 and conference t // 16."""

    def __init__(self, games, lots):
        self.lots = lots
        self.games = [[] for _ in range(32)]
        for one, other, scored, conceded in games:
            self.games[one].append((other, scored, conceded))
            self.games[other].append((one, conceded, scored))

    def against(self, team, rivals):
        return [game for game in self.games[team] if game[0] in rivals]

    def record(self, team):
        return self.share(self.games[team])

    @staticmethod
    def share(games):
        return Fraction(sum(1 + int(np.sign(a - b)) for _, a, b in games), 2 * len(games) or 1)

    def steps(self, team, tied):
        division, conference = (range(team // n * n, team // n * n + n) for n in (4, 16))
        shared = set.intersection(*({game[0] for game in self.games[each]} for each in tied))
        if min(len(self.against(each, shared)) for each in tied) < 4:
            shared = ()
        own, met = self.games[team], self.against(team, tied)
        if set(tied) <= set(division):
            yield self.share(met)
            yield self.share(self.against(team, division))
            yield self.share(self.against(team, shared))
            yield self.share(self.against(team, conference))
        else:
            shared_all = len({game[0] for game in met}) == len(tied) - 1
            yield shared_all * ((self.share(met) == 1) - (self.share(met) == 0))
            yield self.share(self.against(team, conference))
            yield self.share(self.against(team, shared))
            shared = conference
        yield self.share([game for rival, a, b in own if a > b for game in self.games[rival]])
        yield self.share([game for rival, _, _ in own for game in self.games[rival]])
        totals = np.array([np.sum(games, axis=0)[1:] for games in self.games]) * [1, -1]
        for among in (conference, range(32)):
            yield -(totals[among] > totals[team]).sum()
        yield sum(a - b for _, a, b in self.against(team, shared))
        yield sum(a - b for _, a, b in own)
        yield self.lots[team]

    def best(self, teams):
        tied = [team for team in teams if self.record(team) == max(map(self.record, teams))]
        if len(divisions := {team // 4 for team in tied}) > 1:
            tied = [self.best([team for team in tied if team // 4 == each]) for each in divisions]
        if len(tied) == 1:
            return tied[0]
        for values in zip(*(self.steps(team, tied) for team in tied), strict=True):
            if len(set(values)) > 1:
                return self.best([t for t, v in zip(tied, values, strict=True) if v == max(values)])

    def seeds(self, conference):
        teams, seeds = set(range(16 * conference, 16 * conference + 16)), []
        winners = {self.best([t for t in teams if t // 4 == d]) for d in {t // 4 for t in teams}}
        while len(seeds) < 7:
            seeds.append(self.best((winners if len(seeds) < 4 else teams) - set(seeds)))
        return seeds


@pytest.mark.parametrize(("seed", "highest"), [(0, 2), (1, 9)])
def test_every_runs_seeds_are_those_of_the_nfls_procedure(seed, highest):
    random, runs = np.random.default_rng(seed), 60
    first, second = schedule(random).T
    scored, conceded = random.integers(highest, size=(2, len(first), runs))
    lots, teams = random.random((32, runs)), np.arange(32)
    results = Results(first, second, np.sign(scored - conceded), scored, conceded)
    groups = Groups(0 * teams, teams // 16, teams // 4)
    seeds = league_table(32, [results], Rules(**NFL), lots=lots, groups=groups).seed
    for run in range(runs):
        games = np.c_[first, second, scored[:, run], conceded[:, run]].tolist()
        by_hand = ByHand(games, lots[:, run])
        for conference in (0, 1):
            assert seeds[by_hand.seeds(conference), run].tolist() == [1, 2, 3, 4, 5, 6, 7]


def rows_of(games, first_day, event):
    rows = [
        (OPENING + datetime.timedelta(first_day + at // 2), event, *game)
        for at, game in enumerate(games)
    ]
    columns = ["date", "event", "home", "away", "home_score", "away_score"]
    return pl.DataFrame(rows, columns, orient="row")


@pytest.fixture(scope="module")
def season():
    random = np.random.default_rng(3)
    games = [
        (TEAMS[i], TEAMS[j], *random.permutation(30)[:2].tolist()) for i, j in schedule(random)
    ]
    return rows_of(games, 0, "REG")


RULES = {"extends": "nfl", "games": 224}


def seeds_of(rows):
    table = graphrank.table(rows, rules=RULES).drop_nulls("seed").sort("conference", "seed")
    return table["name"].to_numpy().reshape(2, 7)


def test_each_run_fills_every_stage(season):
    odds = graphrank.simulate(season, rules=RULES, before="2024-11-01", runs=500)
    places = {"division_winner": 8, "playoffs": 14, "bye": 2, "quarterfinal": 8, "semifinal": 4}
    for stage, count in (places | {"final": 2, "champion": 1}).items():
        assert odds[stage].sum() == pytest.approx(count)
    assert odds.group_by("conference").agg(pl.sum("final"))["final"].to_list() == pytest.approx(
        [1, 1]
    )
    for fewer, more in [
        ("bye", "division_winner"),
        ("division_winner", "playoffs"),
        ("bye", "quarterfinal"),
    ]:
        assert (odds[fewer] <= odds[more]).all()


@pytest.mark.parametrize(
    ("ask", "more"),
    [(graphrank.table, {}), (graphrank.simulate, {"before": "2024-12-01", "runs": 50})],
)
def test_a_conference_of_the_rules_is_its_rows_of_the_whole_league(season, ask, more):
    own = ask(season, rules=RULES, conference="nfc", **more)
    assert sorted(own["name"]) == sorted(TEAMS[16:])
    assert own.equals(ask(season, rules=RULES, **more)[16:])
    with pytest.raises(graphrank.GraphrankError, match="Choose from: AFC, NFC"):
        ask(season, rules=RULES, conference="XFL")


def test_other_commands_know_the_conferences_of_stored_rules(season, database):
    graphrank.load(season, rules=RULES, recompute=False)
    assert sorted(graphrank.rank(method="colley", conference="AFC")["name"]) == sorted(TEAMS[:16])
    with pytest.raises(graphrank.GraphrankError, match="seed on the games of all"):
        graphrank.bracket(conference="AFC")


@pytest.mark.parametrize("before", ["2024-12-10", "2024-12-20"])
def test_what_is_called_certain_comes_true(season, before):
    odds = graphrank.simulate(season, rules=RULES, before=before, runs=300)
    assert "playoffs" in odds["clinched"].explode() and "champion" in odds["out"].explode()
    for team in odds.iter_rows(named=True):
        assert all(team[stage] == 1 for stage in team["clinched"])
        assert all(team[stage] == 0 for stage in team["out"])


def test_a_division_won_on_head_to_head_is_a_place_however_poor_the_record():
    # a has beaten b twice, so b can only draw level. Both of the other division will pass them.
    results = "a b, a b, c a, c a, d a, c b, b d, c d, d b"
    rows = rows_of([(*pair.split(), 20, 10) for pair in results.split(",")], 0, "REG")
    left = rows_of([("d", "a", None, None), ("b", "c", None, None)], 9, "REG")
    rules = RULES | {"games": 11, "playoffs": "1A 1B", "division_tiebreaks": "head-to-head-share"}
    rules["conferences"] = {"All": {"South": ["a", "b"], "North": ["c", "d"]}}
    odds = graphrank.simulate(
        pl.concat([rows, left], how="vertical_relaxed"), rules=rules, runs=500
    )
    a, b = (odds.row(by_predicate=pl.col("name") == name, named=True) for name in "ab")
    assert a["playoffs"] == 1
    assert {"division_winner", "playoffs"} <= set(a["clinched"]) & set(b["out"])


@pytest.mark.parametrize(
    ("played", "tiebreaks", "clinched"),
    [
        ("a b, a c, b c, d c", "head-to-head", ["title"]),
        ("a b, a c, b c, d c", "difference,head-to-head", []),  # b may win by any score
        ("a b, a c, b c, d c", "strength-of-victory,head-to-head", []),
        ("a b, a d, b d, c a", "head-to-head", []),  # c can join them, and has beaten a
    ],
)
def test_a_tiebreak_clinches_only_if_nothing_can_turn_it(played, tiebreaks, clinched):
    games = [(*pair.split(), 20, 10) for pair in played.split(",")]
    games += [("a", "e", None, None), ("b", "f", None, None), ("c", "g", None, None)]
    rules = {"points": [2, 1, 0], "games": 7, "tiebreaks": tiebreaks}
    odds = graphrank.simulate(rows_of(games, 0, "REG"), rules=rules, runs=10)
    assert odds.filter(name="a")["clinched"][0].to_list() == clinched


def test_rivals_who_may_end_level_cannot_both_win_their_division():
    # a cannot catch b, and neither c nor d can catch a for the wild card.
    results = ["b a", "b a", "b c", "b d", "a c", "a d"]
    games = [(*pair.split(), 20, 10) for pair in results] + [("c", "d", None, None)]
    rules = {"points": [2, 1, 0], "games": 7, "playoffs": "1A 1B *"}
    rules["conferences"] = {"All": {"South": ["a", "b"], "North": ["c", "d"]}}
    odds = graphrank.simulate(rows_of(games, 0, "REG"), rules=rules, runs=50).filter(name="a")
    assert (odds["playoffs"][0], odds["clinched"][0].to_list()) == (1, ["playoffs"])


@pytest.fixture(scope="module")
def after_upsets(season):
    """The season and its first round, in which seeds 7, 3 and 5 go on."""
    games = [(own[w - 1], own[8 - w], 20, 10) for own in seeds_of(season) for w in (7, 3, 5)]
    return pl.concat([season, rows_of(games, 130, "WC")])


def test_the_best_seed_meets_the_worst_that_is_left(after_upsets):
    def quarterfinals(**keywords):
        picks = graphrank.bracket(after_upsets, under_way=True, runs=10, **keywords).picks
        return {
            tuple(sorted(pair))
            for pair in picks.filter(round="quarterfinal")["winner_seed", "loser_seed"].rows()
        }

    assert quarterfinals(rules=RULES) == {(1, 7), (3, 5)}
    seeds = graphrank.table(after_upsets, rules=RULES).select("name", "seed", region="conference")
    assert quarterfinals(seeds=seeds.drop_nulls()) == {(1, 5), (3, 7)}
    assert quarterfinals(seeds=seeds.drop_nulls(), reseed=True) == {(1, 7), (3, 5)}


def test_a_bracket_is_not_rated_on_the_playoffs_that_it_forecasts(season, after_upsets):
    seeds = graphrank.table(season, rules=RULES).select("name", "seed", region="conference")
    one, other = (
        graphrank.bracket(rows, seeds.drop_nulls(), runs=99) for rows in (season, after_upsets)
    )
    assert one.chances.equals(other.chances)


def test_playoff_games_that_are_over_count(season, after_upsets):
    odds = graphrank.simulate(after_upsets, rules=RULES, runs=500)
    left = set(seeds_of(season)[:, [0, 2, 4, 6]].ravel())
    assert set(odds.filter(pl.col("clinched").list.contains("quarterfinal"))["name"]) == left
    assert set(odds.filter(~pl.col("out").list.contains("champion"))["name"]) == left


def test_simulate_and_bracket_agree_once_the_seeds_are_known(season):
    odds = graphrank.simulate(season, rules=RULES, runs=10_000)
    both = graphrank.bracket(season, rules=RULES, runs=20_000).chances.join(odds, "name")
    for stage in ("quarterfinal", "champion"):
        assert both[stage].to_list() == pytest.approx(both[f"{stage}_right"], abs=0.02)


def test_playoffs_may_pass_over_the_top_places():
    football = Path(__file__).parents[2] / "examples" / "football.csv"
    rules = {"playoffs": "3-6", "zones": {"up": "1-2"}}
    assert graphrank.table(football, rules=rules)["seed"].to_list() == [
        None,
        None,
        1,
        2,
        3,
        4,
        *[None] * 4,
    ]
    odds = graphrank.simulate(football, rules=rules, runs=500)
    assert odds["playoffs"].to_list() == pytest.approx([sum(row[2:6]) for row in odds["places"]])

"""The presets against what happened: real play-offs, published tables, and FIFA's Annex C.

The last two need these further files in the data's folder, from these GitHub repositories:

    openfootball/2023-24_en.2.json, ...        openfootball/football.json, as SEASON_FILE
    published-tables/standings.csv             jfjelstul/englishfootball
    published-tables/2014-15_es.js, ...        ryanvmenezes/futbol, as SEASON_FILE
    published-tables/annex-c-rules-raw.json    gvinokur/qatar-prode
"""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import graphrank
from benchmarks.harness import Comparison, Options, best_of
from graphrank.analysis.tournaments.engine import Runs
from graphrank.analysis.tournaments.formats import Format, Wildcards
from graphrank.analysis.tournaments.groups import add_groups
from graphrank.rules.files import preset
from graphrank.rules.keys import Rules

Check = tuple[str, str, bool]
SECOND_TIER = {"points": [3, 1, 0], "tiebreaks": ["difference", "scored", "head-to-head"]}


def run(options: Options) -> Iterator[pl.DataFrame | Comparison]:
    if (data := options.data) is None:
        raise SystemExit("This suite needs --data.")
    warnings.simplefilter("ignore", graphrank.GraphrankWarning)
    nfl = graphrank.read(data / "nfl-nflverse" / "schedules.csv")
    checks = [*_nfl(nfl), _world_cup(data)]
    if (data / "published-tables").is_dir():
        checks += [*_annex(data), *_england(data), *_spain(data)]
    frame = pl.DataFrame(checks, ["check", "case", "right"], orient="row")
    yield frame.group_by("check", maintain_order=True).agg(
        cases=pl.len(), right=pl.sum("right"), wrong=pl.col("case").filter(~pl.col("right"))
    )
    seconds, _ = best_of(lambda: graphrank.simulate(nfl, rules="nfl", before="2024-11-05"))
    yield Comparison("simulate --rules nfl", "10,000 seasons from midway", seconds)


def _pairs(games: pl.DataFrame) -> set[frozenset[str]]:
    return set(map(frozenset, games.select("winner", "loser").rows()))


def _nfl(games: graphrank.Games) -> Iterator[Check]:
    for (season,), table in graphrank.table(games, rules="nfl").group_by("season"):
        real = games.to_frame().filter(pl.col("event") != "REG", season=season)
        field = table.drop_nulls("seed").sort("conference", "seed")
        pairs = set()
        for names in field.group_by("conference").agg("name")["name"].to_list():
            playing = names[8 - len(names) :]
            pairs |= set(map(frozenset, zip(playing, playing[::-1], strict=True)))
        same_field = set(field["name"]) == {*real["winner"], *real["loser"]}
        yield (
            "NFL field and first round",
            season,
            same_field and pairs == _pairs(real.filter(event="WC")),
        )
        replayed = graphrank.bracket(games, rules="nfl", season=season, under_way=True, runs=10)
        yield "NFL, every round reseeded", season, _pairs(replayed.picks) == _pairs(real)


def _world_cup(data: Path) -> Check:
    rows = pl.read_csv(data / "soccer-international" / "results.csv", infer_schema=False)
    games = graphrank.read(rows.filter(pl.col("date") >= "2022"))
    picks = graphrank.bracket(
        games, rules="world-cup-2026", before="2026-06-28", under_way=True, runs=10
    ).picks
    real = games.to_frame().filter(
        pl.col("date").is_between(pl.date(2026, 6, 28), pl.date(2026, 7, 3))
    )
    return (
        "World Cup round of 32",
        "2026",
        _pairs(picks.filter(round="round_of_32")) == _pairs(real),
    )


def _annex(data: Path) -> Iterator[Check]:
    """Group g holds the entrants 4g to 4g + 3, all level, so that the lots choose the thirds."""
    cases = json.loads((data / "published-tables" / "annex-c-rules-raw.json").read_bytes())
    letters = "ABCDEFGHIJKL"
    plan = Format(np.zeros(48), Rules(**preset("world-cup-2026")))
    add_groups(plan, {name: range(4 * at, 4 * at + 4) for at, name in enumerate(letters)})
    lots = np.tile([[4], [3], [1], [0]], (12, len(cases)))
    lots[2::4] += np.array([[name in case["combination"] for case in cases] for name in letters])
    slots = Runs(plan, lots).play(
        wins=lambda _, first, second: first < second,
        scores=lambda first, _: np.zeros((2, len(first), len(cases))),
    )
    thirds = next(step for step in plan.steps if isinstance(step, Wildcards))
    winners, seated = slots[list(thirds.opponents)].T // 4, slots[list(thirds.places)].T // 4
    for case, *sides in zip(cases, winners, seated, strict=True):
        ours = {f"1{letters[one]}": letters[other] for one, other in zip(*sides, strict=True)}
        yield "Annex C", case["combination"], ours == case["matchups"]


def _agrees(table: pl.DataFrame, published: pl.DataFrame) -> bool:
    """Sources spell names differently, so the rows are compared by their figures, in order."""
    columns = ["played", "points", "difference"]
    return table.select(columns).rows() == published.select(columns).cast(pl.Int64).rows()


def _england(data: Path) -> Iterator[Check]:
    tables = pl.read_csv(data / "published-tables" / "standings.csv").sort("position")
    for tier, name, rules in [
        (1, "Premier League", {"extends": "premier-league"}),
        (2, "English second tier", SECOND_TIER),
    ]:
        for path in sorted((data / "openfootball").glob(f"*_en.{tier}.json")):
            published = tables.filter(season=int(path.name[:4]), tier=tier)
            if published.height:
                games = graphrank.read(path)
                lost = {
                    next(own for own in games.competitors["name"] if team in own): -points
                    for team, points in published.select("team_name", "point_adjustment").rows()
                    if points
                }
                table = graphrank.table(games, rules=rules | {"deductions": lost})
                published = published.rename({"goal_difference": "difference"})
                yield name, path.name[:7], _agrees(table, published)


def _spain(data: Path) -> Iterator[Check]:
    for path in sorted((data / "published-tables").glob("*_es.js")):
        published = pl.DataFrame(json.loads(path.read_bytes().partition(b"=")[2])["standings"])
        if published["played"].min() == 38:
            results = data / "openfootball" / f"{path.stem}.1.json"
            lost = {"UD Almería": 3} if path.name.startswith("2014") else {}  # as published
            table = graphrank.table(results, rules="la-liga", deductions=lost)
            yield "La Liga", path.name[:7], _agrees(table, published)
            plain = graphrank.table(results, deductions=lost)
            yield "La Liga without rules", path.name[:7], _agrees(plain, published)

"""Forecasts of the 2025 season's duals and of its team race, against what happened."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import graphrank
from benchmarks.harness import Options
from graphrank.analysis.tournaments.knockout import seed_lines
from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.analysis.wrestling.duals import Mat
from graphrank.analysis.wrestling.scoring import IN_DUAL, grades
from graphrank.analysis.wrestling.squads import Squads
from graphrank.core.games import Games
from graphrank.core.naming import matches
from graphrank.core.narrowing import narrow
from graphrank.ratings.figures import appearances

SEASON, RUNS = "2025", 10_000
# As reported by The Daily Iowan on 23 March 2025, and for Penn State by InterMat.
OFFICIAL = {"Penn State": 177.0, "Nebraska": 117.0, "Oklahoma State": 102.5, "Iowa": 81.0}
WRESTLER = r"(?:- |over )([^()\d]+?) \(([^()]+)\) \d+-\d+"


def run(options: Options) -> Iterator[pl.DataFrame]:
    if options.data is None:
        raise SystemExit("This suite needs --data.")
    warnings.simplefilter("ignore", graphrank.GraphrankWarning)
    files = sorted((options.data / "wrestling-wrestlestat-2025").glob("*.csv"))
    games = graphrank.read(files, competition="ncaa")
    results = options.data / "wrestling-trackwrestling" / "wrestling_results.txt"
    yield from team_race(games, results, options.scratch)
    yield duals(games)


def real_duals(games: Games) -> pl.DataFrame:
    """The bouts of the duals that the data has whole, seen from the school first by name."""
    games = narrow(games, {"season": SEASON})
    seen, who = appearances(games.table), games.competitors
    own, other = who[seen["node"]], who[seen["opponent"]]
    bouts = seen.select(
        "date",
        "event",
        first=own["school"],
        second=other["school"],
        weight=own["division"],
        real_first=own["id"],
        real_second=other["id"],
        lead=np.where(seen["won"], 1, -1) * IN_DUAL[grades(seen)],
    ).filter(pl.col("event").str.ends_with("Dual"), pl.col("first") < pl.col("second"))
    whole = (pl.len() == 10) & (pl.n_unique("weight") == 10)
    return bouts.filter(whole.over("date", "first", "second"))


def duals(games: Games) -> pl.DataFrame:
    """Each is forecast from before its week's Monday, if both schools had ten starters by then."""
    rows, random = [], np.random.default_rng(0)
    real = real_duals(games).with_columns(monday=pl.col("date").dt.truncate("1w"))
    for (monday,), week in real.filter(pl.col("monday") > pl.min("monday")).group_by("monday"):
        squads = Squads(narrow(games, {"season": SEASON, "before": monday}, history_for(None)))
        mat, lineups = Mat(squads), squads.lineups()
        full = set(lineups.filter(string=0).filter(pl.len().over("school") == 10)["school"])
        for (_, *schools), bouts in week.group_by("date", "first", "second"):
            if not full.issuperset(schools):
                continue
            dual = mat.dual(lineups, (str(schools[0]), str(schools[1])), 0, random, RUNS)
            both = bouts.join(dual.bouts, "weight")
            named = both.select(
                (pl.col("real_first") == pl.col("first_id")).alias("one"),
                real_second=pl.col("real_second") == pl.col("second_id"),
            )
            rows.append(
                dual.result.with_columns(
                    margin=bouts["lead"].sum(),
                    starters=named.to_numpy().mean(),
                    bonus=(both["bonus_win"] + both["bonus_loss"]).mean(),
                    real_bonus=(both["lead"].abs() > IN_DUAL[0]).mean(),
                    form=_form(real.filter(pl.col("date") < monday), *schools),
                )
            )
    margin, expected = pl.col("margin"), pl.col("first_points") - pl.col("second_points")
    chance = pl.when(margin > 0).then("win").otherwise("loss") / (1 - pl.col("tie"))
    favoured = pl.max_horizontal("win", "loss") / (1 - pl.col("tie"))
    return pl.concat(rows).select(
        duals=pl.len(),
        starters_named=pl.mean("starters"),
        winners_named=(chance > 0.5).filter(margin != 0).mean(),
        winners_expected=favoured.filter(margin != 0).mean(),
        log_loss=-chance.clip(0.5 / RUNS).log().filter(margin != 0).mean(),
        margin_error=(margin - expected).abs().mean(),
        error_by_past_margins=(margin - pl.col("form")).abs().mean(),
        in_range=margin.is_between("margin_low", "margin_high").mean(),
        bonus=pl.mean("bonus"),
        real_bonus=pl.mean("real_bonus"),
    )


def _form(earlier: pl.DataFrame, first: object, second: object) -> float:
    """A plain rival: half the difference between the schools' mean margins in earlier duals."""

    def mean_margin(school: object) -> float:
        leads = [*earlier.filter(first=school)["lead"], *-earlier.filter(second=school)["lead"]]
        return 10 * float(np.mean(leads or [0]))

    return (mean_margin(first) - mean_margin(second)) / 2


def team_race(games: Games, results: Path, scratch: Path) -> Iterator[pl.DataFrame]:
    seeds, pigtails = _draw(results.read_text(encoding="utf-8"))
    whole = scratch / "championships.txt"
    whole.write_text(pigtails + results.read_text(encoding="utf-8"), encoding="utf-8")
    real = graphrank.bracket(whole, seeds, event=whole.stem, under_way=True, runs=1).teams
    assert real is not None
    yield real.head(len(OFFICIAL)).select(
        "name", "points", official=pl.col("name").replace_strict(OFFICIAL, default=None)
    )
    known = games.competitors.filter(season=SEASON)
    ids = [_id_in(known, *entrant) for entrant in seeds.select("name", "school", "division").rows()]
    entrants = seeds.with_columns(name=pl.Series(ids)).drop_nulls("name")
    event = "NCAA Championships"
    teams = graphrank.bracket(games, entrants, season=SEASON, event=event, runs=RUNS).teams
    assert teams is not None
    # The two sources spell some schools differently.
    spelled = entrants.join(known.select(name="id", ours="school").unique(), "name")
    schools = spelled.group_by("school").agg(pl.col("ours").mode().min())
    real = real.with_columns(pl.col("name").replace(schools["school"], schools["ours"]))
    both = teams.join(real.select("name", real="points", real_bonus="bonus"), "name")
    both = both.sort("real", descending=True)
    yield both.select("name", "points", "points_low", "points_high", "title", "real").head(8)
    yield both.select(
        schools=pl.len(),
        entrants_found=entrants.height,
        points_error=(pl.col("points") - pl.col("real")).abs().mean(),
        in_range=pl.col("real").is_between("points_low", "points_high").mean(),
        bonus=pl.sum("bonus"),
        real_bonus=pl.sum("real_bonus"),
    )


def _draw(text: str) -> tuple[pl.DataFrame, str]:
    """Seeds that put the first round as listed, and the pigtails, which count as decisions.

    The file lacks those bouts, but their losers appear on the consolation side.
    """
    by_weight: dict[str, list[tuple[str, str]]] = {}
    for line in text.splitlines():
        if line.strip().isdigit():
            weight = line.strip()
        elif line.startswith(("Champ. Round 1", "Prelim", "Consolation Pig")):
            by_weight.setdefault(weight, []).extend(re.findall(WRESTLER, line))
    rows, pigtails = [], ""
    for weight, listed in by_weight.items():
        field = list(dict.fromkeys(listed))
        rows += [
            (*who, weight, seed) for who, seed in zip(field, [*seed_lines(32), 33], strict=True)
        ]
        won, lost = ("{} ({})".format(*field[at]) for at in (1, -1))
        pigtails += f"{weight}\nPrelim - {won} won by decision over {lost} (Dec 1-0)\n"
    return pl.DataFrame(rows, ["name", "school", "division", "seed"], orient="row"), pigtails


def _id_in(known: pl.DataFrame, name: str, school: str, weight: str) -> str | None:
    """By name or, as given names vary, by family name and school."""
    rivals = known.filter(division=weight)
    found = rivals[matches(rivals, pl.Series([name]))["row"]]
    if found.height != 1:
        found = rivals.filter(pl.col("name").str.ends_with(name.split()[-1]), school=school)
    return found["id"][0] if found.height == 1 else None

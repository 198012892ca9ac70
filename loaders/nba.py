"""NBA.com's game logs: a row for each side, whose MATCHUP is `ASH vs. BIR` or `ASH @ BIR`."""

import re

import polars as pl

from graphrank.reading.layout import SIDES, Layout, Listing, roles
from graphrank.reading.pools import both_years
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import label

MATCHUP = (
    r"^(?:(?P<day>.+) - )?(?P<first>[A-Z0-9]{2,4}) (?P<mark>vs\.?|@) (?P<second>[A-Z0-9]{2,4})$"
)
FIGURES = {"fga": "fga", "or": "oreb", "to": "tov", "fta": "fta"}
# A game's id has two digits for the league, one for the kind of game, and two for the season.
EVENTS = {"1": "Preseason", "3": "All-Star", "4": "Playoffs", "5": "Play-In", "6": "Cup Final"}
WNBA = "10"
POINTS = pl.col("first_score").cast(pl.Float64, strict=False)
FEWEST_POINTS = 45  # a team usually scores more, and a player fewer


def recognises(sheet: Sheet) -> bool:
    cells = sheet.sample(sheet.find("matchup")) if sheet.has("wl") and not sheet.mapped else []
    return 2 * sum(bool(re.match(MATCHUP, cell[:99])) for cell in cells) > len(cells)


def read(sheet: Sheet) -> Listing:
    matchup, game = sheet.text("matchup"), label(sheet.text("gameid")).str.zfill(10)
    lead = sheet.header.index("+/-") if "+/-" in sheet.header else "plusminus"
    rows = roles(
        sheet.cells,
        matchup=matchup.str.extract_groups(MATCHUP),
        problem=pl.when(~matchup.str.contains(MATCHUP)).then(
            pl.format("'{}' is not a matchup such as ASH vs. BIR or ASH @ BIR", matchup)
        ),
        date=pl.coalesce(sheet.text("gamedate"), sheet.text("date")),
        game_id=game,
        season=_season(sheet, game),
        result=sheet.text("wl"),
        id=label(sheet.text("teamid")),
        name=sheet.text("teamname"),
        lead=sheet.text(lead).cast(pl.Float64, strict=False),
        first_score=sheet.text("pts"),
        **{f"first_{name}": sheet.text(key) for name, key in FIGURES.items() if sheet.has(key)},
    ).unnest("matchup")
    table = rows.with_columns(pl.col("date").fill_null(pl.col("day"))).collect()
    points = table.select(POINTS.median() < FEWEST_POINTS).item()
    if points or sheet.find("playerid", "playername", "player") is not None:
        # The figures are a player's, and the result is the team's.
        table = table.drop("^first_.*$", "lead")
    # A row may stand twice, or once for each of a side's players.
    same = pl.struct(pl.exclude("file", "line", "^first_(fga|or|to|fta)$"))
    table = table.filter(same.is_first_distinct() | pl.col("date").is_null())
    table = _named(_with_other_side(table)).with_columns(
        event=pl.col("game_id").str.extract(r"^\d\d(\d)\d{7}$").replace_strict(EVENTS, default=None)
    )
    return Listing(table.drop("day", "mark", "id", "name").lazy(), "team", day_first=False)


def _season(sheet: Sheet, game: pl.Expr) -> pl.Expr:
    """As the league writes it: 2024-25, or for the WNBA 2024."""
    two_digits = game.str.extract(r"^[012]0[1-6]([0-9]{2})\d{5}$").cast(pl.Int32)
    began = pl.coalesce(
        label(sheet.text("seasonid")).str.extract(r"^\d([0-9]{4})$").cast(pl.Int32),
        1946 + (two_digits + 54) % 100,
    )
    summer = pl.when(game.str.starts_with(WNBA)).then(began.cast(pl.String))
    return pl.coalesce(sheet.text("seasonyear"), summer, both_years(began), sheet.text("season"))


def _with_other_side(rows: pl.DataFrame) -> pl.DataFrame:
    """The opponent's figures come from its own row, or its score from the plus-minus."""
    key = ["date", "game_id", *SIDES]
    figures = {name: name.replace("first", "second") for name in rows.columns if "first_" in name}
    others = rows.select(*key, *figures, other_mark="mark").unique(key, keep="first")
    others = others.rename({"first": "second", "second": "first", **figures})
    known = pl.col("date").is_not_null() | pl.col("game_id").is_not_null()
    rows = rows.join(others.filter(known), key, "left", nulls_equal=True, maintain_order="left")
    away, other_away = (pl.col(name) == "@" for name in ("mark", "other_mark"))
    site = pl.when(away == other_away).then(0).when(away).then(-1).otherwise(1)
    rows = rows.with_columns(site=site.cast(pl.Int8)).drop("other_mark")
    if "lead" not in rows.columns:
        return rows
    # The league's plus-minus is an average over players, and at times is off the margin.
    lead, won = pl.col("lead"), pl.col("result").str.contains("(?i)^(w|1)")
    sound = (lead % 1 == 0) & (lead != 0) & ((lead > 0) == won)
    conceded = pl.when(sound).then(POINTS - lead).cast(pl.String)
    rows = rows.with_columns(pl.col("second_score").fill_null(conceded))
    scored = pl.all_horizontal(pl.col("result", "first_score", "second_score").is_not_null())
    return rows.with_columns(pl.when(scored).then(pl.col("^.*_score$")).name.keep()).drop("lead")


def _named(rows: pl.DataFrame) -> pl.DataFrame:
    """Names and ids are used only if every team has rows, so that one team's file fits others."""
    listed = rows.filter(pl.any_horizontal(pl.col("id", "name").is_not_null()))
    teams = listed.select("season", "first", "id", "name")
    if not set(rows["second"].drop_nulls()) <= set(teams["first"]):
        return rows
    # An abbreviation may change hands, so its holder in the same season comes first.
    for side in SIDES:
        named = teams.rename({"first": side, "id": f"{side}_id", "name": f"{side}_name"})
        found = [
            rows.select(key).join(
                named.unique(key, keep="last"), key, "left", nulls_equal=True, maintain_order="left"
            )
            for key in (["season", side], [side])
        ]
        rows = rows.with_columns(
            pl.coalesce(*(each[f"{side}_name"] for each in found), side).alias(side),
            pl.coalesce(each[f"{side}_id"] for each in found).alias(f"{side}_id"),
        )
    return rows


LAYOUT = Layout("NBA.com's game log", recognises, read)

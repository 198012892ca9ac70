"""From what files list to competitors and games, alike for files read together and for loads."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import ENDS, POOL, folded, optional, turned
from graphrank.core.graph import Graph
from graphrank.core.interface import option
from graphrank.core.notes import held_back, inform, warn
from graphrank.core.words import counted, listed
from graphrank.merging.aliases import renamed
from graphrank.merging.comparing import AGREES, LISTS, compared, differs
from graphrank.merging.competitors import merge, with_ids
from graphrank.merging.listings import (
    BOOKKEEPING,
    SETTING,
    STANDARD_INPUT,
    UNSOURCED,
    Listings,
    renumbered,
    uses,
    without_idle,
)
from graphrank.merging.same_game import lists_of, within_lists, without_shared_ids
from graphrank.merging.spellings import same_competitors
from graphrank.merging.twins import MAY_SHARE_POOL, find_twins

SEASON_SHARE = 0.9  # of a list's twins, for the list to be of their season
BY_NAME = pl.col("id").str.starts_with(folded(pl.col("name")))
WORKING = ("row", "turn", "fresh", "pool", "list", "kept")


@dataclass(frozen=True)
class Combined:
    competitors: pl.DataFrame
    games: pl.DataFrame  # one row each, as in `Listings`, among `competitors`
    game_of_row: pl.Series  # for each row that was listed


def combine(listings: Listings, aliases: pl.DataFrame) -> Combined:
    listings = replace(listings, entries=_named(listings, aliases))
    known = _resolved(listings)
    if known.rows["list"].min() == known.rows["list"].max():
        return _one_row_each(known, known.rows["kept"])
    every_two = list(combinations(known.rows["list"].unique().sort(), 2))
    lists = pl.DataFrame(every_two, dict.fromkeys(LISTS, pl.Int32), orient="row")
    while True:  # one name that is settled may give away another
        seen, people = _seen(known)
        twins = find_twins(seen, lists)
        namesakes = same_competitors(seen, lists, twins, people)
        if not namesakes["proven"].any():
            break
        listings = _respelt(listings, people, namesakes.filter("proven"))
        with held_back():  # its notes were given the first time
            known = _resolved(listings)
    if namesakes.height:
        warn(
            "These seem to be one competitor each, in games that are counted twice: %s. %s "
            "merges them.",
            _pairs(people, namesakes, 20),
            option("aliases"),
        )
    links, rows = twins.filter("joined"), known.rows
    at_odds = twins.filter("same_day", ~pl.col("joined"), ~AGREES, ~differs("time"), MAY_SHARE_POOL)
    second_games = rows[pl.concat(at_odds["row", "row_b"]).unique().sort()]
    if (news := second_games.filter("fresh", optional(second_games, "key").is_null())).height:
        warn(
            "Two files have different results for a pair on one day, which are taken for two "
            "games (%s). To correct a result, mend the file that it is in.",
            listings.places(news),
        )
    label = _groups(rows.height, links["row", "row_b"])
    # Links by way of a third list must not make two games of one list the same.
    apart = rows.filter(~pl.struct(label, "list").is_first_distinct())["row"]
    label = label.scatter(apart, -apart.cast(label.dtype))
    return _one_row_each(_seasoned(listings, known, links), label.gather(rows["kept"]))


def on_both_sides(listings: Listings, aliases: pl.DataFrame) -> pl.Series:
    """The name of a row's competitor where it would meet itself, and otherwise null."""
    entries = _named(listings, aliases)
    who = entries["id"].hash()
    alone = who.gather(listings.rows["first"]) == who.gather(listings.rows["second"])
    row = pl.select(pl.when(alone).then(listings.rows["first"])).to_series()
    return entries["name"].gather(row)


def _named(listings: Listings, aliases: pl.DataFrame) -> pl.DataFrame:
    entries = with_ids(listings.entries)
    return renamed(entries, aliases) if aliases.height else entries


def _groups(size: int, links: pl.DataFrame) -> pl.Series:
    """A number from 1 for each of `size` things, the same for those that `links` connect."""
    return pl.Series(Graph.from_arrays(size, *links.to_numpy().T.astype(int)).components)


def _identified(listings: Listings) -> Listings:
    """With the competitors as its entries."""
    files = listings.files.with_row_index("turn").select("file", "turn", "fresh")
    turn = listings.rows["file"].replace_strict(files["file"], files["turn"])
    rows = listings.rows.with_columns(turn=turn, fresh=files["fresh"].gather(turn))
    latest = np.zeros(listings.entries.height, np.int64)
    if files.height > 1:
        for end in ENDS:
            np.maximum.at(latest, rows[end].to_numpy(), rows["file"].to_numpy().astype(np.int64))
    sourced = uses(rows.filter(pl.col("file") != UNSOURCED), len(latest))
    competitors, row = merge(listings.entries, sourced, latest)
    known = Listings(listings.files, competitors, renumbered(rows, pl.Series(row)))
    return known.with_rows(pool=known.of_rows(pl.struct(POOL).rle_id()))


def _resolved(listings: Listings) -> Listings:
    """The same, with each row's `list`, and `kept`: the row there that stands for its game."""
    known = _identified(listings)
    for alone in known.rows.filter(pl.col("first") == pl.col("second"))["first"]:
        raise InputError(
            f"The aliases would have {known.entries['name'][alone]} on both sides of a game. "
            "Take out the alias that joins two who met."
        )
    rows, mirrored = lists_of(known.rows.with_row_index("row"), listings.files)
    rows = without_shared_ids(rows, listings)
    kept = within_lists(rows, listings.rows.select(ENDS), mirrored=mirrored)
    return replace(known, rows=rows.with_columns(kept=kept))


def _seen(known: Listings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows as `find_twins` takes them, and a row for each `who`, with its number of `games`."""
    competitors, rows = known.entries, known.rows
    who = pl.struct("competition", "id").rank("dense").cast(pl.Int64) - 1
    sides = competitors.with_columns(who=who, games=uses(rows, competitors.height))
    people = sides.group_by("who").agg(pl.first("competition", "id", "name"), pl.sum("games"))
    people = people.sort("who").with_columns(has_id=~BY_NAME | pl.col("id").str.contains(r"^\d+$"))
    files = known.files.select(
        form=pl.struct("layout", "columns").hash(),
        added=optional(known.files, "added", pl.Boolean).fill_null(False),
        typed=pl.col("name") == STANDARD_INPUT,
        unsourced=pl.col("file") == UNSOURCED,
    )
    keys = rows.with_columns(optional(rows, "key", pl.String))["key"]
    seen = compared(rows, sides, rows["list"]).with_columns(*files[rows["turn"]], keys)
    return seen.filter(rows["kept"] == rows["row"]), people


def _respelt(listings: Listings, people: pl.DataFrame, proven: pl.DataFrame) -> Listings:
    """With one id and name for each competitor that two lists know differently."""
    people = people.with_columns(label=_groups(people.height, proven["who", "who_b"]))
    best = people.sort(BY_NAME, -pl.col("games"), "id").unique("label", keep="first")
    moved = people.join(best, "label", suffix="_b").filter(pl.col("who") != pl.col("who_b"))
    if (named := moved.filter(pl.col("name") != pl.col("name_b")).sort("who")).height:
        inform("Their games show these to be one competitor each: %s.", _pairs(people, named, 6))
    targets = moved.select("competition", "id", "id_b", "name_b")
    entries = listings.entries.join(targets, ["competition", "id"], "left", maintain_order="left")
    entries = entries.with_columns(id=pl.coalesce("id_b", "id"), name=pl.coalesce("name_b", "name"))
    return replace(listings, entries=entries.select(listings.entries.columns))


def _pairs(people: pl.DataFrame, pairs: pl.DataFrame, most: int) -> str:
    """Pairs of competitors as an alias would name them: by id where the name is not enough."""
    called = people.select(
        pl.when(pl.col("name").is_duplicated()).then("id").otherwise("name")
    ).to_series()
    return listed([f"'{called[a]}' = '{called[b]}'" for a, b in pairs["who", "who_b"].rows()], most)


def _seasoned(listings: Listings, known: Listings, links: pl.DataFrame) -> Listings:
    """A list that names no season is of the season that its twins have, if any list is such."""
    rows, pools = known.rows, known.entries.select(POOL)[known.rows["first"]]
    own, other = (pl.concat(links[ends]) for ends in (("row", "row_b"), ("row_b", "row")))
    told = pl.DataFrame([rows["list"].gather(own), pools["season"].gather(other)])
    told = told.filter(pools["season"].gather(own) == "", pl.col("season") != "")
    if told.is_empty():
        return known
    counts = told.group_by("list", "season").len()
    usual = counts.filter(pl.col("len") >= SEASON_SHARE * pl.col("len").sum().over("list"))
    season = rows["list"].replace_strict(usual["list"], usual["season"], default="")
    filled = pl.col("season").replace("", None).fill_null(season)
    moved = _identified(listings.in_pools(pools.with_columns(filled)))
    return replace(moved, rows=rows.with_columns(moved.rows.select(ENDS)))


def _one_row_each(known: Listings, label: pl.Series) -> Combined:
    competitors, rows = known.entries, known.rows
    games, place = rows, rows["row"].clone()
    if label.n_unique() < rows.height:
        several = rows.with_columns(
            label=label,
            detailed=known.of_rows((pl.col("season") != "") + (pl.col("division") != "") * 1),
            size=pl.len().over("list"),
            stands=pl.col("kept") == pl.col("row"),
        ).filter(label.is_duplicated())
        merits = pl.col("sign").is_not_null(), pl.col("file") != UNSOURCED
        order = [*merits, *map(pl.col, ("detailed", "list", "stands", "turn"))]
        best_first = several.sort(order, descending=True, maintain_order=True)
        # A game takes the place in the order of play that its longest list gives it.
        longest = several.sort(*merits, "size", descending=True, maintain_order=True)
        places = longest.filter("stands").unique("label", keep="first").select("label", place="row")
        place.scatter(several["row"], several.join(places, "label", maintain_order="left")["place"])
        merged = _completed(best_first, known)
        merged = merged.with_columns(row=place.gather(merged["row"]))
        games = pl.concat([rows.filter(~label.is_duplicated()), merged], how="diagonal_relaxed")
        games = games.sort("row")
        place = games["row"].search_sorted(place)
        competitors, games = without_idle(competitors, games)
    if "game_id" in games.columns and rows["list"].n_unique() > 1:
        # Where ids start again, the first game to have one keeps it.
        first = pl.struct("pool", "game_id").is_first_distinct()
        games = games.with_columns(pl.when(first).then("game_id"))
    return Combined(competitors, games.drop(*BOOKKEEPING, *WORKING, strict=False), place)


def _completed(best_first: pl.DataFrame, known: Listings) -> pl.DataFrame:
    """Each game's best row. What that leaves blank, such as its score, another may tell."""

    def best(name: str) -> pl.Expr:
        return pl.col(name).first().over("label")

    # Competitors are in order of id in every pool, so this holds across pools too.
    crossed = (pl.col("first") < pl.col("second")) != (best("first") < best("second"))
    rows = turned(best_first, best_first.select(crossed).to_series())
    first, second = (f"{end}_score" for end in ENDS)
    overruled = pl.col("sign") != best("sign")
    if first in rows.columns:
        overruled |= (pl.col(first) != best(first)) | (pl.col(second) != best(second))
    news = pl.col("fresh").any().over("label")
    rows = rows.with_columns(overruled=overruled.fill_null(False), news=news)
    sourced = pl.col("file") != UNSOURCED
    if (told := rows.filter("overruled", "news", sourced)).height:
        warn(
            "%s gave way to another listing of the same game with a different result (%s).",
            counted(told.height, "row"),
            known.places(told.sort("file", "line")),
        )
    rows = rows.filter(sourced | pl.col("label").is_first_distinct())
    values = [name for name in rows.columns if name in known.rows or name.startswith(tuple(ENDS))]
    rows = rows.with_columns(
        pl.when(~pl.col("overruled")).then(name) for name in values if name not in SETTING
    )
    return rows.group_by("label").agg(pl.col(values).first(ignore_nulls=True)).drop("label")

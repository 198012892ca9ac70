"""From what the sources said and what they say now to the change that the graph needs."""

from dataclasses import dataclass
from string import digits

import polars as pl

from graphrank.core.games import ENDS, conform, optional, turned
from graphrank.merging.combining import combine
from graphrank.merging.comparing import nth
from graphrank.merging.listings import UNSOURCED, Listings, renumbered, uses, without_idle
from graphrank.store.catalogue import NODE_KEY, POOL_KEY, key_part
from graphrank.store.edits import SEEN_TO_DIFFER, differences, with_edits, without_derived_margin
from graphrank.store.holdings import same_meetings
from graphrank.store.ledger import ABSENT, GAMES, LIVE, MEMBERS, WITHDRAWN, Ledger, stacked
from graphrank.store.pulling import rows_of
from graphrank.store.surveying import Survey

DETAILS = ("name", "conference", "school", "members")
STATE = pl.col("state")


@dataclass(frozen=True)
class Plan:
    ledger: Ledger  # as it is to be, with the members of `after`
    listed: pl.Series  # whether each of its games is in a file of this load
    members: pl.DataFrame  # as they are to be; the stored ones keep their rows
    successors: pl.DataFrame  # the member `new` to whom the games of a withdrawn `old` went
    before: pl.DataFrame  # the games that change, as the graph has them
    after: pl.DataFrame  # the same as they are to be, and the new ones


def plan(found: Survey, listings: Listings, aliases: pl.DataFrame, overruled: pl.Series) -> Plan:
    """`overruled` has the keys of edited or deleted games that are to be as the files say."""
    old, held = found.ledger.games, found.members
    competitors, games, listings, game_of_row = _merged(listings, aliases)
    games = games.with_columns(match=_matches(games, old, listings.rows, game_of_row))
    member, successors = _members_of(competitors, games, found)
    told, members = _members(competitors, member, successors, found)
    games = _revived(renumbered(games, member), old)
    games = games.with_columns(_keys(games, old, told), _sequence(games, old, told))
    fresh = listings.rows["file"].is_in(listings.files.filter("fresh")["file"].implode())
    listed = pl.repeat(False, games.height, eager=True)
    listed.scatter(game_of_row.filter(fresh & ~listings.rows["past"]), True)

    known = games.with_row_index("game").drop_nulls("match")
    was, now = old[known["match"]], conform(known.drop("match", "game"), GAMES)
    changed = differences(was, now)
    restored = listed.gather(known["game"]) & was["key"].is_in(overruled.implode())
    amended = changed.select(SEEN_TO_DIFFER).to_series()
    deleted = (was["state"] == ABSENT) & ~(amended | restored)
    touched = changed.select(pl.any_horizontal(pl.all())).to_series() | (was["state"] != LIVE)
    state = pl.repeat(LIVE, games.height, dtype=pl.Int8, eager=True)
    games = games.with_columns(state=state.scatter(known["game"].filter(deleted), ABSENT))
    # One who was deleted with its games stays deleted.
    idle = pl.Series(uses(games.filter(STATE == LIVE), members.height) == 0)
    absent = held["state"].extend_constant(LIVE, members.height - held.height) == ABSENT
    members = members.with_columns(state=members["state"].set(idle & absent, ABSENT))

    matched = games["match"].drop_nulls().cast(pl.Int64).implode()
    unlisted = old.filter(~pl.int_range(pl.len()).is_in(matched), STATE != ABSENT)
    touched = (touched | restored) & ~deleted
    was, now, restored = was.filter(touched), now.filter(touched), restored.filter(touched)
    leaving = unlisted.filter(STATE == LIVE)
    ends = pl.concat(part[end] for part in (was, leaving) for end in ENDS)
    stored = found.games_at(ends).update(found.rekeyed, "edge")
    stored = stored.drop_nulls("key").sort("state").unique("key", keep="first").drop("edge")
    place = rows_of(stored["key"], was["key"])
    present = place.is_not_null()
    before = stored[place.drop_nulls()]
    leaving = stored.join(leaving, "key", "semi").sort("sequence", "key")
    edited = with_edits(was.filter(present), now.filter(present), before, restored.filter(present))
    after = stacked(
        edited.with_columns(state=LIVE),
        leaving.with_columns(state=WITHDRAWN),
        now.filter(~present).with_columns(state=LIVE),
        games.filter(pl.col("match").is_null()).drop("match"),
    )
    everything = stacked(games.drop("match"), unlisted.with_columns(state=WITHDRAWN))
    listings = listings.with_rows(games["key"].gather(game_of_row))
    return Plan(
        Ledger(listings, told, everything, game_of_row),
        listed.extend_constant(False, unlisted.height),
        members,
        successors,
        stacked(before, leaving),
        after,
    )


def _merged(
    listings: Listings, aliases: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, Listings, pl.Series]:
    """The competitors, the games with their `sources`, the rows still needed, and their games.

    A game's row of no source stays, as it holds its competitors' ids, but is `past` once a file
    lists the game. From then on the game goes when the files no longer have it.
    """
    combined = combine(listings, aliases)
    games, game_of_row, rows = combined.games, combined.game_of_row, listings.rows
    listed = rows.select("file", game=game_of_row).filter(pl.col("file") != UNSOURCED)
    several = listed.filter(pl.col("game").is_duplicated()).unique()
    several = several.group_by("game").agg(pl.col("file").sort().cast(pl.String).str.join(","))
    sources = pl.repeat(None, games.height, dtype=pl.String, eager=True)
    for part in (listed, several):
        sources.scatter(part["game"], part["file"].cast(pl.String))
    games, competitors = games.with_columns(sources=sources), combined.competitors
    if (unsourced := rows["file"] == UNSOURCED).any():
        needed = sources.is_not_null().scatter(game_of_row.filter(unsourced & ~rows["past"]), True)
        past = rows["past"] | (unsourced & sources.gather(game_of_row).is_not_null())
        listings = listings.with_rows(past=past).where(needed.gather(game_of_row))
        game_of_row = (needed.cum_sum() - 1).gather(game_of_row).filter(needed.gather(game_of_row))
        competitors, games = without_idle(competitors, games.filter(needed))
    competitors = competitors.with_columns(POOL_KEY).with_columns(NODE_KEY)
    return competitors, without_derived_margin(games), listings, game_of_row


def _matches(
    games: pl.DataFrame, old: pl.DataFrame, rows: pl.DataFrame, game_of_row: pl.Series
) -> pl.Series:
    """For each game, the row of `old` that its rows were listings of."""
    matches = pl.repeat(None, games.height, dtype=pl.UInt32, eager=True)
    keyed = rows.select("key", "file", game=game_of_row).drop_nulls("key")
    stored = old.select("key", played="sign").with_row_index("match")
    pairs = keyed.join(stored, "key", maintain_order="left")
    # A result that only a schedule still lists is withdrawn, not turned back into a fixture.
    unplayed = pl.col("played").is_null()
    pairs = pairs.filter(unplayed | games["sign"].gather(pairs["game"]).is_not_null())
    pairs = pairs.sort(unplayed, pl.col("file") == UNSOURCED, maintain_order=True)
    for side in ("game", "match"):
        pairs = pairs.filter(pl.col(side).is_first_distinct())
    return matches.scatter(pairs["game"], pairs["match"])


def _members_of(
    competitors: pl.DataFrame, games: pl.DataFrame, found: Survey
) -> tuple[pl.Series, pl.DataFrame]:
    """Each competitor's row among the members, and the successors of those that go.

    A newcomer who takes over the games of a member who goes is that member, renamed.
    """
    ledger, held = found.ledger, found.members
    member = rows_of(held["key"], competitors["key"])
    staying = held["key"].is_in(competitors["key"].implode())
    known = games.select(*ENDS, "match").drop_nulls("match")
    was = ledger.games.select(ENDS)[known["match"]]
    moved = ~(staying.gather(was["first"]) & staying.gather(was["second"]))
    known, was = known.filter(moved), was.filter(moved)
    # Where both ends change, as with the pool, their ids tell which is which.
    old, new = renumbered(was, held["id"]), renumbered(known, competitors["id"])
    known = turned(known, (old["first"] == new["second"]) | (old["second"] == new["first"]))
    moves = pl.concat(pl.DataFrame({"old": was[end], "competitor": known[end]}) for end in ENDS)
    moves = moves.filter(~staying.gather(moves["old"])).group_by("old", "competitor").len()
    moves = moves.sort("len", "old", "competitor", descending=[True, False, False])
    moves = moves.filter(pl.col("old").is_first_distinct())
    moves = moves.filter(
        held["pool_key"].gather(moves["old"]) == competitors["pool_key"].gather(moves["competitor"])
    )
    newcomers = moves.filter(member.gather(moves["competitor"]).is_null())
    renamed = newcomers.unique("competitor", keep="first")
    member = member.scatter(renamed["competitor"], renamed["old"])
    member = member.fill_null(member.is_null().cum_sum().cast(pl.Int32) + held.height - 1)
    merged = moves.join(renamed, "old", "anti")
    return member, merged.select("old", new=member.gather(merged["competitor"]))


def _members(
    competitors: pl.DataFrame, member: pl.Series, successors: pl.DataFrame, found: Survey
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The members as the sources now describe them, and as the graph is to have them."""
    ledger, held = found.ledger, found.members
    said = competitors.select(*MEMBERS).with_columns(row=member)
    new = said.filter(pl.col("row") >= held.height).drop("row")
    old, current = (pl.concat([part.select(*MEMBERS), new]) for part in (ledger.members, held))
    told = old.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
    told = told.update(said, "row", include_nulls=True).drop("row")
    listed = pl.repeat(False, told.height, eager=True).scatter(member, True)
    played = pl.Series(uses(ledger.games.filter(STATE != WITHDRAWN), told.height) > 0)
    state = held["state"].extend_constant(ABSENT, new.height)
    heir = pl.repeat(None, told.height, dtype=pl.Int32, eager=True)
    heir.scatter(successors["new"], successors["old"])

    def value(name: str) -> pl.Expr:
        news = told[name].ne_missing(old[name]) & told[name].is_not_null()
        kept = pl.coalesce(current[name], pl.lit(current[name].gather(heir)))
        return pl.when(news).then(told[name]).otherwise(kept).alias(name)

    idle = pl.when(played & (state == LIVE)).then(WITHDRAWN).otherwise(state)
    now = pl.when(listed).then(LIVE).otherwise(idle).cast(pl.Int8)
    return told, current.with_columns(*map(value, ("key", "id", *DETAILS)), state=now)


def _revived(games: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """A withdrawn game that is listed again is the same game, with the user's properties."""
    withdrawn, new = (old["state"] == WITHDRAWN).arg_true(), games["match"].is_null().arg_true()
    again, was = same_meetings(games[new], old[withdrawn])
    return games.with_columns(games["match"].clone().scatter(new[again], withdrawn[was]))


def _keys(games: pl.DataFrame, old: pl.DataFrame, members: pl.DataFrame) -> pl.Series:
    """A game keeps its key for life. A new one's has its pool, and its id or its day and pair."""
    rows = games["match"].is_null().arg_true()
    new, ids = games[rows], members.select(key_part(pl.col("id"))).to_series()
    pair = [pl.lit(ids.gather(new[end])) for end in ENDS]
    source, game_id = (key_part(optional(new, name, pl.String)) for name in ("source", "game_id"))
    when = pl.coalesce(optional(new, "date", pl.Date).cast(pl.String), source, pl.lit(""))
    slot = pl.format("{}|{}|{}", when, pl.min_horizontal(pair), pl.max_horizontal(pair))
    pool = pl.lit(members["pool_key"].gather(new["first"]))
    stems = new.with_columns(stem=pl.format("{}|{}|", pool, pl.coalesce(game_id, slot)))["stem"]
    number = nth(stems.hash()) + 1
    while (taken := old["key"].is_in((stems + number.cast(pl.String)).implode())).any():
        clashing = old["key"].filter(taken).str.strip_chars_end(digits)
        number += stems.is_in(clashing.implode()).cast(pl.UInt32)
    return old["key"].gather(games["match"]).scatter(rows, stems + number.cast(pl.String))


def _sequence(games: pl.DataFrame, old: pl.DataFrame, members: pl.DataFrame) -> pl.Series:
    """The order of play: new games go between their stored neighbours, or else after all."""
    pool = members["pool_key"].rank("dense")
    played, sequence = games["sign"].is_not_null(), pl.col("sequence")
    was = old.select("first", "sign", "sequence")[games["match"]]
    stays = pool.gather(was["first"]) == pool.gather(games["first"])
    stays &= was["sign"].is_not_null() == played
    last = old.group_by(pool=pool.gather(old["first"])).agg(last=sequence.max())
    places = games.select(
        optional(games, "date"),
        game=pl.int_range(pl.len()),
        played=played,
        pool=pool.gather(games["first"]),
        sequence=pl.when(stays).then(was["sequence"]),
    ).join(last, "pool", "left", maintain_order="left")
    places = places.sort("pool", ~pl.col("played"), maintain_order=True)
    row = pl.int_range(pl.len())
    known = row.filter(sequence.is_not_null())
    before = sequence.drop_nulls().first() - (known.first() - row)
    after = pl.col("last").fill_null(0) + row - known.last().fill_null(-1)
    place = pl.coalesce(sequence.interpolate(), pl.when(row < known.first()).then(before), after)
    places = places.with_columns(sequence=place.over("pool"))
    if places.select(((sequence.diff() < 0) & (pl.col("pool").diff() == 0)).any()).item():
        # Only the order within a day matters, so games that changed places swap their numbers.
        places = places.with_columns(sequence.sort().over("pool", "played", "date"))
    return places["sequence"].clone().scatter(places["game"], places["sequence"])

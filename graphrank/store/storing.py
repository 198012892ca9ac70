"""Loading into a competition, and undoing that. The caller has the lock."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.games import Games, Pool
from graphrank.core.narrowing import in_pools
from graphrank.core.threads import together
from graphrank.merging.aliases import PAIRS
from graphrank.merging.listings import ENDS, Listings, as_games, uses
from graphrank.merging.versions import Mode, Revision, revise
from graphrank.store.catalogue import DROP, Catalogue, catalogue, mark_finished, refuse_unfinished
from graphrank.store.changes import (
    LOAD,
    UNDO,
    Change,
    State,
    carry_out,
    finish_interrupted,
    last_change,
    marked,
    stage_of,
)
from graphrank.store.database import Database
from graphrank.store.holdings import aligned, held_games, held_nodes, reconciled
from graphrank.store.ledger import (
    ABSENT,
    BEFORE,
    CHANGE,
    LIVE,
    MEMBERS,
    NOW,
    WITHDRAWN,
    Ledger,
    Statement,
    listing_sources,
    moving,
    read_ledger,
    saving,
)
from graphrank.store.outside import RANKS, ranking_changes
from graphrank.store.planning import Plan, plan
from graphrank.store.pulling import read_rankings
from graphrank.store.report import Report, refuse_large_withdrawal, report, tell
from graphrank.store.statements import statement
from graphrank.store.writing import figures_of, write_statements

UNNAMED = "the same games"


@dataclass(frozen=True)
class Load:
    """What is to be loaded into one competition."""

    competition: str
    listings: Listings | None  # None to apply only aliases and side tables
    pools: Sequence[Pool]  # those that side tables are for
    aliases: pl.DataFrame  # all of them, with the remembered ones
    scope: Mapping[str, str]
    mode: Mode
    called: str
    began: int  # the same in all the competitions of one load
    # Gives games their roster's details and their outside rankings.
    sides: Callable[[Games], Games] | None


@dataclass(frozen=True)
class Prepared:
    """A load that has been checked, and of which nothing is written yet."""

    load: Load
    report: Report
    change: Change
    ledger: Ledger | None  # None if it stays as it is
    nodes: pl.DataFrame
    unkeyed: pl.DataFrame
    left_over: list[Pool]  # those in which a load of format 1 was cut short


def remembered(database: Database, competition: str) -> pl.DataFrame:
    return pl.DataFrame(database.read(statement("aliases"), competition=competition), PAIRS)


def prepare(database: Database, load: Load) -> Prepared:
    stored = catalogue(database, load.competition)
    left_over = _left_over(stored, load)
    found: list[Any] = together(
        sum(pool.games for pool in stored.values()),
        partial(held_nodes, database, load.competition, stored),
        partial(read_ledger, database, load.competition),
    )
    nodes, kept = found
    ledger, held = aligned(kept, nodes)
    ledger, unkeyed = reconciled(database, stored, ledger, held)
    revision = Revision(ledger.listings, {}, pl.DataFrame(), 0)
    if load.listings is not None:
        revision = revise(ledger.listings, load.listings, load.aliases, load.scope, load.mode)
    figures = sorted(
        {name for pool in stored.values() for name in pool.figures}.union(figures_of(ledger.games))
    )

    def read(members: pl.Series) -> pl.DataFrame:
        games = held_games(database, held, members, figures)
        return games.update(unkeyed, "edge") if unkeyed.height else games

    planned = plan(
        ledger, held, revision.listings, load.aliases, read, restore=load.mode == "replace"
    )
    change = _change(database, load, planned, held)
    games = planned.ledger.games
    listed = planned.listed
    if load.listings is None:
        listed = planned.members.select(in_pools(load.pools)).to_series().gather(games["first"])
    told = report(change, games.filter(listed, pl.col("state") == LIVE))
    if load.mode is None and revision.gone.height:
        refuse_large_withdrawal(told, revision.gone)
    tell(told, revision, deleted=games.filter(listed, pl.col("state") == ABSENT).height)
    final = _compact(planned.ledger)
    return Prepared(
        load, told, change, None if final.equals(kept) else final, nodes, unkeyed, left_over
    )


def commit(database: Database, prepared: Prepared) -> None:
    load, change, ledger = prepared.load, prepared.change, prepared.ledger
    name = load.competition
    record: list[Statement] = []
    if prepared.unkeyed.height:
        write_statements(
            database, [(statement("key-games"), dict(prepared.unkeyed.to_dict(as_series=False)))]
        )
    is_change = change.pools() or not change.before.aliases.equals(change.after.aliases)
    if is_change:
        ledger = ledger or read_ledger(database, name)
        record += [moving(name, NOW, BEFORE), saving(name, CHANGE, change.tables())]
    if ledger is not None:
        record += [saving(name, NOW, ledger.tables()), listing_sources(name, ledger.listings.files)]
    if is_change:
        carry_out(database, name, change, [LOAD, load.called], record, prepared.nodes, load.began)
    elif record:
        write_statements(database, record)
    if prepared.left_over:
        mark_finished(database, prepared.left_over)


def undo(database: Database, competition: str, *, dry_run: bool) -> Report:
    """Reverse the last load, which `can_undo` allows. An interrupted one is finished first."""
    stored, stage = catalogue(database, competition), stage_of(database, competition)
    refuse_unfinished(stored, marked(stored, DROP))
    change = last_change(database, competition).reversed()
    if stage != LOAD and marked(stored, LOAD):  # it was cut short before it changed anything
        change, stage = (
            Change(*[replace(change.before, games=change.before.games.clear())] * 2),
            UNDO,
        )
    found = report(change, change.after.games.filter(state=LIVE))
    tell(found)
    if dry_run:
        return found
    finish_interrupted(database, competition)
    if stage != UNDO:
        files = read_ledger(database, competition, BEFORE).listings.files
        record = [moving(competition, BEFORE, NOW), listing_sources(competition, files)]
        nodes = held_nodes(database, competition, catalogue(database, competition))
        carry_out(database, competition, change, [UNDO, competition], record, nodes, 0)
    return found


def _left_over(stored: Catalogue, load: Load) -> list[Pool]:
    """A load that format 1 left unfinished kept no record, so only its own files can finish it."""
    marks = {pool: kept.unfinished for pool, kept in stored.items() if kept.unfinished}
    older = [pool for pool, mark in marks.items() if mark[0] not in (LOAD, UNDO, DROP)]
    own = [
        p
        for p in older
        if load.listings and p in load.pools and marks[p][1] in (load.called, UNNAMED)
    ]
    others = marked(stored, DROP, LOAD, UNDO)
    refuse_unfinished(stored, [*others, *(p for p in older if p in load.pools and p not in own)])
    return own


def _change(database: Database, load: Load, planned: Plan, held: pl.DataFrame) -> Change:
    members, incoming = planned.members, pl.DataFrame(schema=RANKS)
    if load.sides is not None:
        members, incoming = _with_sides(load, planned)
    ranks = pl.DataFrame(schema=RANKS)
    if held.height and (incoming.height or planned.successors.height):
        ranks = read_rankings(database, held).join(
            held.select("node").with_row_index("member"), "node"
        )
    old, new = ranking_changes(ranks, incoming, planned.successors, members)
    arriving = members[held.height :].with_columns(state=pl.lit(ABSENT, pl.Int8))
    before = pl.concat([held.select(members.columns), arriving])
    return Change(
        State(before, planned.before, old, remembered(database, load.competition)),
        State(members, planned.after, new, load.aliases),
    )


def _with_sides(load: Load, planned: Plan) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The members with the roster's details, and the outside rankings by member."""
    assert load.sides is not None
    members = planned.members
    games = planned.ledger.games.filter(pl.col("state") != WITHDRAWN).drop(
        "sequence", "sources", "state"
    )
    shown = as_games(members.with_row_index("member"), games)
    sided = load.sides(shown.where(in_pools(load.pools) & (pl.col("state") == LIVE)))
    said = sided.competitors.select("member", "conference", "school")
    members = members.with_row_index("member").update(said, "member").drop("member")
    return members, sided.rankings.with_columns(
        member=said["member"].gather(sided.rankings["competitor"])
    )


def _compact(ledger: Ledger) -> Ledger:
    """Without the members that no game needs."""
    used = uses(ledger.games, ledger.members.height) > 0
    place = pl.Series(np.cumsum(used) - 1, dtype=pl.Int32)
    games = ledger.games.with_columns(place.gather(ledger.games[end]).alias(end) for end in ENDS)
    rows = ledger.listings.rows
    listings = replace(ledger.listings, rows=rows.select(sorted(rows.columns)))
    return Ledger(listings, ledger.members.filter(used).select(*MEMBERS), games, ledger.game_of_row)

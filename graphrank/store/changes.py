"""A load's change to a competition: recorded first, then carried out, and reversed to undo it.

Carrying out a change again does only what is left of it, so an interrupted one can be finished.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from graphrank.core.games import ENDS, POOL, Pool
from graphrank.core.notes import inform
from graphrank.merging.listings import uses
from graphrank.store.catalogue import Catalogue, catalogue, mark_finished, mark_unfinished, pool_key
from graphrank.store.copies import carry_over
from graphrank.store.database import Database
from graphrank.store.holdings import held_games, held_nodes
from graphrank.store.ledger import ABSENT, CHANGE, LIVE, WITHDRAWN, Statement, read_tables, stacked
from graphrank.store.network import forget
from graphrank.store.outside import ranking_properties
from graphrank.store.pulling import rows_of
from graphrank.store.rules import NO_RULES, setting_rules
from graphrank.store.statements import statement
from graphrank.store.writing import (
    figures_of,
    retire_members,
    set_nodes,
    write_games,
    write_members,
    write_statements,
)

LOAD, UNDO = "load", "undo"  # what a change is in the middle of, and the first of its marks


@dataclass(frozen=True)
class State:
    """One side of a change."""

    members: pl.DataFrame  # the same rows on both sides
    games: pl.DataFrame  # those that change, among `members`; one that is not there has no row
    rankings: pl.DataFrame  # by `member`, for the pools whose outside rankings change
    aliases: pl.DataFrame
    rules: pl.DataFrame


@dataclass(frozen=True)
class Change:
    before: State
    after: State

    def reversed(self) -> Change:
        """The games that this change brought are withdrawn, with all that the user put on them."""
        brought = self.after.games.join(self.before.games, "key", "anti")
        games = stacked(self.before.games, brought.with_columns(state=WITHDRAWN))
        return Change(self.after, replace(self.before, games=games))

    def altered(self) -> pl.Series:
        """Whether each member changes."""
        old, new = self.before.members, self.after.members
        return pl.select(pl.any_horizontal(old[c.name].ne_missing(c) for c in new)).to_series()

    def involved(self) -> pl.Series:
        """The members at either end of a game that changes."""
        size = self.after.members.height
        games = uses(self.before.games, size) + uses(self.after.games, size)
        return pl.Series(games > 0).arg_true().cast(pl.Int32)

    def pools(self) -> list[Pool]:
        ranked = (side.rankings["member"] for side in vars(self).values())
        rows = pl.concat([self.altered().arg_true().cast(pl.Int32), self.involved(), *ranked])
        members = self.after.members.select(POOL)
        if not self.before.rules.equals(self.after.rules):  # a ranking may be of their conference
            rows = pl.concat(
                [rows, (self.after.members["state"] == LIVE).arg_true().cast(pl.Int32)]
            )
        return sorted(Pool(*pool) for pool in members[rows].unique().rows())

    def tables(self) -> dict[str, pl.DataFrame]:
        return {
            f"{side}-{name}": table
            for side, state in vars(self).items()
            for name, table in vars(state).items()
        }


def last_change(database: Database, competition: str) -> Change:
    tables = {"before-rules": NO_RULES, "after-rules": NO_RULES}  # as before there were rules
    tables |= read_tables(database, competition, CHANGE)
    return Change(
        *(
            State(*(tables[f"{side}-{name}"] for name in State.__annotations__))
            for side in ("before", "after")
        )
    )


def stage_of(database: Database, competition: str) -> str | None:
    """LOAD or UNDO while the last change is unfinished, then "done"; None without one."""
    found = database.read(statement("last-changes"), competition=competition)
    return str(found[0]["stage"]) if found else None


def can_undo(database: Database, competition: str | None) -> list[str]:
    """This competition if its last load can be undone; for None, those of the last load of all."""
    found = database.read(statement("last-changes"), competition=competition)
    return [
        change["competition"]
        for change in found
        if change["load"] == found[0]["load"] and not change["dropped"]
    ]


def carry_out(
    database: Database,
    competition: str,
    change: Change,
    marks: Sequence[str],
    record: Sequence[Statement],
    nodes: pl.DataFrame,
    began: int,
) -> None:
    """`record` makes the ledger say that the change is under way. The caller has the lock."""
    stored, pools = catalogue(database, competition), change.pools()
    arriving = set(figures_of(change.after.games))
    figures = {
        pool: sorted(arriving.union(stored[pool].figures if pool in stored else ()))
        for pool in pools
    }
    mark_unfinished(database, figures, marks)
    aliases = {"competition": competition, **change.after.aliases.to_dict(as_series=False)}
    stage = {"competition": competition, "stage": marks[0], "load": began}
    record = [*record, (statement("remember-aliases"), aliases), (statement("stage-change"), stage)]
    write_statements(database, [*record, setting_rules(competition, change.after.rules)])
    _apply(database, change, pools, nodes, resuming=False)
    _finish(database, competition, pools)
    old, new = change.before.members, change.after.members
    if not (((old["state"] == LIVE) & (new["state"] != LIVE)) | (old["id"] != new["id"])).any():
        changed = {pool: stored[pool] for pool in pools if pool in stored}
        carry_over(database, changed, new.select("pool_key", "id")[change.involved()])


def finish_interrupted(database: Database, competition: str) -> list[Pool]:
    """Finish a load or undo that was cut short, and say in which pools."""
    stored, stage = catalogue(database, competition), stage_of(database, competition)
    pools = marked(stored)
    if stage in (LOAD, UNDO):
        change = last_change(database, competition)
        nodes = held_nodes(database, competition, stored)
        _apply(
            database, change if stage == LOAD else change.reversed(), pools, nodes, resuming=True
        )
    elif not pools:
        return []
    _finish(database, competition, pools)
    inform("Finished the change to %s that was interrupted.", competition)
    return pools


def marked(stored: Catalogue, *marks: str) -> list[Pool]:
    """The pools that have one of these marks; by default, that of a load or an undo."""
    return [
        pool
        for pool, kept in stored.items()
        if (kept.unfinished or [""])[0] in (marks or (LOAD, UNDO))
    ]


def _apply(
    database: Database,
    change: Change,
    pools: Sequence[Pool],
    nodes: pl.DataFrame,
    *,
    resuming: bool,
) -> None:
    """Only in `pools`, as the others of an interrupted change may have been dropped since."""
    before, after = change.before, change.after
    forget(database, pools)
    inside = after.members["pool_key"].is_in([pool_key(pool) for pool in pools])
    row = rows_of(nodes["key"], after.members["key"]).fill_null(
        rows_of(nodes["key"], before.members["key"])
    )
    found = nodes.select("node", "_number")
    members = after.members.hstack(found[row] if found.height else found.clear(len(row)))
    is_new = members["node"].is_null()
    involved = pl.int_range(members.height, dtype=pl.Int32, eager=True).is_in(
        change.involved().implode()
    )
    altered = change.altered() & inside
    needed = (altered | (involved & inside)) & (members["state"] != ABSENT)
    sought = [before.games, *[after.games] * resuming]
    edges = held_games(database, members, pl.concat(games[end] for games in sought for end in ENDS))
    members = write_members(database, before.members, members, altered & ~is_new, needed & is_new)
    wanted = after.games.filter(inside.gather(after.games["first"]))
    elsewhere = after.games.filter(~inside.gather(after.games["first"]))
    stored = before.games.join(elsewhere, "key", "anti")
    write_games(database, stored, wanted, edges, members, is_new)
    if before.rankings.height or after.rankings.height:
        set_nodes(database, ranking_properties(before.rankings, after.rankings, members))
    retire_members(database, members.filter(altered))


def _finish(database: Database, competition: str, pools: Sequence[Pool]) -> None:
    database.write(statement("drop-empty-pools"), keys=[pool_key(pool) for pool in pools])
    mark_finished(database, pools)
    database.write(statement("close-change"), competition=competition)

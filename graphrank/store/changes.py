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
from graphrank.store.catalogue import LOAD, UNDO, catalogue, keys_of, mark_finished, mark_unfinished
from graphrank.store.copies import carry_over
from graphrank.store.database import Database
from graphrank.store.holdings import held_games, held_nodes
from graphrank.store.ledger import (
    ABSENT,
    BEFORE,
    CHANGE,
    LIVE,
    NOW,
    WITHDRAWN,
    Ledger,
    read_tables,
    saving,
    stacked,
)
from graphrank.store.network import forget
from graphrank.store.outside import ranking_properties
from graphrank.store.pulling import rows_of
from graphrank.store.writing import (
    figures_of,
    retire_members,
    set_nodes,
    write_games,
    write_members,
)

NO_RULES = pl.DataFrame(schema={"json": pl.String})


@dataclass(frozen=True)
class State:
    """One side of a change."""

    members: pl.DataFrame  # the same rows on both sides
    games: pl.DataFrame  # those that change, among `members`; one that is not there has no row
    rankings: pl.DataFrame  # by `member`, for the pools whose outside rankings change
    aliases: pl.DataFrame
    rules: pl.DataFrame  # one row of `json`, or none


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
        changing, members = self.altered(), self.after.members
        if not self.before.rules.equals(self.after.rules):  # a ranking may be of their conference
            changing |= members["state"] == LIVE
        ranked = (side.rankings["member"] for side in (self.before, self.after))
        rows = pl.concat([changing.arg_true().cast(pl.Int32), self.involved(), *ranked])
        return sorted(Pool(*pool) for pool in members.select(POOL)[rows].unique().rows())

    def is_empty(self) -> bool:
        old, new = self.before, self.after
        return not self.pools() and old.aliases.equals(new.aliases) and old.rules.equals(new.rules)

    def tables(self) -> dict[str, pl.DataFrame]:
        return {
            f"{side}-{name}": table
            for side, state in vars(self).items()
            for name, table in vars(state).items()
        }


def last_change(database: Database, competition: str) -> Change:
    tables = {"before-rules": NO_RULES, "after-rules": NO_RULES}  # as before there were rules
    tables |= read_tables(database, competition, CHANGE)
    names, sides = State.__annotations__, ("before", "after")
    return Change(*(State(*(tables[f"{side}-{name}"] for name in names)) for side in sides))


def stage_of(database: Database, competition: str) -> str | None:
    """LOAD or UNDO while the last change is unfinished, then "done"; None without one."""
    found = database.read("last-changes", competition=competition)
    return str(found[0]["stage"]) if found else None


def can_undo(database: Database, competition: str | None) -> list[str]:
    """This competition if its last load can be undone; for None, those of the last load of all."""
    found = database.read("last-changes", competition=competition)
    return [
        change["competition"]
        for change in found
        if change["load"] == found[0]["load"] and not change["dropped"]
    ]


def carry_out(
    database: Database,
    competition: str,
    change: Change,
    ledger: Ledger,
    marks: Sequence[str],
    nodes: pl.DataFrame,
    began: int = 0,
) -> None:
    """`ledger` is as the change leaves it. The caller has the lock."""
    stored, pools = catalogue(database, competition), change.pools()
    arriving = set(figures_of(change.after.games))
    figures = {pool: sorted(arriving.union(stored.only([pool]).figures())) for pool in pools}
    mark_unfinished(database, figures, marks)
    record = ledger.saving(competition)
    if marks[0] == LOAD:  # which an undo may reverse
        moving = "ledger-move", {"competition": competition, "role": NOW, "to": BEFORE}
        record = [moving, saving(competition, CHANGE, change.tables()), *record]
    details = {"competition": competition, "stage": marks[0], "load": began}
    for table in (change.after.aliases, change.after.rules):
        details |= table.to_dict(as_series=False)
    names = ("remember-aliases", "stage-change", "write-rules")
    database.write_together([*record, *((name, details) for name in names)])
    _apply(database, change, pools, nodes, resuming=False)
    _finish(database, competition, pools)
    old, new = change.before.members, change.after.members
    if not (((old["state"] == LIVE) & (new["state"] != LIVE)) | (old["id"] != new["id"])).any():
        carry_over(database, stored.only(pools), new.select("pool_key", "id")[change.involved()])


def finish_interrupted(database: Database, competition: str) -> list[Pool]:
    """Finish a load or undo that was cut short, and say in which pools."""
    stored, stage = catalogue(database, competition), stage_of(database, competition)
    pools = stored.marked(LOAD, UNDO)
    if stage in (LOAD, UNDO):
        last = last_change(database, competition)
        change = last if stage == LOAD else last.reversed()
        _apply(database, change, pools, held_nodes(database, competition, stored), resuming=True)
    elif not pools:
        return []
    _finish(database, competition, pools)
    inform("Finished the change to %s that was interrupted.", competition)
    return pools


def _apply(
    database: Database, change: Change, pools: list[Pool], nodes: pl.DataFrame, *, resuming: bool
) -> None:
    """Only in `pools`, as the others of an interrupted change may have been dropped since."""
    before, after = change.before, change.after
    forget(database, pools)
    inside = after.members["pool_key"].is_in(keys_of(pools))
    row = rows_of(nodes["key"], after.members["key"]).fill_null(
        rows_of(nodes["key"], before.members["key"])
    )
    found = nodes.select("node", "_number")
    members = after.members.hstack(found[row] if found.height else found.clear(len(row)))
    altered = change.altered() & inside
    involved = altered.clone().scatter(change.involved(), True) & inside
    is_new = involved & (members["state"] != ABSENT) & members["node"].is_null()
    members = members.with_columns(altered=altered, is_new=is_new)
    sought = [before.games, *[after.games] * resuming]
    edges = held_games(database, members, pl.concat(games[end] for games in sought for end in ENDS))
    members = write_members(database, before.members, members)
    wanted = after.games.filter(inside.gather(after.games["first"]))
    elsewhere = after.games.filter(~inside.gather(after.games["first"]))
    stored = before.games.join(elsewhere, "key", "anti")
    write_games(database, stored, wanted, edges, members)
    if before.rankings.height or after.rankings.height:
        set_nodes(database, ranking_properties(before.rankings, after.rankings, members))
    retire_members(database, members.filter("altered"))


def _finish(database: Database, competition: str, pools: Sequence[Pool]) -> None:
    database.write("drop-empty-pools", keys=keys_of(pools))
    mark_finished(database, pools)
    database.write("close-change", competition=competition)

"""Loading into a competition, and undoing that. The caller has the lock."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import Games, Pool
from graphrank.core.narrowing import in_pools
from graphrank.core.notes import held_back
from graphrank.merging.aliases import PAIRS
from graphrank.merging.deciding import MAY_ROLL, ROLLING, Arrival, Mode
from graphrank.merging.listings import as_games, renumbered, without_idle
from graphrank.merging.versions import Revision, revise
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
from graphrank.store.holdings import held_games, held_nodes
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
    stacked,
)
from graphrank.store.outside import RANKS, ranking_changes
from graphrank.store.planning import Plan, plan
from graphrank.store.pulling import read_rankings, rows_of
from graphrank.store.report import Report, examples, report, tell
from graphrank.store.rules import rules_change
from graphrank.store.statements import statement
from graphrank.store.surveying import Survey, described, record_edits, survey, tell_edits
from graphrank.store.writing import write_statements

UNNAMED = "the same games"


@dataclass(frozen=True)
class Load:
    """What is to be loaded into one competition."""

    competition: str
    arrival: Arrival | None  # None to apply only aliases and side tables
    pools: Sequence[Pool]  # those that side tables are for
    aliases: pl.DataFrame  # all of them, with the remembered ones
    mode: Mode
    discard_edits: bool
    called: str
    began: int  # the same in all the competitions of one load
    # Gives games their roster's details and their outside rankings.
    sides: Callable[[Games], Games] | None
    rules: str | None = None  # None keeps those that are stored


@dataclass(frozen=True)
class Prepared:
    """A load that has been checked, and of which nothing is written yet."""

    load: Load
    report: Report
    change: Change
    ledger: Ledger | None  # None if it stays as it is
    survey: Survey
    edits: pl.DataFrame  # where the graph will differ from the files
    left_over: list[Pool]  # those in which a load of format 1 was cut short


def remembered(database: Database, competition: str) -> pl.DataFrame:
    return pl.DataFrame(database.read(statement("aliases"), competition=competition), PAIRS)


def prepare(database: Database, load: Load) -> Prepared:
    stored = catalogue(database, load.competition)
    left_over = _left_over(stored, load)
    found = survey(database, load.competition, stored)
    ledger, held = found.ledger, found.members
    revision = Revision(ledger.listings)
    if load.arrival is not None:
        revision = revise(ledger.listings, load.arrival, load.aliases, load.mode)
    if revision.doubts and load.mode is None:
        raise _question(database, load, revision.doubts)

    def read(members: pl.Series) -> pl.DataFrame:
        return held_games(database, held, members, found.figures).update(found.rekeyed, "edge")

    is_overruled = (pl.col("state") == ABSENT) & (load.mode == "replace" or load.discard_edits)
    if load.discard_edits:  # any value of a game of no source may be an edit
        is_overruled |= pl.col("key").is_in(found.edited["key"].implode())
        is_overruled |= pl.col("sources").is_null()
    overruled = ledger.games.filter(is_overruled)["key"]
    planned = plan(ledger, held, revision.listings, load.aliases, read, overruled)
    change = _change(database, load, planned, held)
    games = planned.ledger.games
    listed = planned.listed
    if load.arrival is None:
        listed = planned.members.select(in_pools(load.pools)).to_series().gather(games["first"])
    told = report(change, games.filter(listed, pl.col("state") == LIVE))
    tell(told, revision)
    rewritten = planned.after.join(planned.before, "key", "semi")
    graph = stacked(rewritten, found.edited.join(rewritten, "key", "anti"))
    edits = described(planned.ledger, graph, planned.members)
    tell_edits(found, graph, edits)
    final = _compact(planned.ledger)
    return Prepared(
        load, told, change, None if final.equals(found.kept) else final, found, edits, left_over
    )


def _question(database: Database, load: Load, doubts: Sequence[str]) -> Undecided:
    """Each answer is tried out, so that the question shows just what it would do."""

    def answer(mode: Mode, meaning: str) -> Answer:
        with held_back():
            effects = examples(prepare(database, replace(load, mode=mode)).report, 1)
        return Answer("\n  ".join([meaning, *(effects or ["No game changes."])]), {str(mode): True})

    answers = [
        answer("replace", "Take the files as they now are:"),
        answer("add", "Keep every stored game as it is:"),
    ]
    if any(MAY_ROLL in doubt for doubt in doubts):
        answers.append(answer("rolling", "Add only the rows after those that it repeats:"))
    likeliest_first = answers[::-1] if ROLLING in doubts[0] else answers
    return Undecided(f"{' '.join(doubts[:3])} Nothing was loaded.", likeliest_first)


def commit(database: Database, prepared: Prepared) -> None:
    load, change, ledger = prepared.load, prepared.change, prepared.ledger
    name = load.competition
    record: list[Statement] = []
    if (rekeyed := prepared.survey.rekeyed).height:
        database.write(statement("key-games"), **rekeyed.to_dict(as_series=False))
    is_change = change.pools() or not change.before.aliases.equals(change.after.aliases)
    if is_change := is_change or not change.before.rules.equals(change.after.rules):
        ledger = ledger or read_ledger(database, name)
        record += [moving(name, NOW, BEFORE), saving(name, CHANGE, change.tables())]
    if ledger is not None:
        record += [saving(name, NOW, ledger.tables()), listing_sources(name, ledger.listings.files)]
    if is_change:
        carry_out(
            database, name, change, [LOAD, load.called], record, prepared.survey.nodes, load.began
        )
    elif record:
        write_statements(database, record)
    record_edits(database, name, prepared.edits, prepared.survey.clock)
    if prepared.left_over:
        mark_finished(database, prepared.left_over)


def undo(database: Database, competition: str, *, dry_run: bool) -> Report:
    """Reverse the last load, which `can_undo` allows. An interrupted one is finished first."""
    stored, stage = catalogue(database, competition), stage_of(database, competition)
    refuse_unfinished(stored, marked(stored, DROP))
    change = last_change(database, competition).reversed()
    if stage != LOAD and marked(stored, LOAD):  # it was cut short before it changed anything
        nothing = replace(change.before, games=change.before.games.clear())
        change, stage = Change(nothing, nothing), UNDO
    found = report(change, change.after.games.filter(state=LIVE))
    tell(found)
    if dry_run:
        return found
    finish_interrupted(database, competition)
    if stage != UNDO:
        ledger = _with_withdrawn(read_ledger(database, competition, BEFORE), change)
        record = [
            saving(competition, NOW, ledger.tables()),
            listing_sources(competition, ledger.listings.files),
        ]
        nodes = held_nodes(database, competition, catalogue(database, competition))
        carry_out(database, competition, change, [UNDO, competition], record, nodes, 0)
    return found


def _with_withdrawn(ledger: Ledger, undoing: Change) -> Ledger:
    """With the games that an undo takes back, so that they return if they are listed again."""
    taken = undoing.after.games.filter(state=WITHDRAWN).join(ledger.games, "key", "anti")
    everyone = undoing.after.members.select(*MEMBERS)
    members = pl.concat([ledger.members, everyone]).unique("key", keep="first", maintain_order=True)
    taken = renumbered(taken, rows_of(members["key"], everyone["key"]))
    return _compact(replace(ledger, members=members, games=stacked(ledger.games, taken)))


def _left_over(stored: Catalogue, load: Load) -> list[Pool]:
    """A load that format 1 left unfinished kept no record, so only its own files can finish it."""
    marks = {pool: kept.unfinished for pool, kept in stored.items() if kept.unfinished}
    older = [pool for pool, mark in marks.items() if mark[0] not in (LOAD, UNDO, DROP)]
    own = [
        p
        for p in older
        if load.arrival and p in load.pools and marks[p][1] in (load.called, UNNAMED)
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
    old_rules, new_rules = rules_change(database, load.competition, load.rules)
    return Change(
        State(before, planned.before, old, remembered(database, load.competition), old_rules),
        State(members, planned.after, new, load.aliases, new_rules),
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
    members, games = without_idle(ledger.members, ledger.games)
    rows = ledger.listings.rows
    listings = replace(ledger.listings, rows=rows.select(sorted(rows.columns)))
    return Ledger(listings, members.select(*MEMBERS), games, ledger.game_of_row)

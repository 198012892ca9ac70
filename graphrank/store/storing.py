"""Loading into a competition, and undoing that. The caller has the lock."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import Games, Pool
from graphrank.core.narrowing import in_pools
from graphrank.core.notes import held_back
from graphrank.merging.deciding import MAY_ROLL, ROLLING, Arrival, Mode
from graphrank.merging.listings import as_games, renumbered
from graphrank.merging.versions import Revision, revise
from graphrank.store.catalogue import (
    DROP,
    LOAD,
    UNDO,
    Catalogue,
    catalogue,
    mark_finished,
    stored_aliases,
    stored_rules,
)
from graphrank.store.changes import (
    NO_RULES,
    Change,
    State,
    carry_out,
    finish_interrupted,
    last_change,
    stage_of,
)
from graphrank.store.database import Database
from graphrank.store.holdings import held_nodes
from graphrank.store.ledger import (
    ABSENT,
    BEFORE,
    LIVE,
    MEMBERS,
    WITHDRAWN,
    Ledger,
    read_ledger,
    stacked,
)
from graphrank.store.outside import RANKS, ranking_changes
from graphrank.store.planning import Plan, plan
from graphrank.store.pulling import read_rankings, rows_of
from graphrank.store.report import Report
from graphrank.store.surveying import Survey, described, record_edits, tell_edits

UNNAMED = "the same games"


@dataclass(frozen=True)
class Load:
    """What is to be loaded into one competition."""

    aliases: pl.DataFrame  # all of them, with the remembered ones
    mode: Mode
    discard_edits: bool
    rules: str | None  # None keeps those that are stored
    called: str
    began: int = 0  # the same in all the competitions of one load
    competition: str = ""
    arrival: Arrival | None = None  # None to apply only aliases and side tables
    pools: Sequence[Pool] = ()  # those that side tables are for
    # Gives games their roster's details and their outside rankings.
    sides: Callable[[Games], Games] | None = None


class Prepared:
    """A load that has been checked, and of which nothing is written until `commit`."""

    def __init__(self, database: Database, load: Load) -> None:
        stored = catalogue(database, load.competition)
        self.load, self._left_over = load, _left_over(stored, load)
        self.survey = found = Survey(database, load.competition, stored)
        revision = Revision(found.ledger.listings)
        if load.arrival is not None:
            revision = revise(found.ledger.listings, load.arrival, load.aliases, load.mode)
        if revision.doubts and load.mode is None:
            raise _question(database, load, revision.doubts)
        planned = plan(found, revision.listings, load.aliases, _overruled(found, load))
        self.change = _change(database, load, planned, found.members)
        games, listed = planned.ledger.games, planned.listed
        if load.arrival is None:
            listed = planned.members.select(in_pools(load.pools)).to_series().gather(games["first"])
        self.report = Report(self.change, games.filter(listed, state=LIVE))
        self.report.tell(revision.renamed, revision.kept)
        rewritten = planned.after.join(planned.before, "key", "semi")
        graph = stacked(rewritten, found.edited.join(rewritten, "key", "anti"))
        # Where the graph will differ from the files.
        self.edits = described(planned.ledger, graph, planned.members)
        tell_edits(found, graph, self.edits)
        self._ledger = planned.ledger.compact()

    def commit(self, database: Database) -> None:
        load, change, found, name = self.load, self.change, self.survey, self.load.competition
        database.write_rows("key-games", found.rekeyed)
        if not change.is_empty():
            marks = [LOAD, load.called]
            carry_out(database, name, change, self._ledger, marks, found.nodes, load.began)
        elif not self._ledger.equals(found.kept):
            database.write_together(self._ledger.saving(name))
        record_edits(database, name, self.edits, found.clock)
        if self._left_over:
            mark_finished(database, self._left_over)


def _overruled(found: Survey, load: Load) -> pl.Series:
    """The keys of edited or deleted games that are to be as this load's files say."""
    is_overruled = (pl.col("state") == ABSENT) & (load.mode == "replace" or load.discard_edits)
    if load.discard_edits:  # any value of a game of no source may be an edit
        is_overruled |= pl.col("key").is_in(found.edited["key"].implode())
        is_overruled |= pl.col("sources").is_null()
    return found.ledger.games.filter(is_overruled)["key"]


def _question(database: Database, load: Load, doubts: Sequence[str]) -> Undecided:
    """Each answer is tried out, so that the question shows just what it would do."""

    def answer(mode: Mode, meaning: str) -> Answer:
        with held_back():
            effects = Prepared(database, replace(load, mode=mode)).report.examples(1)
        return Answer("\n  ".join([meaning, *(effects or ["No game changes."])]), {str(mode): True})

    answers = [
        answer("replace", "Take the files as they now are:"),
        answer("add", "Keep every stored game as it is:"),
    ]
    if any(MAY_ROLL in doubt for doubt in doubts):
        answers.append(answer("rolling", "Add only the rows after those that it repeats:"))
    likeliest_first = answers[::-1] if ROLLING in doubts[0] else answers
    return Undecided(f"{' '.join(doubts[:3])} Nothing was loaded.", likeliest_first)


def undo(database: Database, competition: str, *, dry_run: bool) -> Report:
    """Reverse the last load, which `can_undo` allows. An interrupted one is finished first."""
    stored, stage = catalogue(database, competition), stage_of(database, competition)
    stored.refuse_unfinished(stored.marked(DROP))
    change = last_change(database, competition).reversed()
    if stage != LOAD and stored.marked(LOAD):  # it was cut short before it changed anything
        nothing = replace(change.before, games=change.before.games.clear())
        change, stage = Change(nothing, nothing), UNDO
    found = Report(change, change.after.games.filter(state=LIVE))
    found.tell()
    if dry_run:
        return found
    finish_interrupted(database, competition)
    if stage != UNDO:
        ledger = _with_withdrawn(read_ledger(database, competition, BEFORE), change)
        nodes = held_nodes(database, competition, catalogue(database, competition))
        carry_out(database, competition, change, ledger, [UNDO, competition], nodes)
    return found


def _with_withdrawn(ledger: Ledger, undoing: Change) -> Ledger:
    """With the games that an undo takes back, so that they return if they are listed again."""
    taken = undoing.after.games.filter(state=WITHDRAWN).join(ledger.games, "key", "anti")
    everyone = undoing.after.members.select(*MEMBERS)
    members = pl.concat([ledger.members, everyone]).unique("key", keep="first", maintain_order=True)
    taken = renumbered(taken, rows_of(members["key"], everyone["key"]))
    return replace(ledger, members=members, games=stacked(ledger.games, taken)).compact()


def _left_over(stored: Catalogue, load: Load) -> list[Pool]:
    """A load that format 1 left unfinished kept no record, so only its own files can finish it."""
    recorded = stored.marked(DROP, LOAD, UNDO)
    marks = {pool: kept.unfinished for pool, kept in stored.items() if kept.unfinished}
    older = [pool for pool in marks if pool in load.pools and pool not in recorded]
    own = [pool for pool in older if load.arrival and marks[pool][1] in (load.called, UNNAMED)]
    stored.refuse_unfinished([*recorded, *(pool for pool in older if pool not in own)])
    return own


def _change(database: Database, load: Load, planned: Plan, held: pl.DataFrame) -> Change:
    ranks = pl.DataFrame(schema=RANKS)
    members, incoming = _with_sides(load, planned)
    if held.height and (incoming.height or planned.successors.height):
        nodes = held.select("node").with_row_index("member")
        ranks = read_rankings(database, held).join(nodes, "node")
    old, new = ranking_changes(ranks, incoming, planned.successors, members)
    arriving = members[held.height :].with_columns(state=pl.lit(ABSENT, pl.Int8))
    before = pl.concat([held.select(members.columns), arriving])
    was = stored_rules(database).get(load.competition)
    rules = [pl.DataFrame({"json": [one]}) if one else NO_RULES for one in (was, load.rules or was)]
    return Change(
        State(before, planned.before, old, stored_aliases(database, load.competition), rules[0]),
        State(members, planned.after, new, load.aliases, rules[1]),
    )


def _with_sides(load: Load, planned: Plan) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The members with the roster's details, and the outside rankings by member."""
    if load.sides is None:
        return planned.members, pl.DataFrame(schema=RANKS)
    members = planned.members.with_row_index("member")
    games = planned.ledger.games.filter(pl.col("state") != WITHDRAWN)
    shown = as_games(members, games.drop("sequence", "sources", "state"))
    sided = load.sides(shown.where(in_pools(load.pools) & (pl.col("state") == LIVE)))
    said = sided.competitors.select("member", "conference", "school")
    rankings = sided.rankings.with_columns(member=said["member"][sided.rankings["competitor"]])
    return members.update(said, "member").drop("member"), rankings

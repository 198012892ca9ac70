"""Where the graph differs from what its files said. Games are read only after an edit."""

from functools import partial

import polars as pl

from graphrank.core.games import ENDS, POOL
from graphrank.core.interface import option, worded
from graphrank.core.notes import warn
from graphrank.core.words import counted
from graphrank.merging.listings import STANDARD_INPUT, UNSOURCED, in_words
from graphrank.store.catalogue import Catalogue, catalogue
from graphrank.store.clock import edit_clock, outlasts_our_writes
from graphrank.store.database import Database
from graphrank.store.edits import contradictions
from graphrank.store.holdings import aligned, held_games, held_nodes, reconciled
from graphrank.store.ledger import ABSENT, GAMES, LIVE, Ledger, read_ledger, stacked
from graphrank.store.writing import figures_of

MOST_RECORDED = 1_000  # with more edits than this, every load reads all the games
SHOWN = 3


class Survey:
    """A competition as it is before a load.

    `kept` is its ledger as stored, and `ledger` the same, aware of games that were made or deleted
    in Cypher. `members` and the `edited` games are as the graph has them. `rekeyed` has each
    `edge` that is to have a new `key`. `games_at` reads the games that start at some members.
    """

    def __init__(self, database: Database, competition: str, stored: Catalogue) -> None:
        self.clock = edit_clock(database)
        (last,) = database.read("read-edits", competition=competition)
        self.nodes = held_nodes(database, competition, stored)
        self.kept = read_ledger(database, competition)
        ledger, held = aligned(self.kept, self.nodes)
        figures = sorted({*figures_of(ledger.games), *stored.figures()})
        self.games_at = partial(held_games, database, held, figures=figures)
        self.members, self.edited, edges = held, pl.DataFrame(schema=GAMES), None
        if stored and last["clock"] != self.clock:
            edges = self._live_games((held["state"] == LIVE).arg_true())
        self.ledger, self.rekeyed = reconciled(stored, ledger, held, edges)
        if edges is None and last["keys"]:
            known = self.ledger.games.filter(pl.col("key").is_in(last["keys"]))
            edges = self._live_games(pl.concat(known[ENDS]))
        if edges is not None:
            edges = edges.update(self.rekeyed, "edge").unique("key", keep="first")
            edges = edges.drop("edge", "pool_key")
            self.edited = edges.join(contradictions(self.ledger.games, edges), "key", "semi")

    def _live_games(self, among: pl.Series) -> pl.DataFrame:
        """The games that start at these members, are not withdrawn, and stay in one pool."""
        edges = self.games_at(among).filter(pl.col("first") != pl.col("second"), state=LIVE)
        own, other = (self.members["pool_key"].gather(edges[end]) for end in ENDS)
        return edges.with_columns(own).filter(own == other)


def described(ledger: Ledger, graph: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """A row for each game that a file now lists, and that is deleted or otherwise in `graph`."""
    said, files, rows = ledger.games, ledger.listings.files, ledger.listings.rows
    if graph.is_empty() and not (said["state"] == ABSENT).any():
        return pl.DataFrame()
    graph = graph.filter(state=LIVE)
    files = files.filter(pl.col("file") != UNSOURCED, pl.col("name") != STANDARD_INPUT)
    said = said.join(rows.filter(~pl.col("past")).join(files, "file", "semi"), "key", "semi")
    deleted = said.filter(state=ABSENT).select("key", differs=pl.lit(["deleted"]))
    edits = pl.concat([contradictions(said, graph), deleted]).head(MOST_RECORDED)
    said, graph = (edits.join(games, "key", maintain_order="left") for games in (said, graph))
    shown = pl.Series([*in_words(graph, members["name"]), *[None] * (len(said) - len(graph))])
    return edits.with_columns(
        *members.select(POOL)[said["first"]],
        differs=pl.col("differs").list.join(", "),
        in_graph=shown.cast(pl.String),
        in_file=pl.Series(in_words(said, members["name"]), dtype=pl.String),
    )


def tell_edits(before: Survey, graph: pl.DataFrame, edits: pl.DataFrame) -> None:
    """Warn of the edits that a load replaces, and of those that stay. `graph` is as it will be."""
    if before.edited.height:
        own = contradictions(before.ledger.games, before.edited)
        replaced = own.join(contradictions(graph, before.edited), "key").filter(
            pl.col("differs").list.set_intersection("differs_right").list.len() > 0
        )
        if (games := before.edited.join(replaced, "key", "semi")).height:
            warn(
                "The file's values replace your edits in Cypher to %s (was: %s).",
                counted(games.height, "game"),
                "; ".join(in_words(games[:SHOWN], before.members["name"])),
            )
    if edits.height:
        shown = (
            f"{said} ({f'the graph has {has}, with another {differs}' if has else 'deleted'})"
            for said, has, differs in edits["in_file", "in_graph", "differs"][:SHOWN].rows()
        )
        warn(
            "The graph differs from the files in %s that you edited or deleted in Cypher: %s. To "
            "take a file's values, load it again with %s. `%s` lists them.",
            counted(edits.height, "game") + " or more" * (edits.height == MOST_RECORDED),
            "; ".join(shown),
            option("discard_edits", True),
            worded(cli="graphrank query edits", python="graphrank.query('edits')"),
        )


def record_edits(database: Database, competition: str, edits: pl.DataFrame, clock: str) -> None:
    """Keep them for the query `edits`, as all that there were at this reading of the clock."""
    database.write(
        "write-edits",
        competition=competition,
        edits=edits.fill_null("").to_dicts(),
        clock=clock if edits.height < MOST_RECORDED and outlasts_our_writes(clock) else "",
    )


def renew_edits(database: Database) -> None:
    """Record the edits that were made since the last load. The caller has the lock."""
    for competition in {pool.competition for pool in catalogue(database)}:
        stored = catalogue(database, competition)
        if not stored.unfinished():
            found = Survey(database, competition, stored)
            edits = described(found.ledger, stacked(found.edited), found.members)
            # The ledger learns of deleted games only in a load, so that must still read them.
            is_known = found.ledger.games.equals(found.kept.games) and found.rekeyed.is_empty()
            record_edits(database, competition, edits, found.clock if is_known else "")

"""The store's peers: what Neo4j's driver manual and its graph library would have one write."""

from pathlib import Path
from typing import Any

import networkx as nx
import polars as pl

from graphrank.store.database import Database

NAME = "UNWIND and MERGE"
BATCH = 10_000


def prepare(database: Database) -> None:
    database.write("CREATE CONSTRAINT peer IF NOT EXISTS FOR (n:Peer) REQUIRE n.name IS UNIQUE")
    database.write("CALL db.awaitIndexes()")


def load(database: Database, file: Path) -> None:
    games = pl.read_csv(file, try_parse_dates=True).with_row_index("row")
    games = games.with_columns(key=pl.format("{}|{}|{}|{}", "date", "winner", "loser", "row"))
    names = pl.concat([games["winner"], games["loser"]]).unique().to_frame("name")
    for batch in names.iter_slices(BATCH):
        database.write("UNWIND $rows AS row MERGE (:Peer {name: row.name})", rows=batch.to_dicts())
    for batch in games.drop("row").iter_slices(BATCH):
        database.write(
            """
            UNWIND $rows AS row
            MATCH (a:Peer {name: row.winner}), (b:Peer {name: row.loser})
            MERGE (a)-[r:WON {key: row.key}]->(b)
            SET r.date = row.date, r.winner_score = row.winner_score,
                r.loser_score = row.loser_score, r.margin = row.winner_score - row.loser_score,
                r.site = row.site, r.weight = 1.0
            """,
            rows=batch.to_dicts(),
        )


def count(database: Database) -> int:
    return database.read("MATCH ()-[r:WON]->() RETURN count(r) AS games")[0]["games"]


def clear(database: Database) -> None:
    with database.session() as session:
        session.run("MATCH ()-[r:WON]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
        session.run("MATCH (n:Peer) DELETE n").consume()


def _records(database: Database, fields: str) -> list[Any]:
    cypher = f"MATCH (a:Peer)-[r:WON]->(b:Peer) RETURN a.name, b.name, {fields}"
    return database.driver.execute_query(cypher, database_="neo4j").records


def pull(database: Database) -> list[Any]:
    return _records(database, "toString(r.date), r.winner_score, r.loser_score, r.weight, r.site")


def pagerank(database: Database) -> None:
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from((b, a, weight) for a, b, weight in _records(database, "r.weight"))
    scores = nx.pagerank(graph, tol=1e-9 / len(graph), max_iter=1000)
    database.write(
        "UNWIND $rows AS row MATCH (n:Peer {name: row.name}) SET n.pagerank = row.score",
        rows=[{"name": name, "score": score} for name, score in scores.items()],
    )


def gds_pagerank(database: Database) -> None:
    """On graphrank's own nodes and, as ours does, with the games' weights."""
    with database.session() as session:
        for call in (
            "gds.graph.project('games', 'Competitor', "
            "{BEAT: {orientation: 'REVERSE', properties: 'weight'}}, {readConcurrency: 2})",
            "gds.pageRank.write('games', {writeProperty: 'gds', maxIterations: 200, "
            "tolerance: 1e-9, relationshipWeightProperty: 'weight', concurrency: 2})",
            "gds.graph.drop('games')",
        ):
            session.run(f"CALL {call}").consume()

"""Who can be compared with whom, and which single games and competitors that rests on."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphrank.analysis.structure.cuts import find_cuts
from graphrank.analysis.structure.pooled import Pooled
from graphrank.core.games import POOL, SIDES, Games
from graphrank.core.graph import Graph, Ints
from graphrank.core.results import Result
from graphrank.core.sparse import square


@dataclass(frozen=True, repr=False)
class Components(Result):
    """Each table also names its rows' pool."""

    competitors: pl.DataFrame  # one row per competitor with a rated game
    pools: pl.DataFrame
    strong: pl.DataFrame  # one row per strong component, from the top level down
    order: pl.DataFrame  # one row per pair of strong components that met: `above` won them all
    bridges: pl.DataFrame  # one row per game without which a component would split


def find_components(games: Games) -> Components:
    pooled = Pooled(games)
    graph = pooled.graph
    without_node, without_game = find_cuts(graph, pooled.counts)
    beats = _condensation(graph).astype(np.int64)
    strong = graph.strong_components - 1
    nodes = pooled.games.competitors.with_columns(
        component=pooled.numbered(graph.components),
        strong_component=pooled.numbered(strong),
        level=_levels(beats)[strong],
        community=pooled.community,
        **graph.record,
        undefeated=graph.record["losses"] == 0,
        winless=graph.record["wins"] == 0,
        cut=without_node > 0,
        cuts_off=without_node,
    )
    figures = nodes.columns[pooled.games.competitors.width :]
    competitors = nodes.select("name", *figures, *POOL, "conference", "school", "id")
    one_of_each = nodes[np.unique(strong, return_index=True)[1]]
    bridges, met = _bridges(pooled, without_game), beats.tocoo()
    groups = one_of_each.select(
        *("strong_component", "component", "level"),
        pl.Series("size", np.bincount(strong)),
        pl.Series("beats", np.diff(beats.indptr), pl.Int64),
        pl.Series("beaten_by", np.bincount(met.col, minlength=one_of_each.height)),
        *POOL,
    )
    number = groups["strong_component"]
    order = pl.DataFrame({"above": number[met.row], "below": number[met.col], "games": met.data})
    return Components(
        competitors.sort(*POOL, "component", "level", "strong_component", "name", "id"),
        _pools(nodes, bridges),
        groups.sort(*POOL, "component", "level", "strong_component"),
        order.hstack(groups.select(POOL)[met.row]).sort(*POOL, "above", "below"),
        bridges,
    )


def _condensation(graph: Graph) -> csr_array:
    """Games won by one strong component over another."""
    ends = graph.strong_components[np.array([graph.winner, graph.loser])] - 1
    above, below = ends[:, ends[0] != ends[1]]
    return square(graph.strong_components.max(), above, below, np.ones(len(above))).tocsr()


def _levels(beats: csr_array) -> Ints:
    """1 for strong components that lost to no other; else one below the lowest that beat them."""
    import networkx as nx  # here, so that the other analyses start without it

    level = np.empty(beats.shape[0], np.int64)
    order = nx.from_scipy_sparse_array(beats, create_using=nx.DiGraph)
    for number, groups in enumerate(nx.topological_generations(order), 1):
        level[groups] = number
    return level


def _bridges(pooled: Pooled, cuts_off: Ints) -> pl.DataFrame:
    rows = np.flatnonzero(cuts_off)
    games = replace(pooled.games, table=pooled.games.table[rows]).to_frame()
    lost, ids = pl.Series("cuts_off", cuts_off[rows]), ("winner_id", "loser_id")
    return games.select(*SIDES, "drawn", "date", lost, *POOL, *ids).sort(*POOL, -lost, *ids)


def _pools(nodes: pl.DataFrame, bridges: pl.DataFrame) -> pl.DataFrame:
    pools = nodes.group_by(POOL, maintain_order=True).agg(
        pl.first("kind"),
        competitors=pl.len(),
        games=pl.col("wins").sum() + pl.col("draws").sum() // 2,
        components=pl.col("component").max(),
        largest_component=pl.col("component").eq(1).sum(),
        strong_components=pl.col("strong_component").max(),
        largest_strong_component=pl.col("strong_component").eq(1).sum(),
        undefeated=pl.col("undefeated").sum(),
        winless=pl.col("winless").sum(),
        cut_competitors=pl.col("cut").sum(),
        communities=pl.col("community").max(),
    )
    counted = bridges.group_by(POOL).len("bridges")
    pools = pools.join(counted, on=POOL, how="left", maintain_order="left")
    return pools.select(pl.exclude(*POOL, "kind").fill_null(0).cast(pl.Int64), "kind", *POOL)

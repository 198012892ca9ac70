"""How firmly conferences are tied together, and so how far a ranking across them holds."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np
import polars as pl

from graphrank.analysis.structure.conference_pairs import compare_conferences
from graphrank.analysis.structure.pooled import Pooled
from graphrank.analysis.structure.resistance import Circuit, days_joined
from graphrank.analysis.uncertainty.beliefs import STRENGTH, Belief, with_beliefs
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.results import Result
from graphrank.ratings.pools import rate_pools, side_by_side
from graphrank.ratings.rating import Rating
from graphrank.ratings.spec import Spec

LEADERS = 3
RIVALS = ["stronger", "weaker"]


@dataclass(frozen=True, repr=False)
class Links(Result):
    """Each table also names its rows' pool. Communities stand in where no conference is named."""

    pairs: pl.DataFrame  # every pair of conferences; where there are very many, those that met
    conferences: pl.DataFrame
    pools: pl.DataFrame
    members: pl.DataFrame  # one row per competitor, with the conference that it counts for


def find_links(games: Games, spec: Spec, *, reversals: bool, firmness: bool = True) -> Links:
    """Without `firmness`, which `reversals` need, resistances and connectivities are left blank."""
    pooled = Pooled(games)
    # The scores of `strength` come with its posterior, so that no season is fitted twice.
    rated = [] if spec.method is STRENGTH else rate_pools(games, [spec])
    groups = np.split(pooled.group, np.flatnonzero(np.diff(pooled.pool)) + 1)
    tasks = list(zip_longest(groups, (part.ratings[0] for part in rated)))
    of_pool = partial(_of_pool, spec, reversals, firmness)
    found = with_beliefs(of_pool, games, spec, tasks, "Comparing groups")
    compared, scores, means, connectivity = zip(*found, strict=True)

    starts = np.cumsum([0, *map(len, means)])  # conferences are numbered through all pools
    for own, start in zip(compared, starts, strict=False):
        own.update({side: own[side] + start for side in RIVALS})
    nodes = pooled.games.competitors.with_columns(
        *pooled.groups,
        group=pooled.group + starts[pooled.pool],
        component=pooled.numbered(pooled.graph.components),
        score=pl.Series(np.concatenate(scores), nan_to_null=True),
    )
    table = _conferences(pooled.graph, nodes, np.concatenate(means))
    pairs = side_by_side(compared).cast({"reversals": pl.Int64, "reversals_exact": pl.Boolean})
    names = (table["conference"].gather(pairs[side]).alias(side) for side in RIVALS)
    about = pl.lit(spec.text).alias("method"), *table.select(POOL)[pairs["weaker"]]
    return Links(
        pairs.with_columns(*names, *about).sort(*POOL, *RIVALS),
        table.sort(*POOL, "component", -pl.col("score").round(9), "conference", nulls_last=True),
        _pools(pooled, nodes, np.array(connectivity), spec.text),
        nodes.select("name", "conference", "score", *POOL, "id"),
    )


def _of_pool(
    spec: Spec,
    reversals: bool,
    firmness: bool,
    belief: Belief,
    graph: Graph,
    task: tuple[Ints, Rating | None],
) -> tuple[dict[str, np.ndarray], Floats, Floats, float]:
    """Its pairs of conferences, its scores, each conference's mean, and its connectivity."""
    group, rating = task[0], task[1] or Rating(belief.scores)
    circuit = Circuit(graph, group, ~np.isnan(rating.scores))
    pairs = compare_conferences(circuit, belief, spec, rating, reversals, firmness)
    connectivity = circuit.algebraic_connectivity() if firmness else np.nan
    return pairs, rating.scores, circuit.means(rating.scores), connectivity


def _conferences(graph: Graph, nodes: pl.DataFrame, mean: Floats) -> pl.DataFrame:
    won, lost = nodes["group"].to_numpy()[np.array([graph.winner, graph.loser])]
    links = won != lost
    record = Graph.from_arrays(len(mean), won[links], lost[links], drawn=graph.drawn[links]).record
    figures = "teams", "score", "outside_games", *record, "component", "leaders"
    return (
        nodes.sort("group", -pl.col("score").round(9), "name", nulls_last=True)
        .group_by("group", maintain_order=True)
        .agg(
            pl.first("conference", *POOL),
            teams=pl.len().cast(pl.Int64),
            component=pl.col("component").mode().min(),
            leaders=pl.col("name").head(LEADERS).str.join(", "),
        )
        .with_columns(score=pl.Series(mean, nan_to_null=True), **record)
        .with_columns(outside_games=pl.sum_horizontal(*record))
        .select("conference", *figures, *POOL)
    )


def _pools(pooled: Pooled, nodes: pl.DataFrame, firmness: Floats, method: str) -> pl.DataFrame:
    graph, date, group = pooled.graph, pooled.games.table["date"], nodes["group"].to_numpy()
    won, lost, pool_of_game = group[graph.winner], group[graph.loser], pooled.pool[graph.winner]
    pool_of_group = pooled.pool[np.unique(group, return_index=True)[1]]
    pools = nodes.group_by(POOL, maintain_order=True).agg(
        pl.first("inferred", "kind"), pl.max("component")
    )
    return pools.select(
        competitors=np.bincount(pooled.pool),
        games=np.bincount(pool_of_game),
        components="component",
        conferences=np.bincount(pool_of_group),
        inferred="inferred",
        link_games=np.bincount(pool_of_game[won != lost], minlength=pools.height),
        algebraic_connectivity=firmness * (pools["component"] == 1).to_numpy(),
        largest_component_connectivity=firmness,
        connected_on=days_joined(graph.winner, graph.loser, date, pooled.pool),
        conferences_linked_on=days_joined(won, lost, date, pool_of_group),
        method=pl.lit(method),
    ).hstack(pools.select("kind", *POOL))

"""From games to rankings: rate each pool under each method."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
import polars as pl

from graphrank.core.errors import MethodError
from graphrank.core.games import POOL, Games, Pool
from graphrank.core.graph import Bools, Floats, Graph, in_play, pool_graphs
from graphrank.core.narrowing import pools_of, select_pools
from graphrank.core.notes import warn
from graphrank.core.parallel import run_all
from graphrank.core.weight_classes import competes_elsewhere
from graphrank.ratings.outside import NoList
from graphrank.ratings.rating import Rating
from graphrank.ratings.spec import Spec

APART = "some groups never meet, so scores in different components are not comparable"
UNRANKED_BY_SCORE = pl.when(pl.col("rank").is_null()).then(-pl.col("score"))
COMPONENT_RANK = (
    pl.col("rank").rank("min").over(*POOL, "component").cast(pl.Int64).alias("component_rank")
)
ABOUT = [*POOL, "conference", "school", "id"]  # the last columns of a ranking
UNCONVERGED = "did not converge, so its scores are approximate"
SET_UP = 10_000  # the games that could be rated in the time it takes to begin


@dataclass(frozen=True)
class RatedPool:
    pool: Pool
    graph: Graph
    competitors: pl.DataFrame  # the graph's nodes
    ratings: Sequence[Rating]  # one per method asked for


def rate_pools(games: Games, specs: Sequence[Spec]) -> list[RatedPool]:
    """Rate every selected pool, building its matrices once for all the methods."""
    for spec in specs:
        spec.check(games)
    games = in_play(games)
    pools = list(pool_graphs(games))
    graphs, within = [graph for *_, graph in pools], [spec for spec in specs if not spec.history]
    found = {spec.text: list(_rate_with_history(games, spec)) for spec in specs if spec.history}
    local = run_all(partial(_rate, within), graphs)
    for spec, *own in zip(within, *local, strict=True):
        if own and all(isinstance(each, MethodError) for each in own):
            raise own[-1]
        found[spec.text] = list(map(_or_unrated, own, graphs))
    return [
        RatedPool(pool, graph, games.competitors[rows], [found[spec.text][at] for spec in specs])
        for at, (pool, rows, graph) in enumerate(pools)
    ]


def _rate(specs: Sequence[Spec], graph: Graph) -> list[Rating | MethodError]:
    found: list[Rating | MethodError] = []
    for spec in specs:
        try:
            found.append(spec(graph))
        except MethodError as error:
            found.append(error)
    return found


def _or_unrated(found: Rating | MethodError, graph: Graph) -> Rating:
    """One season without scores, or without a poll, must not keep the others from being ranked."""
    if isinstance(found, Rating):
        return found
    reason = "it has no list there" if isinstance(found, NoList) else found
    return Rating(np.full(graph.size, np.nan), notes=(f"left unranked: {reason}",))


def by_season(games: Games, history: int) -> list[Games]:
    """Each selected season with its history, so that later seasons never change an earlier one."""
    seasons = groupby(pools_of(games, selected=True), lambda pool: pool[:2])
    if len(pools_of(games)) == 1:
        return [games for _ in seasons]
    return [select_pools(games, list(pools), history) for _, pools in seasons]


def rated_together(games: Games, spec: Spec) -> list[Games]:
    """What the method takes at once: each selected pool, or each season with its history."""
    if spec.history:
        return by_season(games, spec.history)
    return [graph.games for *_, graph in pool_graphs(games) if graph.games is not None]


def _rate_with_history(games: Games, spec: Spec) -> Iterator[Rating]:
    windows = by_season(games, spec.history)
    for window, rating in zip(windows, run_all(spec, list(map(Graph.of, windows))), strict=True):
        # Such a method brings results from other weights, which must not rank a wrestler twice.
        start, moved = 0, competes_elsewhere(window)
        pools = window.competitors.group_by(*POOL, "selected", maintain_order=True).len()
        for *_, is_selected, size in pools.rows():
            rows = slice(start, start := start + size)
            if is_selected:
                own = {name: values[rows] for name, values in rating.columns.items()}
                yield replace(rating, scores=rating.scores[rows], columns=own, unranked=moved[rows])


def standings(rated: Sequence[RatedPool]) -> pl.DataFrame:
    """The first method's ranking of these pools as one table."""
    parts = [
        {
            "rank": part.ratings[0].ranks,
            "score": part.ratings[0].scores,
            **part.ratings[0].columns,
            **part.graph.record,
            "component": part.graph.components,
        }
        for part in rated
    ]
    figures = side_by_side(parts)
    return (
        pl.concat([part.competitors for part in rated])
        .hstack(figures)
        .with_columns(pl.col("rank").cast(pl.Int64))
        .select("rank", "name", *figures.columns[1:], COMPONENT_RANK, *ABOUT)
        .sort(*POOL, "rank", UNRANKED_BY_SCORE, "name", "id", nulls_last=True)
    )


def side_by_side(parts: Sequence[Mapping[str, np.ndarray]]) -> pl.DataFrame:
    """Pools' per-node figures as one table, null where a figure is NaN or a pool lacks it."""
    names = dict.fromkeys(name for part in parts for name in part)
    padded = [(part, np.full(len(next(iter(part.values()))), np.nan)) for part in parts]
    columns = {name: np.concatenate([p.get(name, blank) for p, blank in padded]) for name in names}
    return pl.DataFrame(columns, nan_to_null=True)


def tell(rated: Iterable[RatedPool], specs: Sequence[Spec]) -> None:
    """Log what readers of these rankings must know, once for all the pools it concerns."""
    concerned = defaultdict(list)
    for part in rated:
        if part.graph.components.max() > 1:
            concerned[APART].append(part.pool)
        for spec, rating in zip(specs, part.ratings, strict=True):
            for note in rating.notes + (() if rating.converged else (UNCONVERGED,)):
                concerned[f"{spec}: {note}"].append(part.pool)
    for note, pools in concerned.items():
        others = f" and {len(pools) - 1:,} more" if pools[1:] else ""
        warn("%s%s: %s.", pools[0], others, note.rstrip("."))


def work_of(games: Games, spec: Spec) -> int:
    """What one rating costs, as a number of games under the quickest methods."""
    return (len(games) + SET_UP) * spec.effort


def scores_by_row(games: Games, spec: Spec) -> Floats:
    """A score for each row of `competitors`: NaN outside the selected pools, or without a game."""
    scores = np.full(games.competitors.height, np.nan)
    numbered = replace(games, competitors=games.competitors.with_row_index("place"))
    for part in rate_pools(numbered, [spec]):
        scores[part.competitors["place"].to_numpy()] = part.ratings[0].scores
    return scores


def scores_from(games: Games, spec: Spec, kept: Bools) -> Floats:
    """The same from only the games `kept`; all NaN if those lack what the method needs."""
    try:
        return scores_by_row(replace(games, table=games.table.filter(kept)), spec)
    except MethodError:
        return np.full(games.competitors.height, np.nan)

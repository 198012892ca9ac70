"""Storing scores that were worked out elsewhere."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack, cast

import polars as pl

from graphrank.api.recomputing import Outcome
from graphrank.api.sources import check_keywords
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import option
from graphrank.core.naming import distinct_names, matches
from graphrank.core.narrowing import Narrowing, Pools
from graphrank.ratings.table import Method
from graphrank.store.catalogue import catalogue, keys_of
from graphrank.store.columns import read_nodes
from graphrank.store.database import connect
from graphrank.store.own_scores import store_scores
from graphrank.store.runs import WRITTEN, Job, check_name, read_runs

if TYPE_CHECKING:
    import pandas as pd


def write_scores(
    scores: Mapping[Any, float] | pl.DataFrame | pd.DataFrame, name: str, **pools: Unpack[Pools]
) -> pl.DataFrame:
    """Store your own scores on the nodes, as `NAME` and `NAME_rank`, in one transaction.

    They replace those of that name in each pool that they touch, and set the sizes in Browser.

    Args:
        scores: A mapping from names or ids to scores, of which higher is better. Or a table with
            `name` or `id`, with `score`, and with any of `competition`, `season` and `division`.
            An empty mapping removes the scores of this name.
        name: The property, which is also their name as a method.
        **pools: competition, season and division, to say which pools are meant.

    Returns:
        One row for each pool written, as from `recompute`.

    Example:
        >>> _ = graphrank.load("examples/league.csv")
        >>> _ = graphrank.write_scores({"Saltby": 2, "Ironpeak": 1}, "hunch", season=2025)
        >>> graphrank.rank(None, "hunch", season=2025)["name"][0]
        'Saltby'
    """
    check_keywords(pools, Pools)
    check_name(name)
    table, database = _as_table(scores, name), connect()
    with database.exclusive():
        stored = catalogue(database)
        chosen = stored.chosen(cast(Narrowing, pools))
        stored.refuse_unfinished(chosen)
        for pool, runs in read_runs(database, chosen).items():
            if name in runs and not runs[name].job.stand_in:
                raise InputError(f"graphrank computes '{name}' for {pool}. Choose another name.")
        if table.is_empty():
            database.write("remove-scores", keys=keys_of(chosen), property=name)
            return Outcome().written
        placed = _placed(table, read_nodes(database, chosen))
        job = Job(name, WRITTEN, stand_in=Method(WRITTEN, "", ""))
        return Outcome(store_scores(database, stored, job, placed)).written


def _as_table(scores: Any, name: str) -> pl.DataFrame:
    """`score`, and as text those of `id`, `name` and the pool's parts that are given."""
    try:
        if hasattr(scores, "columns"):
            given = {column: scores[column].to_list() for column in scores.columns}
        else:
            given = {"name": list(dict(scores)), "score": list(dict(scores).values())}
        values = given[name if name in given else "score"]
        parts = ["id" if "id" in given else "name", *given.keys() & POOL]
        table = pl.DataFrame(
            {part: [each if each is None else str(each) for each in given[part]] for part in parts},
            dict.fromkeys(parts, pl.String),
        )
        numbers = [None if each is None else float(each) for each in values]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            "Give a mapping from names to numbers, or a table with the columns name or id, "
            f"and score ({type(error).__name__}: {error})."
        ) from None
    table = table.with_columns(score=pl.Series(numbers, dtype=pl.Float64))
    if (bad := table.filter(~pl.col("score").is_finite())).height:
        raise InputError(f"'{bad[0, 0]}' has the score {bad[0, -1]}. Give a number, or None.")
    return table


def _placed(table: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """The scores by pool and id. A name may also be an id, or a node of `to_networkx`."""
    keys, within = table.to_series(), table.select(set(table.columns) & set(POOL))
    nodes = nodes.with_columns(key=distinct_names(nodes))
    found = matches(nodes, keys, keys.name, within=within, exact=keys.name == "id")
    for column in ("id", "key") if keys.name == "name" else ():
        more = matches(nodes, keys, column, within=within, exact=True)
        found = found.vstack(more.join(found, "entry", "anti"))
    if missing := set(range(len(keys))) - set(found["entry"]):
        key = str(keys[min(missing)])
        raise InputError(f"Nobody there is named '{key}'.{did_you_mean(key, nodes['name'])}")
    if (unsure := found.filter(pl.col("entry").is_duplicated()).sort("entry", "row")).height:
        fits = nodes[unsure.filter(entry=unsure["entry"][0])["row"]].select("id", *POOL).head(5)
        raise InputError(
            f"'{keys[unsure['entry'][0]]}' could be "
            f"{' or '.join(f'{id_} of {Pool(*pool)}' for id_, *pool in fits.rows())}. Give ids, or "
            f"choose with {option('competition')}, {option('season')} or {option('division')}."
        )
    if (twice := found.filter(pl.col("row").is_duplicated())).height:
        raise InputError(f"'{keys[twice['entry'][0]]}' has two scores. Give it one.")
    return nodes[found["row"]].select(*POOL, "id", table["score"].gather(found["entry"]))

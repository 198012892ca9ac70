"""The games between conferences, and whether any two of them can be compared."""

import math

import polars as pl

from graphrank.analysis.structure.links import Links
from graphrank.analysis.structure.pooled import VISITORS
from graphrank.core.games import Pool
from graphrank.core.narrowing import in_pools
from graphrank.core.safe_text import printable
from graphrank.views.links import verdict
from graphrank.views.pages.rows import Json, record
from graphrank.views.pages.titles import for_people
from graphrank.views.tables import as_text

MOST_DRAWN = 36
MOST_WITH_RECORDS = 8
TOLD = ("games", "wins", "losses", "draws", "gap", "gap_se", "chance")


def conferences(links: Links, pool: Pool, draws: bool) -> Json | None:
    """One pool's conferences, strongest first, and what ties each two of them."""
    links = Links(*(table.filter(in_pools([pool])) for table in links.tables.values()))
    groups = links.conferences.sort("score", descending=True, nulls_last=True, maintain_order=True)
    if groups.height < 2:
        return None
    codes, figures = groups["conference"], links.pools.row(0, named=True)
    names = _after_leaders(links, codes) if figures["inferred"] else list(map(for_people, codes))
    numbered = pl.col("stronger", "weaker").replace_strict(codes, range(len(codes)))
    pairs = links.pairs.select(numbered, *TOLD).to_dicts() if links.pairs.height else []
    drawn, count = names[:MOST_DRAWN], math.comb(len(names), 2)
    rows = groups.with_columns(name=pl.Series(names), rating=pl.Series(as_text(groups["score"])))
    return figures | {
        "rows": rows.to_dicts(),
        "pairs": count,
        "unmet": count - sum(pair["games"] > 0 for pair in pairs),
        "drawn": drawn,
        "has_records": len(drawn) <= MOST_WITH_RECORDS,
        "cells": _cells(pairs, len(drawn), draws),
        "data": {
            "names": names,
            "components": groups["component"].to_list(),
            "pairs": {f"{p['stronger']} {p['weaker']}": _evidence(p, draws) for p in pairs},
        },
    }


def _after_leaders(links: Links, codes: pl.Series) -> list[str]:
    members = links.members.sort("score", "name", descending=True, nulls_last=True)
    leaders = dict(members.unique("conference", keep="first").select("conference", "name").rows())
    return [code if code == VISITORS else printable(f"{leaders[code]}'s group") for code in codes]


def _cells(pairs: list[Json], size: int, draws: bool) -> list[list[tuple[str, int | None]]]:
    met = [pair for pair in pairs if pair["games"] and max(pair["stronger"], pair["weaker"]) < size]
    most = max((pair["games"] for pair in met), default=1)
    cells: dict[tuple[int, int], tuple[str, int | None]] = {(a, a): ("", None) for a in range(size)}
    for pair in met:
        a, b, heat = pair["stronger"], pair["weaker"], math.ceil(5 * pair["games"] / most)
        turned = pair | {"wins": pair["losses"], "losses": pair["wins"]}
        cells[a, b], cells[b, a] = (
            (record(side, draws) if size <= MOST_WITH_RECORDS else str(side["games"]), heat)
            for side in (pair, turned)
        )
    return [[cells.get((a, b), ("\N{EN DASH}", 0)) for b in range(size)] for a in range(size)]


def _evidence(pair: Json, draws: bool) -> tuple[int, str, str | None]:
    """The games, the stronger's record, and its lead in words if the two can be compared."""
    if pair["gap"] is None:
        return pair["games"], record(pair, draws), None
    error = "" if pair["gap_se"] is None else f", give or take {pair['gap_se']:.3g}"
    return pair["games"], record(pair, draws), f"{pair['gap']:.3g}{error}: {verdict(pair)}"

"""`components` in plain words."""

from functools import partial

import polars as pl

from graphrank.analysis.structure.components import Components
from graphrank.core.words import counted, listed
from graphrank.views.prose import Paragraphs, Row, examples, of_pool, report
from graphrank.views.scorelines import record


def describe_components(found: Components) -> str:
    tables = "competitors", "strong", "order", "bridges", "pools"
    return report(found.pools, partial(_paragraphs, found), tables)


def _paragraphs(found: Components, pool: Row) -> Paragraphs:
    nodes = of_pool(pool, found.competitors)
    yield _comparable(pool, nodes)
    yield _ordered(pool, nodes)
    yield _held_together(pool, nodes, of_pool(pool, found.bridges))
    if nodes["conference"].is_null().all() and pool["communities"] > pool["components"]:
        yield (
            f"No conferences are given. The schedule suggests {pool['communities']:,} "
            f"communities that mostly meet among themselves: {_groups(nodes, 'community')}."
        )


def _groups(nodes: pl.DataFrame, column: str) -> str:
    """Each by its conference if it is one, and by the members with the most wins."""
    only = pl.when(pl.n_unique("conference") == 1).then(pl.first("conference"))
    ordered = nodes.sort(column, -pl.col("wins"), "name")
    groups = ordered.group_by(column, maintain_order=True).agg("name", conference=only)

    def named(group: Row) -> str:
        size = f"{len(group['name']):,}"
        what = f"{size} in {group['conference']}" if group["conference"] else f"a group of {size}"
        return f"{what} ({listed(group['name'], 3)})"

    return examples(groups, named)


def _comparable(pool: Row, nodes: pl.DataFrame) -> str:
    if pool["components"] == 1:
        return f"A chain of {pool['game']}s joins everybody, so all can be compared."
    outside = nodes.filter(pl.col("component") > 1)
    if 4 * outside.height > nodes.height:
        return (
            f"They form {pool['components']:,} groups that never meet, so they cannot be compared "
            f"with each other: {_groups(nodes, 'component')}."
        )
    return (
        f"A chain of {pool['game']}s joins {pool['largest_component']:,} of them. The other "
        f"{outside.height:,} never meet that main group and cannot be compared with it: "
        f"{_groups(outside, 'component')}."
    )


def _ordered(pool: Row, nodes: pl.DataFrame) -> str:
    if pool["strong_components"] == pool["components"]:
        scope = "Within each group, chains" if pool["components"] > 1 else "Chains"
        sentences = [f"{scope} of wins lead from everybody to everybody else."]
    elif (circle := pool["largest_strong_component"]) == 1:
        sentences = ["No chain of wins comes full circle: no result contradicts another."]
    else:
        sentences = [
            f"In the largest circle, {circle:,} {pool['who']}s have each beaten all the others "
            "through some chain of wins. Between circles, wins go only one way: they show who is "
            "above, but not by how much."
        ]
    for column, most in ("undefeated", "wins"), ("winless", "losses"):
        if (marked := nodes.filter(column).sort(-pl.col(most), "name")).height:
            names = examples(marked, lambda row: f"{row['name']} ({record(row)})", ", ")
            sentences.append(f"{column.capitalize()}: {names}.")
    return " ".join(sentences)


def _held_together(pool: Row, nodes: pl.DataFrame, bridges: pl.DataFrame) -> str:
    who, game = pool["who"], pool["game"]
    cut = nodes.filter("cut").sort(-pl.col("cuts_off"), "name")
    sentences = []
    if lone := nodes.filter(pl.sum_horizontal("wins", "losses", "draws") == 1).height:
        sentences.append(f"For {counted(lone, who)}, one {game} is all that is known.")
    if (wide := bridges.filter(pl.col("cuts_off") > 1)).height:
        sentences.append(f"Single {game}s that are a group's only link: {examples(wide, _bridge)}.")
    if (wide := cut.filter(pl.col("cuts_off") > 1)).height:
        names = examples(wide, lambda row: f"{row['name']} (for {row['cuts_off']:,})", ", ")
        sentences.append(f"{pool['kind']}s that are the only link for others: {names}.")
    elif lone:
        sentences.append(f"No larger group hangs on a single {game} or {who}.")
    elif cut.height:
        sentences.append(f"Somebody's only opponent: {listed(cut['name'].to_list())}.")
    return " ".join(sentences) or f"No single {game} or {who} holds the schedule together."


def _bridge(game: Row) -> str:
    result = f"{game['winner']} {'drew with' if game['drawn'] else 'beat'} {game['loser']}"
    day = f" on {game['date']}" if game["date"] else ""
    return f"{result}{day} ({game['cuts_off']:,} depend on it)"

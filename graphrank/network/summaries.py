"""`components` and `links` in plain words, pool by pool."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from graphrank.games import POOL, Pool
from graphrank.views.tables import render
from graphrank.views.text import printable
from graphrank.views.words import counted, listed, record

if TYPE_CHECKING:
    from graphrank.network.components import Components
    from graphrank.network.links import Links

MOST_POOLS, MOST_ROWS, MOST_EXAMPLES = 20, 12, 3
CLEAR = 2.0  # standard errors
WIDTH = 96

Row = dict[str, Any]


def describe_components(result: Components) -> str:
    def paragraphs(pool: Row) -> Iterator[str]:
        nodes, bridges = _of(pool, result.competitors), _of(pool, result.bridges)
        yield _comparable(pool, nodes)
        yield _ordered(pool, nodes)
        yield _held_together(nodes, bridges)
        if nodes["conference"].null_count() == nodes.height and pool["communities"] > 1:
            groups = _named_groups(nodes, "community")
            yield (
                f"No conferences are given. The schedule suggests {pool['communities']:,} "
                f"communities that mostly play among themselves; the largest: {groups}."
            )

    return _report(result.pools, paragraphs, "competitors, strong, order or bridges")


def describe_links(result: Links) -> str:
    def paragraphs(pool: Row) -> Iterator[str | pl.DataFrame]:
        groups, pairs = _of(pool, result.conferences), _of(pool, result.pairs)
        noun = "communities" if pool["inferred"] else "conferences"
        if pool["conferences"] == 1:
            yield "Everybody belongs to one group, so there are no conferences to compare."
        else:
            origin = "No conferences are given, so the schedule's own groups stand in. "
            yield (
                f"{origin * pool['inferred']}{pool['link_games']:,} of the games "
                f"({pool['link_games'] / pool['games']:.0%}) link the {groups.height:,} {noun}."
            )
        yield _joined(pool, groups, noun)
        if pool["conferences"] > 1:
            yield from _standings(groups, pool["method"], noun)
            yield from _gaps(pairs.filter("comparable"), pool["method"])

    return _report(result.pools, paragraphs, "pairs, conferences, members or pools")


def _report(pools: pl.DataFrame, paragraphs: Any, tables: str) -> str:
    sections = []
    for pool in pools.head(MOST_POOLS).iter_rows(named=True):
        size = f"{counted(pool['competitors'], 'competitor')}, {counted(pool['games'], 'game')}"
        parts = [printable(f"{Pool(*(pool[part] for part in POOL))}: {size}")]
        for part in paragraphs(pool):
            if isinstance(part, pl.DataFrame):
                parts.append(textwrap.indent(render(part, "table").rstrip(), "    "))
            else:
                parts += [_wrapped(part)] if part else []
        sections.append("\n\n".join(parts))
    if pools.height > MOST_POOLS:
        sections.append(f"... and {pools.height - MOST_POOLS:,} more pools; see --show pools.")
    return "\n\n\n".join(sections) + f"\n\nFull tables: --show {tables}.\n"


def _wrapped(text: str) -> str:
    indent = {"initial_indent": "  ", "subsequent_indent": "  "}
    return textwrap.fill(printable(text), WIDTH, break_on_hyphens=False, **indent)  # type: ignore[arg-type]


def _of(pool: Row, frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(**{part: pool[part] for part in POOL})


def _examples(items: Iterable[str], total: int) -> str:
    shown = list(items)
    return "; ".join(shown + [f"and {total - len(shown):,} more"] * (total > len(shown)))


def _named_groups(nodes: pl.DataFrame, column: str) -> str:
    """The first few groups, each by its size and its conference or best-known members."""

    def named(group: pl.DataFrame) -> str:
        names = group.sort(-pl.col("wins"), "name")["name"].to_list()
        if group["conference"].n_unique() == 1 and (conference := group["conference"][0]):
            return f"{len(names):,} in {conference} ({listed(names, 3)})"
        return listed(names, 3)

    numbers = nodes[column].unique().sort()
    first = (nodes.filter(**{column: number}) for number in numbers.head(MOST_EXAMPLES))
    return _examples(map(named, first), len(numbers))


def _comparable(pool: Row, nodes: pl.DataFrame) -> str:
    if pool["components"] == 1:
        return "A chain of games joins everybody, so all can be compared."
    outside = pool["competitors"] - pool["largest_component"]
    if 4 * outside > pool["competitors"]:
        return (
            f"They form {pool['components']:,} groups that never meet, so they cannot be compared "
            f"with each other: {_named_groups(nodes, 'component')}."
        )
    return (
        f"A chain of games joins {pool['largest_component']:,} of them. The other {outside:,} never "
        f"meet that main group and cannot be compared with it: "
        f"{_named_groups(nodes.filter(pl.col('component') > 1), 'component')}."
    )


def _ordered(pool: Row, nodes: pl.DataFrame) -> str:
    if pool["strong_components"] == pool["components"]:
        scope = "Within each group, chains" if pool["components"] > 1 else "Chains"
        return f"{scope} of wins lead from everybody to everybody else, so nobody stands apart."
    core = nodes.filter(strong_component=1)
    if core.height == 1:
        sentences = ["No chain of wins comes full circle: no result contradicts another."]
    else:
        sentences = [
            f"In the largest circle, {core.height:,} competitors have each beaten all the others "
            "through some chain of wins. Results place those outside it above or below their "
            "opponents, but cannot say how far."
        ]
    for column, most in ("undefeated", "wins"), ("winless", "losses"):
        if (marked := nodes.filter(column).sort(-pl.col(most), "name")).height:
            shown = marked.head(MOST_EXAMPLES + 1).iter_rows(named=True)
            names = [f"{row['name']} ({record(row)})" for row in shown]
            more = [f"{marked.height - len(names):,} more"] * (marked.height > len(names))
            sentences.append(f"{column.capitalize()}: {listed(names + more, len(names) + 1)}.")
    return " ".join(sentences)


def _held_together(nodes: pl.DataFrame, bridges: pl.DataFrame) -> str:
    cut = nodes.filter("cut").sort(-pl.col("cuts_off"), "name")
    if bridges.is_empty() and cut.is_empty():
        return "No single game or competitor holds the schedule together."
    sentences = []
    if lone := bridges.filter(cuts_off=1).height:
        sentences.append(f"In {counted(lone, 'game')}, a side played its only game.")
    if (wide := bridges.filter(pl.col("cuts_off") > 1)).height:
        games = (
            f"{row['winner']} {'drew with' if row['drawn'] else 'beat'} {row['loser']}"
            + (f" on {row['date']}" if row["date"] else "")
            + f" ({row['cuts_off']:,} depend on it)"
            for row in wide.head(MOST_EXAMPLES).iter_rows(named=True)
        )
        examples = _examples(games, wide.height)
        sentences.append(f"Single games that are a group's only link to the rest: {examples}.")
    if (wide := cut.filter(pl.col("cuts_off") > 1)).height:
        shown = wide.head(MOST_EXAMPLES).select("name", "cuts_off").rows()
        examples = _examples((f"{name} (for {count:,})" for name, count in shown), wide.height)
        sentences.append(f"Competitors who are the only link for several others: {examples}.")
    elif not sentences:
        sentences.append(f"The only opponent of somebody: {listed(cut['name'].to_list())}.")
    return " ".join(sentences)


def _joined(pool: Row, groups: pl.DataFrame, noun: str) -> str:
    if pool["components"] == 1:
        everybody = pool["connected_on"]
        sentences = [f"Everybody has been connected since {everybody}."] if everybody else []
        if (linked := pool["conferences_linked_on"]) and linked != everybody:
            sentences.append(f"The {noun} were all linked by {linked}.")
        scope = "The schedule's"
    else:
        parts = groups.group_by("component").agg("conference").sort("component")["conference"]
        names = (listed(part) for part in parts.head(MOST_EXAMPLES + 1).to_list())
        which = f": {_examples(names, len(parts))}" if len(parts) > 1 else ""
        sentences = [
            f"The schedule falls into {pool['components']:,} parts that never meet and cannot be "
            f"compared with each other{which}."
        ]
        scope = "The largest part's"
    return " ".join(sentences) + (
        f" {scope} algebraic connectivity is {pool['largest_component_connectivity']:.3g} (0 is "
        "falling apart; a single round robin has its number of teams)."
    )


def _standings(groups: pl.DataFrame, method: str, noun: str) -> Iterator[str | pl.DataFrame]:
    rest = f" (the first {MOST_ROWS} of {groups.height:,})" * (groups.height > MOST_ROWS)
    shown = groups.head(MOST_ROWS)
    yield f"The {noun} by mean score under {method}{rest}:"
    yield shown.select(
        *["component"] * (shown["component"].n_unique() > 1),
        "conference",
        "teams",
        "score",
        pl.Series("against the rest", [record(row) for row in shown.iter_rows(named=True)]),
        pl.col("leaders").alias("led by"),
    )


def _gaps(pairs: pl.DataFrame, method: str) -> Iterator[str]:
    if pairs.is_empty():
        return
    clear = pairs.filter(pl.col("gap") > CLEAR * pl.col("gap_se")).height
    loosest = pairs.sort(-pl.col("resistance").round(9), "stronger").row(0, named=True)
    error = "" if loosest["gap_se"] is None else f", give or take {loosest['gap_se']:.3g}"
    unmet = pairs.filter(games=0).height
    yield (
        f"The gap is clear (over two standard errors) for {clear:,} of "
        f"{counted(pairs.height, 'comparable pair')}. "
        + f"{counted(unmet, 'pair')} never met and can be compared only through others. "
        * bool(unmet)
        + f"The loosest tie: {loosest['stronger']} leads {loosest['weaker']} by "
        f"{loosest['gap']:.3g}{error}, with {counted(loosest['games'], 'game')} between them."
    )
    dominant = pairs.filter("dominates").sort("reversals", "gap", nulls_last=True)
    if dominant.is_empty():
        yield f"Under {method}, none has all its members above all of another's."
        return
    cases = map(_dominance, dominant.head(MOST_EXAMPLES).iter_rows(named=True))
    yield (
        f"Under {method}, in {counted(dominant.height, 'pair')} all of one side rank above all of "
        f"the other: {_examples(cases, dominant.height)}."
    )


def _dominance(pair: Row) -> str:
    if not pair["games"]:
        end = "they never met"
    elif pair["reversals"] is None:
        end = f"{record(pair)}, and reversing those results would not end it"
    else:
        count = ("" if pair["reversals_exact"] else "about ") + str(pair["reversals"])
        end = f"{record(pair)}, and reversing {count} of those results would end it"
    return f"{pair['stronger']} over {pair['weaker']} ({end})"

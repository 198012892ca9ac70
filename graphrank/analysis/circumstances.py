"""The starters, conditions and lengths that a question names, checked against the games."""

from collections.abc import Mapping
from difflib import get_close_matches

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import COUNTS, ENDS, Games, optional, winner_first
from graphrank.core.interface import option
from graphrank.core.naming import find, matches
from graphrank.core.notes import inform
from graphrank.core.words import listed

COLUMNS = {"starter": [f"{end}_starter" for end in ENDS], "condition": ["condition"]}
SLIP = 0.85  # how alike a mistyped name is to the right one


def known(games: Games, kind: str) -> pl.Series:
    """The starters or the conditions of the played games."""
    return _distinct(games.table.filter(COUNTS).rename(winner_first), kind)


def _distinct(rows: pl.DataFrame, kind: str) -> pl.Series:
    columns = (rows[name] for name in COLUMNS[kind] if name in rows.columns)
    return pl.concat([pl.Series(dtype=pl.String), *columns]).drop_nulls().unique().sort()


def check(games: Games, kind: str, name: str | None) -> None:
    if (names := known(games, kind)).is_empty():
        column = "home_starter and away_starter" if kind == "starter" else kind
        raise InputError(
            f"These games name no {kind}. Add {column}, or name yours with {option('columns')}."
        )
    if name is not None and matches(names.to_frame("name"), pl.Series([name])).is_empty():
        others = f" There are {listed(names.to_list(), 12)}." * (kind == "condition")
        raise InputError(f"No game has the {kind} '{name}'.{did_you_mean(name, names)}{others}")


def stated(
    games: Games,
    asked: pl.DataFrame,
    starters: Mapping[str, str],
    condition: str | None,
    best_of: int | None,
) -> pl.DataFrame:
    """Rows for `foresee`, with what the user has said of them."""
    for team, name in starters.items():
        check(games, "starter", name)
        ids = games.competitors["id"].gather(find(games, team)).implode()
        plays = [games.competitors["id"].gather(asked[end]).is_in(ids) for end in ENDS]
        if not any(each.any() for each in plays):
            raise InputError(
                f"{team} is in none of these games. Name one that is, in {option('starter')}."
            )
        asked = asked.with_columns(
            pl.when(own).then(pl.lit(name)).otherwise(optional(asked, column)).alias(column)
            for own, column in zip(plays, COLUMNS["starter"], strict=True)
        )
    if condition is not None:
        check(games, "condition", condition)
        asked = asked.with_columns(condition=pl.lit(condition))
    if best_of is not None:
        lengths = sorted(
            games.table.get_column("best_of", default=pl.Series()).drop_nulls().unique()
        )
        if best_of not in lengths:
            choice = " or ".join(f"{length:g}" for length in lengths)
            remedy = f"Choose {choice}" if lengths else "Add a column best_of"
            raise InputError(f"No match so far was a best of {best_of}. {remedy}.")
        asked = asked.with_columns(best_of=float(best_of))
    return asked


def tell_of_debuts(games: Games, asked: pl.DataFrame, *, is_typed: bool) -> None:
    """Say which starters and conditions are new. In a list that `is_typed`, stop at a near miss."""
    for kind in COLUMNS:
        if (names := _distinct(asked, kind)).is_empty():
            continue
        usual = known(games, kind)
        found = matches(usual.to_frame("name"), names)["entry"].implode()
        new = names.filter(~pl.int_range(len(names), eager=True).is_in(found)).to_list()
        for name in new if is_typed else ():
            if near := get_close_matches(name, usual, 1, SLIP):
                raise InputError(
                    f"No game has the {kind} '{name}'. Did you mean '{near[0]}'? If so, mend the "
                    "list. If it is new, read the list with the results, without "
                    f"{option('fixtures')}."
                )
        if new and len(usual):
            inform("No games are known with the %s %s, which counts as new.", kind, listed(new, 6))

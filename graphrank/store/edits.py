"""What a user set in Cypher stays, until the source changes that same value.

Games come as rows of `Listings`, three times over and in one order: as the sources gave them
before, as they give them now, and as the graph has them.
"""

import polars as pl

from graphrank.core.games import DEFAULTS, ENDS, optional, turned

RESULT = ("sign", "first_score", "second_score", "margin")  # one value, as they must agree
NO_VALUES = {*ENDS, "key", "state", "edge", "source"}
UNSEEN = ("sequence", "sources")  # a change in these is no correction
SEEN_TO_DIFFER = pl.any_horizontal(pl.exclude(UNSEEN))  # of `differences`


def without_derived_margin(games: pl.DataFrame) -> pl.DataFrame:
    """A margin is a value of its own only where there are no scores."""
    first, second = (optional(games, f"{end}_score").is_null() for end in ENDS)
    return games.with_columns(
        margin=pl.when(first | second).then(optional(games, "margin", pl.Float64))
    )


def _facing(games: pl.DataFrame, like: pl.DataFrame) -> pl.DataFrame:
    """`games`, turned where `like` has their sides the other way round."""
    crossed = (games["first"] == like["second"]) | (games["second"] == like["first"])
    return turned(games, crossed.fill_null(False))


def differences(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """For each value and each end, whether it differs, whichever way round `new` has the sides."""
    return _differing(old, _facing(new, old))


def _differing(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    names = dict.fromkeys(name for name in old.columns + new.columns if name not in NO_VALUES)
    blank = pl.Series(dtype=pl.Null).clear(old.height)

    def values(games: pl.DataFrame, name: str) -> pl.Series:
        column = games.get_column(name, default=blank)
        return column.fill_null(DEFAULTS[name]) if name in DEFAULTS else column

    return pl.DataFrame(
        {name: values(old, name).ne_missing(values(new, name)) for name in (*ENDS, *names)}
    )


def with_edits(
    old: pl.DataFrame, new: pl.DataFrame, held: pl.DataFrame, restored: pl.Series
) -> pl.DataFrame:
    """The games of the graph with what the sources have changed, or with all that they say."""
    if held.is_empty():
        return held
    held, new = _facing(held, old), _facing(new, old)
    changed = _differing(old, new)
    held, new = (
        games.with_columns(optional(games, c) for c in changed.columns) for games in (held, new)
    )
    apart = _differing(held, new)
    # Any value of a game of no source may be the user's, so its first file only fills blanks.
    adopted = old["sources"].is_null()

    def told(name: str) -> pl.Series:
        given = new[name].is_not_null() & apart[name]
        if name in (*ENDS, *UNSEEN):
            return changed[name] | (restored & given)
        fills = given & held[name].is_null() & (held["sign"].is_null() | ~apart["sign"])
        return fills.zip_with(adopted, changed[name]) | (restored & given)

    result = pl.any_horizontal(told(name) for name in RESULT if name in changed.columns)
    return held.with_columns(
        pl.when(result if name in RESULT else told(name))
        .then(new[name])
        .otherwise(name)
        .alias(name)
        for name in changed.columns
    )


def contradictions(said: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """The `key` of each game for which `held` has another value than `said`, and what `differs`."""
    said = said.join(held, "key", "semi", maintain_order="left")
    held = said.select("key").join(held, "key", maintain_order="left")
    apart = differences(said, held).drop(UNSEEN, strict=False)
    given = {c.name: c & said[c.name].is_not_null() for c in apart if c.name in said.columns}
    flags = pl.DataFrame({**given, "key": said["key"]}).filter(pl.any_horizontal(*given))
    names = (pl.when(name).then(pl.lit(called(name))) for name in given)
    return flags.select(
        "key", differs=pl.concat_list(names).list.drop_nulls().list.unique().list.sort()
    )


def called(name: str) -> str:
    """A value's name in a message."""
    if name in RESULT or name in ENDS:
        return "result" if name in RESULT else "competitor"
    return name.removeprefix("first_").removeprefix("second_")

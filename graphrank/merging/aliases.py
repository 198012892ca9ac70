"""Merging a name's spellings. `pairs` is a table of `alias` and `name`; either may be an id."""

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import folded

PAIRS = {"alias": pl.String, "name": pl.String}


def final_names(pairs: pl.DataFrame) -> dict[str, str]:
    """Each folded alias with the name at the end of its chain. A later pair overrules."""
    rows = pairs.select(folded(pl.col("alias")), "name", key=folded(pl.col("name"))).rows()
    steps = {alias: (name, key) for alias, name, key in rows}
    final: dict[str, str] = {}
    for alias in steps:
        chain, key = {}, alias
        while key in steps and key not in final:
            chain[key] = True
            name, following = steps[key]
            if following == key:  # only the spelling changes
                break
            if following in chain:
                raise InputError(
                    f"The aliases lead from '{name}' back to it. Take one of them out."
                )
            key = following
        final |= dict.fromkeys(chain, final.get(key) or name)
    return final


def respelled(names: pl.Expr, pairs: pl.DataFrame) -> pl.Expr:
    return folded(names).replace_strict(final_names(pairs), default=names, return_dtype=pl.String)


def renamed(competitors: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """The same rows, each alias having the `id` and `name` of whom it stands for."""
    final, id_, target = final_names(pairs), pl.col("id"), pl.col("target")
    if "members" in competitors.columns and competitors["members"].count():
        competitors = _with_players_respelled(competitors, pairs)
    rows = competitors.with_columns(own=folded(pl.col("name")))
    rows = rows.with_columns(by_id=folded(id_), by_name="own").with_columns(
        pl.col("by_id", "by_name").replace_strict(final, default=None, return_dtype=pl.String)
    )
    rows = rows.with_columns(
        target=pl.coalesce("by_id", "by_name").drop_nulls().first().over("competition", "id")
    ).with_columns(key=folded(target))
    staying = rows.filter(target.is_null() | (pl.col("key") == pl.col("own")))
    bearers = pl.concat(
        staying.select("competition", key=key, new_id=id_, new_name=name)
        for key, name in ((pl.col("own"), pl.lit(None, pl.String)), (folded(id_), pl.col("name")))
    ).unique(["competition", "key", "new_id"], keep="first", maintain_order=True)
    moving = rows.filter(pl.col("key") != pl.col("own"))
    _refuse_namesakes(moving.filter(pl.col("by_id").is_null()), "own", "id")
    _refuse_namesakes(bearers.join(moving, ["competition", "key"], "semi"), "key", "new_id")
    bearers = bearers.unique(["competition", "key"], keep="none")
    rows = rows.join(bearers, ["competition", "key"], "left", maintain_order="left")
    # With nobody of that name yet, an id that was only the old name follows the new one.
    unborne = pl.when(id_ == pl.col("own")).then("key").otherwise(id_)
    rows = rows.with_columns(
        id=pl.when(target.is_null()).then(id_).otherwise(pl.coalesce("new_id", unborne)),
        name=pl.coalesce("new_name", target, "name"),
    )
    return rows.select(competitors.columns)


def _with_players_respelled(competitors: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """A line-up is named for its players, so an alias of one of them renames it."""
    player = respelled(pl.element(), pairs)
    members = pl.col("members").list.eval(player.sort_by(folded(player)))
    changed = (members != pl.col("members")).fill_null(False)
    name, by_name = members.list.join("/"), pl.col("id") == folded(pl.col("name"))
    return competitors.with_columns(
        members=pl.when(changed).then(members).otherwise("members"),
        name=pl.when(changed).then(name).otherwise("name"),
        id=pl.when(changed & by_name).then(folded(name)).otherwise("id"),
    )


def _refuse_namesakes(rows: pl.DataFrame, name: str, id_: str) -> None:
    ids = rows.group_by("competition", name).agg(pl.col(id_).unique().sort())
    for _, shared, several in ids.filter(pl.col(id_).list.len() > 1).sort(name).rows():
        raise InputError(
            f"Several competitors are named '{shared}'. In the aliases, give one of their ids: "
            f"{', '.join(several)}."
        )

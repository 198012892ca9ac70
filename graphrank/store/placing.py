"""Where rows belong that do not say so themselves, and the competitions that files have lost."""

import datetime
from collections import defaultdict
from dataclasses import replace

import polars as pl

from graphrank.core.errors import Answer, InputError, Undecided
from graphrank.core.games import folded, optional
from graphrank.core.interface import option
from graphrank.merging.aliases import respelled
from graphrank.merging.deciding import (
    Arrival,
    Version,
    repeats_a_source,
    stem_of,
    without_copy_mark,
)
from graphrank.merging.listings import Listings
from graphrank.merging.parting import lost_parts
from graphrank.store.catalogue import catalogue, stored_aliases
from graphrank.store.database import Database
from graphrank.store.holdings import held_nodes
from graphrank.store.ledger import read_ledger

NAMES_TRIED = 200


def competition_for(
    database: Database, listings: Listings, stem: str, aliases: pl.DataFrame, *, of_file: bool
) -> str:
    """That of the source that the files are a new version of, or else the one that `stem` names."""
    stored = {pool.competition for pool in catalogue(database)}
    named = next((name for name in (stem, without_copy_mark(stem)) if name in stored), stem)
    names = listings.entries["name"].unique().sort()
    sample = names.gather_every(1 + len(names) // NAMES_TRIED).to_list()
    found = database.read("sharing-names", names=sample)
    sharing = [row["competition"] for row in found if row["competition"] in stored]
    is_stranger = of_file and named in stored and named not in sharing
    if (others := [name for name in sharing if name != named]) or is_stranger:
        for name in [named] * (named in stored) + others:
            if repeats_a_source(read_ledger(database, name).listings, listings):
                return name
    if is_stranger:
        pairs = stored_aliases(database, named).vstack(aliases)
        name_of = folded(respelled(pl.col("name"), pairs))
        known = held_nodes(database, named, catalogue(database, named)).select(name_of)
        if known.join(listings.entries.select(name_of), "name").is_empty():
            raise InputError(
                f"The stored competition '{named}' has none of these competitors, though the file "
                f"is named like it. Nothing was loaded. Give {option('competition', 'NAME')}: a "
                f"new name to keep them apart, or '{named}' to add them."
            )
    return named


def as_played_today(
    database: Database, competition: str, typed: Listings, aliases: pl.DataFrame
) -> Listings:
    """Undated results get today's date, the latest season, and the division of their sides."""
    rows, entries = typed.rows, typed.entries
    if rows.select(optional(rows, "date").count()).item():
        return typed
    today = pl.when(pl.col("sign").is_not_null()).then(datetime.date.today())
    rows = rows.with_columns(date=today).drop("source", strict=False)
    stored = catalogue(database, competition)
    if stored and (entries["season"] == "").all():
        entries = entries.with_columns(season=pl.lit(list(stored)[-1].season))
    stored = stored.only(pool for pool in stored if pool.season in entries["season"])
    if stored and (entries["division"] == "").all():
        names = entries.select(folded(respelled(pl.col("name"), aliases))).to_series()
        known = held_nodes(database, competition, stored).filter(
            folded(pl.col("name")).is_in(names.implode()),
            pl.col("season").is_in(entries["season"].implode()),
        )
        divisions = sorted(set(known["division"]) or {pool.division for pool in stored})
        if len(divisions) > 1 and "" not in divisions:
            answers = [Answer(f"It was played in {one}.", {"division": one}) for one in divisions]
            raise Undecided("Which division is this result of? Nothing was loaded.", answers)
        entries = entries.with_columns(division=pl.lit(divisions[0]))
    return replace(typed, entries=entries, rows=rows)


def lost_competitions(database: Database, arrival: Arrival) -> dict[str, list[Version]]:
    """By competition, the sources that files have left, by leaving their folder or losing them."""
    files, lost = arrival.listings.files, defaultdict(list)
    sources = database.read("shared-sources") if arrival.named else []
    for file in files.drop_nulls("competitions").to_dicts():
        # A name alone does not tell, as two leagues may each have their games.csv.
        parts = [
            (source["competition"], source["number"])
            for source in sources
            if stem_of(source["name"]) == stem_of(file["name"])
            and (
                set(source["competitions"]) & set(file["competitions"])
                or (file["folder"] and source["folder"] == file["folder"])
            )
        ]
        if any(name not in file["competitions"] for name, _ in parts):
            held = {name: read_ledger(database, name).listings for name, _ in parts}
            alone = arrival.listings.where(pl.col("file") == file["file"])
            for name, version in lost_parts(held, parts, replace(arrival, listings=alone)):
                lost[name].append(version)
    present = {"folders": [*arrival.folders], "names": files["name"].to_list()}
    left = database.read("left-folders", **present)
    return {row["competition"]: [] for row in left} | lost

"""`load`: read files, store their games, rank what changed."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import polars as pl

from graphrank.api.recomputing import rerank
from graphrank.api.server import backup
from graphrank.api.sources import Files, Reading, Source, check_keywords
from graphrank.core.errors import InputError
from graphrank.core.file_watch import paths_in
from graphrank.core.games import POOL, Games, Pool
from graphrank.core.interface import option
from graphrank.core.narrowing import Narrowing, choose_pools, in_pools, pools_of
from graphrank.core.notes import each_note_once, inform
from graphrank.core.options import Methods, Option
from graphrank.localdb.backups import dated
from graphrank.localdb.home import Home
from graphrank.merging.aliases import renamed
from graphrank.merging.deciding import Arrival, Mode
from graphrank.merging.listings import STANDARD_INPUT, Listings, one_file, rows_of_games
from graphrank.reading.aliases import read_aliases
from graphrank.reading.assembly import FIRST_FILE
from graphrank.reading.files import digest
from graphrank.reading.results import Read, read_listings, with_sides
from graphrank.reading.roster import placed_by_roster
from graphrank.rules.files import Rulebook, read_rules
from graphrank.store import storing
from graphrank.store.catalogue import catalogue, stored_aliases
from graphrank.store.changes import can_undo, finish_interrupted
from graphrank.store.clock import edit_clock
from graphrank.store.database import FORMAT, Database, connect
from graphrank.store.faults import adopt_strays
from graphrank.store.placing import as_played_today, competition_for, lost_competitions
from graphrank.store.report import telling_moves
from graphrank.store.runs import Job, jobs_for
from graphrank.store.storing import UNNAMED, Load, Prepared
from graphrank.store.surveying import record_edits


def load(
    source: Annotated[
        Source, Option(help="Without FILES, rules and side tables apply to what is stored.")
    ] = None,
    *,
    competition: str | None = None,
    season: str | int | None = None,
    division: str | int | None = None,
    rules: Rulebook = None,
    methods: Methods = (),
    recompute: bool = True,
    dry_run: bool = False,
    undo: bool = False,
    replace: bool = False,
    add: bool = False,
    rolling: bool = False,
    discard_edits: bool = False,
    **keywords: Unpack[Reading],
) -> pl.DataFrame:
    """Store games in Neo4j as their sources now have them, and rank the pools that changed.

    A file is compared with the source of its name. New rows are added, and a few changed or
    missing ones are corrected or withdrawn. If it is not clear what is meant, the load asks.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`. With None, the `rules`,
            `aliases`, `roster` and `rankings` given apply to what is stored.
        competition: Names the competition where the data has no such column, and else chooses one.
        season: Names the season where the data has none, and else chooses one.
        division: Likewise for the division or weight class.
        rules: A TOML file or a preset, to be the competition's rules from now on.
        methods: Methods to run beside the default ones.
        recompute: Rank the pools that changed.
        dry_run: Only say what would change.
        undo: Put `competition` back as it was before its last load; by default, the competition
            that was loaded last.
        replace: The source is now this file: correct and withdraw whatever differs.
        add: Change and withdraw nothing, and add each row that is not exactly a stored game.
        rolling: As `add`, but an undated file's first rows are the last ones of its source.
        discard_edits: Where you edited or deleted a game in Cypher, take the file's values.
        **keywords: Those of `read`.

    Returns:
        One row for each pool, which counts the input's competitors, games and fixtures, and the
        games that were `new`, `corrected` or `withdrawn`.

    Commands:
        graphrank load results.csv --competition league
        graphrank load week2.csv --competition league --method elo
        graphrank load --competition league --aliases aliases.csv
        echo "Ash 3-1 Birch" | graphrank load - --competition club
        graphrank load --undo

    Example:
        >>> graphrank.load("examples/league.csv", season=2025)["competitors"][0]
        36
    """
    check_keywords(keywords, Reading)
    asked = jobs_for(methods) if recompute and not dry_run else None
    chosen = Narrowing(competition=competition, season=season, division=division)
    if replace + add + rolling + undo > 1:
        flags = (option(name, True) for name in ("replace", "add", "rolling", "undo"))
        raise InputError("Give only one of {}, {}, {} and {}.".format(*flags))
    if undo:
        if any(given is not None for given in (source, season, division, rules)):
            raise InputError(
                f"{option('undo', True)} undoes the whole of the last load. Give it no file, and "
                f"at most {option('competition')}."
            )
        return _undo(competition, asked, dry_run)
    mode: Mode = "replace" if replace else "add" if add else "rolling" if rolling else None
    aliases = read_aliases(keywords.get("aliases"))
    book = None if rules is None else read_rules(rules)
    if source is None and (book is None or keywords.get("only_roster")):
        _check_side_tables(aliases, keywords)
    base = Load(aliases, mode, discard_edits, book, _called(source))
    with ExitStack() as stack:
        with each_note_once():  # files are combined on their own, and again with what is stored
            read = None if source is None else _read(source, chosen, aliases, keywords)
            database = connect() if dry_run else _current(connect())
            stack.enter_context(database.exclusive())
            loads = _loads(database, base, source, read, chosen, keywords)
            if book and loads[1:]:
                raise InputError(f"Choose the {option('competition')} that these rules are for.")
            pools = []
            for part in loads if not dry_run else ():
                pools += finish_interrupted(database, part.competition)
                adopt_strays(database, catalogue(database, part.competition))
            prepared = [Prepared(database, part) for part in loads]
        if not dry_run:
            _commit(database, prepared, pools, asked)
    return pl.concat(ready.report.summary for ready in prepared)


def _commit(
    database: Database, prepared: list[Prepared], pools: list[Pool], asked: Sequence[Job] | None
) -> None:
    """Store the loads, and rank their pools and these."""
    for ready in prepared:
        ready.commit(database)
        if ready.load.rules:
            inform("Stored the rules of %s.", ready.load.competition)
        pools = [*pools, *ready.load.pools, *ready.change.pools()]
    if asked is not None:
        typed = [ready.change for ready in prepared if _is_typed(ready.load.arrival)]
        with telling_moves(database, typed):
            rerank(database, sorted(set(pools)), asked)
    for ready in prepared:
        # A property's first use counts as an edit, and would have the next load read all games.
        if ready.survey.members.is_empty():
            record_edits(database, ready.load.competition, ready.edits, edit_clock(database))


def _undo(competition: str | None, asked: Sequence[Job] | None, dry_run: bool) -> pl.DataFrame:
    database = connect()
    with database.exclusive():
        if competition is not None and not can_undo(database, competition):
            competition = catalogue(database).chosen({"competition": competition})[0][0]
        if not (names := can_undo(database, competition)):
            raise InputError(
                "There is no load to undo. Only a competition's last load can be undone, and only "
                "until one of its pools is dropped. Load the earlier file again instead."
            )
        reports = [storing.undo(database, name, dry_run=dry_run) for name in names]
        if asked is not None:
            rerank(database, [pool for found in reports for pool in found.change.pools()], asked)
    return pl.concat(found.summary for found in reports)


def _current(database: Database) -> Database:
    """The database in the present format. The private server is backed up before it changes.

    Format 2 only adds to format 1, whose games count as having no source. So one write moves to
    it, and keeps out earlier releases, which would pass over the ledger.
    """
    if (database.format() or FORMAT) == FORMAT:
        return database
    if database.browser_url is not None and catalogue(database):
        saved = backup(Home.at().folder / dated("before-format-2"), overwrite=True)
        inform("The graph moves to a newer format. It was first saved as %s.", saved)
    (database := connect()).write("set-format", format=FORMAT)  # waits for the lock
    return database


def _read(source: Files | Games, chosen: Narrowing, pairs: pl.DataFrame, keywords: Reading) -> Read:
    if isinstance(source, Games):
        games = source.where(pl.col("selected"))
        listings = one_file(FIRST_FILE, "the games", games.competitors, rows_of_games(games))
        return Read(listings, games, None)
    return read_listings(source, chosen, pairs, keywords)


def _check_side_tables(aliases: pl.DataFrame, sides: Reading) -> None:
    if aliases.is_empty() and sides.get("roster") is None and sides.get("rankings") is None:
        raise InputError(
            f"Name a file of results, or give {option('roster')}, {option('aliases')}, "
            f"{option('rankings')} or {option('rules')}."
        )
    if sides.get("only_roster"):
        raise InputError(
            f"{option('only_roster')} chooses among a file's games and deletes nothing that is "
            "stored. Load the files with the roster."
        )


def _loads(
    database: Database,
    base: Load,
    source: Source,
    read: Read | None,
    chosen: Narrowing,
    keywords: Reading,
) -> list[Load]:
    """What is to go into each competition."""
    base = replace(base, began=time.time_ns())
    if read is None:
        present = catalogue(database).chosen(chosen)
    else:
        present = choose_pools(pools_of(read.games), {"competition": chosen.get("competition")})
        read = _with_competitions(read)
    has_sides = any(keywords.get(side) is not None for side in ("roster", "rankings"))
    loads = []
    for written in dict.fromkeys(pool.competition for pool in present):
        name, listings, inside = written, None, pl.col("competition") == written
        if read is not None:
            listings = read.listings.where(read.listings.of_rows(inside))
            if written == read.stem:
                of_file = base.called != UNNAMED
                name = competition_for(database, listings, written, base.aliases, of_file=of_file)
                entries = listings.entries.with_columns(competition=pl.lit(name))
                listings = replace(listings, entries=entries)
        pairs = stored_aliases(database, name).vstack(base.aliases)
        pairs = pairs.unique("alias", keep="last", maintain_order=True)
        pools = [pool for pool in present if pool.competition == name]
        part = replace(base, competition=name, aliases=pairs, pools=pools)
        if listings is not None:
            if (listings := _chosen(listings, chosen, pairs, keywords, len(present) > 1)) is None:
                continue
            if _is_typed(Arrival(listings)):
                listings = as_played_today(database, name, listings, pairs)
            part = replace(part, pools=_pools(listings), arrival=_arrival(source, listings, chosen))
        if has_sides or (read and read.games.rankings.height):
            own = read.games.where(inside) if read else None
            part = replace(part, sides=partial(_with_sides, own, pairs, keywords))
        loads.append(part)
    if not loads:
        choose_pools(present, chosen)  # says what there is
    if read is None or chosen.get("competition") is not None:
        return loads
    lost = lost_competitions(database, _arrival(source, read.listings, chosen))
    nothing = _arrival(source, read.listings.where(pl.lit(False)), chosen)
    for name in sorted(lost.keys() - {part.competition for part in loads}):
        pairs = stored_aliases(database, name)
        loads.append(replace(base, competition=name, aliases=pairs, discard_edits=False))
    for index, part in enumerate(loads):
        gone = lost.get(part.competition, ())
        arrival = replace(part.arrival or nothing, lost=gone, has_company=len(loads) > 1)
        loads[index] = replace(part, arrival=arrival)
    return loads


def _with_competitions(read: Read) -> Read:
    """Each file with the competitions that its rows name, unless the user has named one."""
    listings, name = read.listings, pl.col("competition")
    named = listings.rows.select("file", listings.of_rows(name)).unique()
    named = named.filter(name != pl.lit(read.stem))
    each = named.group_by("file").agg(competitions=name.sort())
    files = listings.files.join(each, "file", "left", maintain_order="left")
    return replace(read, listings=replace(listings, files=files))


def _arrival(source: Source, listings: Listings, chosen: Narrowing) -> Arrival:
    """The files, each with the folder that it was given in."""
    paths = [Path(path) for path in paths_in(source)]
    folders = {path: digest(bytes(path.resolve())) for path in paths if path.is_dir()}
    inside = [folders.get(Path(place).parent) for place in listings.files["place"]]
    files = listings.files.with_columns(folder=pl.Series(inside, dtype=pl.String))
    scope = {part: str(label) for part in POOL[1:] if (label := chosen.get(part)) is not None}
    return Arrival(replace(listings, files=files), scope, frozenset(folders.values()), bool(paths))


def _is_typed(arrival: Arrival | None) -> bool:
    return arrival is not None and set(arrival.listings.files["name"]) == {STANDARD_INPUT}


def _pools(listings: Listings) -> list[Pool]:
    return sorted(Pool(*pool) for pool in listings.entries.select(POOL).unique().rows())


def _chosen(
    listings: Listings, chosen: Narrowing, pairs: pl.DataFrame, keywords: Reading, several: bool
) -> Listings | None:
    """The rows that the roster keeps, in the season and division asked for; None without any."""
    if keywords.get("roster") is not None or keywords.get("only_roster"):
        listings = placed_by_roster(listings, pairs, keywords)
    try:
        pools = choose_pools(_pools(listings), chosen | {"competition": None})
    except InputError:
        if several and keywords.get("roster") is None:
            return None
        raise
    return listings.where(listings.of_rows(in_pools(pools)))


def _with_sides(read: Games | None, pairs: pl.DataFrame, keywords: Reading, games: Games) -> Games:
    """`games` with the roster's details, and the rankings of side tables and of the input."""
    if read is not None and read.rankings.height:
        known = ["season", "division", "id"]
        ranked = renamed(read.competitors, pairs).select(known)[read.rankings["competitor"]]
        rows = games.competitors.select(*known, competitor=pl.int_range(pl.len(), dtype=pl.Int32))
        ranks = read.rankings.drop("competitor").hstack(ranked).join(rows, known)
        games = replace(games, rankings=ranks.select(games.rankings.columns))
    sided = with_sides(games, pairs, keywords | {"only_roster": False})
    if pools_of(sided) != pools_of(games):
        raise InputError(
            "The roster's divisions would move stored games to other pools. Load their files "
            "with the roster, or take that column out."
        )
    return sided


def _called(source: Source) -> str:
    """The names of the files, for the message that a load was cut short."""
    names = [Path(file).name for file in paths_in(source)]
    return ", ".join(sorted(names)) if names and "-" not in names else UNNAMED

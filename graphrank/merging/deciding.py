"""What a load means: which source a file is, and what becomes of that source's rows.

`decide` is a pure function of the stored rows, the new rows and the user's answer. A stored row
is `past` if its source kept it from an earlier week, and no longer has to list it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import eq
from typing import Literal

import numpy as np
import polars as pl

from graphrank.core.games import folded
from graphrank.core.interface import option
from graphrank.core.words import counted, listed
from graphrank.merging.aliases import respelled
from graphrank.merging.comparing import (
    AGREES,
    GAP,
    LISTS,
    PLAYED,
    REDATED,
    RENAMED,
    RESULT,
    WAYS,
    compare,
    compared,
    differs,
    same,
    side_by_side,
)
from graphrank.merging.listings import STANDARD_INPUT, UNSOURCED, Listings, in_words
from graphrank.merging.twins import MAY_SHARE_POOL, shared_games

Mode = Literal["replace", "add", "rolling"] | None
ADDING = ("add", "rolling")
# What browsers and file managers add to the name of a second copy.
COPY = r"(?i)(?: ?\(\d+\)| ?[-_ ] ?copy(?: \d+)?)+(?=(?:\.\w+)*$)"
FEW, FEW_SHARE = 5, 0.01  # so many rows, or such a share, may change or go without a question
LEAST_UNDATED = 4  # the same rows that it takes to recognise a file without dates
MOST_ALIGNED = 1_000  # rows by which two versions without dates are laid side by side
ROLLING = "Is it a rolling file? A yes is remembered."
MAY_ROLL = "has no dates, and keeps too few rows in order to tell whether it is a rolling file."

PAIRED = {"row": pl.UInt32, "row_b": pl.UInt32, "same": pl.Boolean}
DAY, PAST, FIXTURE = pl.col("day"), pl.col("past"), pl.col("won").is_null()
# In how many things two rows differ: result, day, a name and the class.
CHANGES = pl.sum_horizontal(
    PLAYED & same("pair") & ~AGREES,
    differs("day") | differs("time"),
    ~same("pair"),
    differs("division") | (differs("season") & ~differs("day")),
)
HAS_ID = (pl.col("game_id") == pl.col("game_id_b")).fill_null(False)
# A result never becomes a fixture again: it is gone, and so is kept as withdrawn.
ONE_GAME = (FIXTURE | PLAYED) & ((CHANGES <= 1) | HAS_ID)
SAME = (CHANGES == 0) | FIXTURE  # a fixture that is moved or played has lost nothing
EXACT = (CHANGES == 0) & ~differs("game_id") & (GAP.is_not_null() | HAS_ID)


@dataclass(frozen=True)
class Version:
    """What one file does. Rows are named by their place among the stored or the new ones."""

    file: int | None  # None where a source's file has left its folder, or this competition
    name: str
    sources: Sequence[int] = ()  # those whose place it takes; none if it is a new source
    is_namesake: bool = False  # whether it has its source's name
    # Each new `row_b` that takes over the game of a stored `row`, and whether it is the `same`.
    pairs: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=PAIRED))
    gone: Sequence[int] = ()  # stored rows that the source no longer has
    kept: Sequence[int] = ()  # stored rows that become past
    rolling: bool = False
    doubt: str = ""  # why it needs an answer


@dataclass(frozen=True)
class Arrival:
    """The files of one load, and how they were given."""

    listings: Listings
    scope: Mapping[str, str] = field(default_factory=dict)  # the season and division, if chosen
    folders: frozenset[str] = frozenset()  # those that are loaded whole
    named: bool = True  # false for a DataFrame, which is known only by its games
    lost: Sequence[Version] = ()  # the sources whose files now hold only other competitions
    has_company: bool = False  # whether other competitions are loaded with it


def without_copy_mark(name: str) -> str:
    return re.sub(COPY, "", name) or name


def stem_of(name: str) -> str:
    """What the names of a source's versions have in common."""
    return without_copy_mark(name).casefold()


def decide(held: Listings, arrival: Arrival, aliases: pl.DataFrame, mode: Mode) -> list[Version]:
    """A version for each file. One that has a `doubt` holds only if `mode` gives the answer."""
    new = arrival.listings
    if (held.files["file"] == UNSOURCED).all():
        return [Version(*file) for file in new.files["file", "name"].rows()]
    old, seen = _compared(held, arrival, aliases)
    versions = _sources(held.files, arrival, old, seen)
    file_of = {source: version.file for version in versions for source in version.sources}
    heir = pl.col("list").replace_strict(file_of, default=None).cast(pl.Int32)
    own = old.with_columns(heir, by_order=False)
    for index, version in enumerate(versions):
        if version.is_namesake:
            own, seen, doubt = _dated_by_order(own, seen, version, mode)
            versions[index] = replace(version, doubt=doubt)
    lists = own.select(pl.col("list").unique()).with_columns(list_b="list")
    ready = side_by_side(own.sort("past", maintain_order=True), seen, lists, overlap=False)
    pairs = compare(*ready, [*WAYS, *RENAMED, *REDATED]).filter(ONE_GAME).with_columns(same=SAME)
    has_company = len(versions) > 1 or bool(arrival.folders) or arrival.has_company
    for index, version in enumerate(versions):
        was, now, paired = (part.filter(list=version.file) for part in (own, seen, pairs))
        if version.name == STANDARD_INPUT and mode != "replace":
            versions[index] = replace(version, kept=was.filter(~PAST)["row"].to_list())
        elif mode is None and paired.select((pl.col("same") & ~PAST).sum()).item() == was.height:
            versions[index] = replace(version, pairs=paired.select(*PAIRED))  # it has only grown
        elif was.height:
            is_cut = _is_cut(held, new, now, paired)
            versions[index] = _judged(version, was, now, paired, mode, is_cut, has_company)
    lost = {version.sources[0]: version for version in arrival.lost}
    for source, name, folder in held.files["file", "name", "folder"].rows():
        if source in file_of or not (rows := old.filter(list=source)["row"].to_list()):
            continue
        if source in lost:
            versions.append(_answered(lost[source], mode))
        elif folder in arrival.folders:
            doubt = f"{name} is no longer in its folder."
            versions.append(_answered(Version(None, name, [source], gone=rows, doubt=doubt), mode))
    return versions


def _answered(version: Version, mode: Mode) -> Version:
    """For a source that has no file any more."""
    if mode == "replace":
        return replace(version, gone=[*version.gone, *version.kept], kept=())
    return replace(version, gone=()) if mode else version


def _dated_by_order(
    old: pl.DataFrame, new: pl.DataFrame, version: Version, mode: Mode
) -> tuple[pl.DataFrame, pl.DataFrame, str]:
    """Where an undated file begins with the later rows of its source, their order stands for days.

    The window may have moved either way, as the newest rows come first in some files. Too few
    rows may agree by chance, so then it returns a doubt, unless the user says that the file rolls.
    """
    listed, stored = pl.col("list").eq_missing(version.file), ~PAST
    was, now = old.filter(listed, stored), new.filter(listed)
    if was["day"].count() or now["day"].count():
        return old, new, ""
    before, after = (
        rows.select("pair", *RESULT, "game_id").hash_rows().to_numpy() for rows in (was, now)
    )
    fits = [(*fit, way) for way in (1, -1) for fit in _overlaps(before[::way], after[::way])]
    moved_past = len(before) * (version.rolling or mode == "rolling")
    merit, _, shift, way = max(fits, default=(0, 0, moved_past, 1))
    if not shift:
        return old, new, ""
    if merit < LEAST_UNDATED and mode != "rolling":
        return old, new, f"{version.name} {MAY_ROLL}"

    def days(rows: pl.Expr, first: int) -> pl.Expr:
        """A week apart, so that none is a day or year out."""
        place = rows.cum_sum(reverse=way < 0).cast(pl.Int32) + first
        return pl.when(listed).then(7 * place * rows).otherwise(DAY).cast(pl.Int32)

    old = old.with_columns(day=days(listed & stored, 0), by_order=pl.col("by_order") | listed)
    return old, new.with_columns(day=days(listed, shift)), ""


def _overlaps(old: np.ndarray, new: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Where `new` agrees with `old` from a row on: how well, over how many rows, and that row."""
    for shift in np.flatnonzero(np.isin(old, new[:1])).tolist():
        overlap = old[shift:][: len(new)]
        agrees = overlap[:MOST_ALIGNED] == new[: min(len(overlap), MOST_ALIGNED)]
        merit = agrees.sum() - LEAST_UNDATED * (~agrees).sum()
        if merit >= LEAST_UNDATED or agrees.all():
            yield merit, len(overlap), shift


def _judged(
    version: Version,
    old: pl.DataFrame,
    new: pl.DataFrame,
    pairs: pl.DataFrame,
    mode: Mode,
    is_cut: bool,
    has_company: bool,
) -> Version:
    """`version`, with what becomes of the `old` rows of its sources."""
    # Past rows are corrected only by a file that has most of them again.
    if pairs.filter("past", "same").height < max(old["past"].sum() / 2, LEAST_UNDATED):
        pairs = pairs.filter(~PAST | EXACT)
    current, matched, exact = old.filter(~PAST), pairs.filter(~PAST), pairs.filter(EXACT)
    unchanged = matched.filter("same")
    first = pl.lit(unchanged["day"].min(), pl.Int32)
    last = pl.lit(current.filter(~FIXTURE | FIXTURE.all())["day"].max(), pl.Int32)
    # As a window moves on, an old game may leave just as another like it arrives.
    moved_on = differs("day") & pl.col("day_b").ge(last) & ~GAP.is_in([365, 366])
    staying = matched.remove(moved_on & ~FIXTURE)
    oldest = current.filter(DAY.le(first)).join(staying, "row", "anti")
    gained = new.filter(DAY.ge(last), ~FIXTURE | FIXTURE.all()).join(
        staying.filter(~FIXTURE), left_on="row", right_on="row_b", how="anti"
    )
    rolls = version.is_namesake and oldest.height > 0 and (version.rolling or gained.height > 0)
    lost = current.height - unchanged.height - oldest.height * rolls
    is_next_week = (
        version.is_namesake
        and gained.height > 0
        and new.remove(DAY.gt(last)).is_empty()
        and (matched.height - unchanged.height) * 2 <= current.height
    )
    # Without dates, a file with other rows at both its ends may be a window that has moved on.
    ends = (rows.select("pair", *RESULT)[[0, -1]].rows() for rows in (current, new))
    is_recognised = unchanged["day"].count() > 0 or (
        unchanged.height >= LEAST_UNDATED and any(map(eq, *ends))
    )

    few = min(unchanged.height, max(FEW, FEW_SHARE * unchanged.height))
    name, doubt = version.name, version.doubt
    if version.is_namesake and not is_next_week and not doubt:
        if rolls and not version.rolling:
            doubt = f"{name} has lost its oldest rows and gained later ones. {ROLLING}"
        elif is_cut:
            doubt = f"{name} ends as if it were cut off in the middle of its last row."
        elif rolls and old["by_order"].any() and gained.is_empty():
            doubt = f"{name} has lost rows, and without dates they may not be its oldest."
        elif lost and not (is_recognised and lost <= few):
            doubt = (
                f"{name} changes or lacks {lost:,} of its {counted(current.height, 'stored row')}. "
                f"Another league's file needs its own {option('competition')}."
            )

    # Among several files, `add` is not meant for one that has merely grown.
    is_added = mode in ADDING and (lost > 0 or (mode == "add" and not has_company))
    if mode == "replace":
        kept = current.clear()
    elif is_added or is_next_week:
        is_mostly_known = exact.filter(~PAST).height * 2 > min(current.height, new.height)
        if version.doubt or not (rolls or is_next_week or is_mostly_known):
            return Version(version.file, name, pairs=exact.select(*PAIRED), doubt=doubt)
        pairs, kept = exact, current.join(exact, "row", "anti")
    else:
        kept = oldest if rolls else oldest.clear()
        pairs = pairs.join(kept, "row", "anti")
    return replace(
        version,
        pairs=pairs.select(*PAIRED),
        gone=current.join(pairs, "row", "anti").join(kept, "row", "anti")["row"].to_list(),
        kept=kept["row"].to_list(),
        rolling=(version.rolling or rolls) and mode != "replace",
        doubt=doubt,
    )


def _is_cut(held: Listings, new: Listings, seen: pl.DataFrame, pairs: pl.DataFrame) -> bool:
    """Whether a name or number of the file's last row has lost its end, as 28-17 does in 28-1."""

    def words(listings: Listings, row: int) -> set[str]:
        return set(re.split("[ -]", in_words(listings.rows[row], listings.entries["name"])[0]))

    last = seen["row"][new.rows["line"].gather(seen["row"]).arg_max() or 0]
    for row in pairs.filter(~pl.col("same"), ~differs("day"), row_b=last)["row"]:
        was, now = words(held, row), words(new, last)
        return any(whole.startswith(rest) for whole in was - now for rest in now)
    return False


def repeats_a_source(held: Listings, new: Listings) -> bool:
    """Whether a file of `new` has most of the games of a source of `held`."""
    old, seen = _compared(held, Arrival(new), pl.DataFrame())
    return any(share > 0.5 for share in _repeats(old, seen).values())


def _compared(
    held: Listings, arrival: Arrival, aliases: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stored rows that are in scope, and the new ones, with their sides known by name."""
    new = arrival.listings
    name = respelled(pl.col("name"), aliases) if aliases.height else pl.col("name")
    sides = pl.concat([held.entries, new.entries]).with_columns(who=folded(name).rank("dense"))
    old = compared(held.rows, sides, held.rows["file"]).with_columns(held.rows["past"])
    for part, label in arrival.scope.items():
        inside = held.of_rows(pl.col(part).str.to_lowercase().is_in(["", label.lower()]))
        old = old.filter(inside.gather(old["row"]))
    seen = compared(new.rows, sides[held.entries.height :], new.rows["file"])
    return old.filter(pl.col("list") != UNSOURCED), seen


def _repeats(old: pl.DataFrame, seen: pl.DataFrame) -> dict[tuple[int, int], float]:
    """Each source and file that has most of its rows, changed or not, with the share unchanged."""
    if seen.is_empty():
        return {}
    old = old.filter(~PAST)
    sizes = old.group_by("list").len()
    lists = sizes.join(seen.select(list_b=pl.col("list").unique()), how="cross")
    pairs = shared_games(old, seen, lists).filter(ONE_GAME, AGREES | GAP.is_not_null() | FIXTURE)
    no_chance = pl.col("alike") | (pl.col("tag") == pl.col("tag_b"))
    is_same = MAY_SHARE_POOL & (EXACT | (no_chance & (AGREES | FIXTURE)))
    counts = pairs.group_by(LISTS).agg(repeated=pl.len(), same=is_same.sum()).join(sizes, "list")
    mostly = counts.filter(pl.col("repeated") * 2 > pl.col("len"))
    return {(source, file): same / size for source, file, _, same, size in mostly.rows()}


def _sources(
    stored: pl.DataFrame, arrival: Arrival, old: pl.DataFrame, seen: pl.DataFrame
) -> list[Version]:
    """Each file with the source of its name, or else with those that it mostly repeats."""
    names = dict(stored.filter(pl.col("file") != UNSOURCED)["file", "name"].rows())
    files = dict(arrival.listings.files["file", "name"].rows())
    stems = {name: stem_of(name) for name in [*names.values(), *files.values()]}
    claims = [(s, f) for s in names for f in files if stems[names[s]] == stems[files[f]]]
    # Only a file that is not the one namesake of one source must be told by its games.
    rivals = [Counter(claim[side] for claim in claims) for side in (0, 1)]
    sure = [f for s, f in claims if rivals[0][s] == rivals[1][f] == 1 and arrival.named]
    found = _repeats(old, seen.filter(~pl.col("list").is_in(sure)))

    def merit(claim: tuple[int, int]) -> tuple[float, bool, int]:
        share = found.get(claim, 0)
        return share * (share > 0.5), names[claim[0]] == files[claim[1]], claim[0]

    versions: dict[int, Version] = {}
    free, rolling = set(names), set(stored.filter("rolling")["file"])
    for source, file in sorted(claims, key=merit, reverse=True):
        if source in free and file not in versions and (arrival.named or (source, file) in found):
            versions[file] = Version(file, files[file], [source], True, rolling=source in rolling)
            free.remove(source)
    for file, name in files.items():
        own = [s for s in sorted(free) if (s, file) in found and name != STANDARD_INPUT]
        if version := versions.get(file):
            own = [s for s in own if found[s, file] == 1 and (s, file) in claims]
            versions[file] = replace(version, sources=[*version.sources, *own])
        else:
            partly = listed([names[source] for source in own if found[source, file] < 1])
            doubt = partly and f"{name} repeats most of {partly}, but changes or lacks some rows."
            versions[file] = Version(file, name, own, doubt=doubt)
        free -= set(own)
    return [versions[file] for file in files]

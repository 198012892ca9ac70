"""The one path on which every layout's rows are cleaned and checked."""

import datetime
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import POOL, optional
from graphrank.core.notes import warn
from graphrank.reading.dates import minute_of, read_dates
from graphrank.reading.draft import WORD, Draft
from graphrank.reading.layout import SIDES, Listing
from graphrank.reading.outcomes import read_outcomes
from graphrank.reading.pools import divisions, seasons
from graphrank.reading.problems import Problems
from graphrank.reading.sides import entries_of, without_asides
from graphrank.reading.values import FLAGS, code, distinct, label, lookup, number, word, worded

EARLIEST_YEAR = 1700
MOST_YEARS_AHEAD = 20
YEARLESS = r"^\s*(\pL+\W+)?(\d\d?[-/. ]+(\d\d?|\pL+)\.?|\pL+\W+\d\d?)(\W+\d\d?:\d\d.*)?\s*$"
LONE = 730  # days from all other games, at the least, for a date to be a slip
MOST_COUNTED = 10_000_000  # games, that a column of counts may stand for
HIGH_SCORE = 25  # in a sport whose games nearly all reach this total, 0-0 is no result
SITES: dict[str, object] = {
    **dict.fromkeys(["home", "h", "vs"], 1),
    **dict.fromkeys(["away", "a", "@", "at", "road", "v", "visitor"], -1),
    **dict.fromkeys(["neutral", "n", "neutral site"], 0),
}
UNANNOUNCED = ["TBD", "TBA", "tbd", "tba", "Unknown", "unknown", "(none)"]
EXTRA_BASES = {"h": 1, "2b": 1, "3b": 2, "hr": 3}  # what each adds to the total bases
LABELS = {"event": label, "round": label, "source": label, "game_id": code, "condition": word}
OF_A_SIDE = ("id", "score", "won", "forfeit", "conference", "school", "starter", "starter_id")


class Cleaned(NamedTuple):
    """Typed rows, whose `first` and `second` are rows of `entries`: the sides as written."""

    entries: pl.DataFrame
    rows: pl.DataFrame


def clean(
    listing: Listing, labels: Mapping[str, str | None], date_order: str | None, problems: Problems
) -> Cleaned:
    """`labels` name the parts of the pool that the listing lacks. Bad rows go to `problems`."""
    cells = without_asides(listing.rows.collect(engine="streaming"), listing.lead, problems)
    bad = pl.repeat(False, cells.height, eager=True)
    draft = Draft(cells, listing.lead, labels, problems, bad)
    if "problem" in draft:
        draft.refuse(cells["problem"].is_not_null(), "{}", "problem")
    if "overflow" in draft and cells["overflow"].count():
        fault = "more cells than the header has; quote any name that holds the separator"
        draft.refuse(draft.labels("overflow").is_not_null(), fault)
    rows = cells.select("file", "line").with_columns(
        *read_outcomes(draft), *_days(draft, listing, date_order), *_details(draft)
    )
    if "season" in draft and listing.dated_seasons:
        _check_seasons(draft)
    rows = _without_empty_draws(rows)
    if "date" in rows.columns:
        _check_days(draft, rows)
    pool = [*divisions(draft), *seasons(draft, rows, listing.seasons)]
    draft.cells = cells.with_columns(pool)
    entries, first, second = entries_of(draft, listing.kind)
    rows = rows.with_columns(first=first, second=second, own=listing.lead == "team")
    if "members" in entries.columns:
        sides, several = entries["name"], entries["members"].is_not_null().gather(first)
        if (copied := (sides.gather(first) == sides.gather(second)) & several).any():
            where = problems.places(rows.filter(copied))
            warn("Left out the rows that give one line-up twice (%s).", where)
            draft.bad |= copied
    if "count" in draft:
        [counts] = draft.numbers("count", noun="count")
        if (counts % 1 > 0).any() or counts.sum() > MOST_COUNTED:
            raise Undecided(
                f"Counts must be whole, and within the limit of {MOST_COUNTED:,} games.",
                [Answer("Read them as weights:", {"columns": {"weight": "count", "count": ""}})],
            )
        rows = rows.with_columns(count=counts.fill_null(1))
    return Cleaned(entries, _one_row_a_game(rows.filter(~draft.bad) if draft.bad.any() else rows))


def _one_row_a_game(rows: pl.DataFrame) -> pl.DataFrame:
    """A row with a count is so many games. One with a share is part of a win and of a loss."""
    if "count" in rows.columns:
        rows = rows[np.repeat(np.arange(rows.height), rows["count"].cast(pl.Int64))]
        rows = rows.drop("count", "game_id", strict=False)
    if "share" in rows.columns:
        share = pl.col("share")
        parts = pl.when(share.is_not_null(), pl.col("sign") != 0).then([1, -1])
        part, game_id = pl.col("part"), pl.col("^game_id$")
        portion = pl.when(part > 0).then(share).when(part < 0).then(1 - share).otherwise(1)
        rows = rows.with_columns(part=parts).explode("part")
        rows = rows.with_columns(
            pl.when(part < 0).then(game_id + " (rest)").otherwise(game_id).name.keep(),
            sign=part.fill_null(pl.col("sign")).cast(pl.Int8),
            weight=optional(rows, "weight", pl.Float64).fill_null(1) * portion,
        ).drop("share", "part")
    return rows


def _days(draft: Draft, listing: Listing, date_order: str | None) -> list[pl.Series]:
    """Each row's `date`, and its `order` within the day where that is not the file's."""
    order = draft.numbers("order", noun="place in the order") if "order" in draft else []
    if "date" not in draft:
        return order
    values, index = distinct(draft.cells.select("file", "date", "^season$"))
    days = read_dates(values, draft.problems.origins, date_order, usual=listing.day_first)
    year = days["date"].dt.year()
    if not year.count() and days["written"].any() and values["date"].str.contains(YEARLESS).all():
        warn("Days such as '%s' have no year, so they count as no date.", values["date"].min())
        return order
    latest = datetime.date.today().year + MOST_YEARS_AHEAD
    draft.refuse((days["written"] & year.is_null()).gather(index), "'{}' is not a date", "date")
    wild = ~year.is_between(EARLIEST_YEAR, latest)
    draft.refuse(wild.gather(index), "the year of '{}' cannot be right", "date")
    if "season" in draft and listing.dated_seasons:
        began = values["season"].str.extract(r"^\s*((?:18|19|20)[0-9]{2})(?:$|\D)").cast(pl.Int32)
        # A label that fits none of its many days is no year: 1920 may be 2019-20.
        far, labels = pl.col("far"), values.with_columns(far=(year - began).abs() > 1)
        outside = labels.select(far & ~(far.all() & (far.len() > 5)).over("season")).to_series()
        draft.refuse(outside.gather(index), "'{}' is not in season {}", "date", "season")
    if not order and "minute" in days.columns and days["minute"].max():
        order = [days["minute"].cast(pl.Float64).gather(index).alias("order")]
    return [days["date"].gather(index), *order]


def _check_days(draft: Draft, rows: pl.DataFrame) -> None:
    """A mistyped year would make one game the latest by far, or a season of its own."""
    played = rows["date"].set(rows["sign"].is_null() | draft.bad, None)
    tomorrow = datetime.date.today() + datetime.timedelta(1)  # it is already, somewhere
    draft.refuse(played > tomorrow, "a result is dated '{}', in the future", "date")
    days = played.filter(played <= tomorrow).unique().sort()
    gaps = days.diff().dt.total_days().to_numpy()[1:]
    for end in (0, -1) if len(gaps) > 2 and "season" not in draft else ():
        if gaps[end] > max(LONE, 5 * (gaps[1:-1] if len(gaps) > 5 else np.delete(gaps, end)).max()):
            lone = played == days[end]
            draft.refuse(lone & (lone.sum() == 1), "'{}' is years from all other games", "date")


def _check_seasons(draft: Draft) -> None:
    """A blank or a slip among a file's seasons would make a pool of its own."""
    values, index = distinct(draft.cells.select("file", "season"))
    season = code(pl.col("season"))
    # 809 is 2008-09, less the nought that a spreadsheet dropped.
    has_year = season.str.contains(r"\d{4}|^([1-8]0[2-9]|910)$").fill_null(False)
    blank = season.is_null() & season.is_not_null().any().over("file")
    odd = values.select(blank | (~has_year & has_year.any().over("file"))).to_series()
    draft.refuse(odd.gather(index), "'{}' is not a season like the others", "season")


def _without_empty_draws(rows: pl.DataFrame) -> pl.DataFrame:
    """A schedule may show 0-0 for games to come: in the future, after the last result of a sport
    without draws, or in one whose scores are high."""
    if "first_score" not in rows.columns or not (rows["sign"] == 0).any():
        return rows
    total, sign = pl.col("first_score") + pl.col("second_score"), pl.col("sign")
    empty = (total == 0) & (sign == 0)
    to_come = total.is_between(0, HIGH_SCORE, "none").sum() * 20 < (total > 0).sum()
    if "date" in rows.columns:
        date, no_draws = pl.col("date"), ((sign == 0) <= empty).all() & (sign.abs().sum() >= 50)
        to_come |= date >= datetime.date.today()
        to_come |= no_draws & (date > date.filter(sign != 0).max())
    return rows.with_columns(pl.when(empty & to_come).then(None).otherwise(sign).alias("sign"))


def _decimal_odds(words: pl.Expr) -> pl.Expr:
    """From a column of decimal odds, fractions or American moneylines; null where it has none."""
    amount = number(words.str.strip_prefix("+"))
    american = pl.when(amount > 0).then(amount / 100).otherwise(-100 / amount) + 1
    ratio = words.replace(["evens", "evs"], "1/1").str.extract_groups(r"^(\d+)/([1-9]\d*)$").struct
    fraction = number(ratio[0]) / number(ratio[1]) + 1
    odds = fraction.fill_null(pl.when((amount.abs() >= 100).all()).then(american).otherwise(amount))
    return pl.when(odds > 1).then(odds)


def _details(draft: Draft) -> list[pl.Series]:
    details = {"site": _sites(draft)}
    if "weight" in draft:
        [details["weight"]] = draft.numbers("weight", noun="weight")
    if "time" in draft:
        details["time"] = draft.labels("time", lambda t: minute_of(" " + word(t))).cast(pl.Float64)
    for role in filter(draft.__contains__, LABELS):
        details[role] = draft.labels(role, LABELS[role])
    if "best_of" in draft:
        sets = number(WORD.str.replace("^(bo|best of) ?", ""))
        details["best_of"] = draft.read("best_of", pl.when(sets >= 1).then(sets), "is no length")
    details |= _starters(draft)
    for role in draft.cells.columns:
        side, _, figure = role.partition("_")
        if figure == "odds" and "first_odds" in draft:
            odds = draft.read(role, _decimal_odds(WORD), "", none="")
            own = [role] if side in SIDES else [f"{each}_{role}" for each in SIDES]
            details |= dict.fromkeys(own, odds)
        elif side in SIDES and figure and figure not in (*OF_A_SIDE, *POOL, "kind"):
            details[role] = draft.read(role, number(WORD), "is not a number")
    for side in SIDES:
        if all(f"{side}_{hit}" in details for hit in EXTRA_BASES):
            bases = sum(details[f"{side}_{hit}"] * more for hit, more in EXTRA_BASES.items())
            given = details.get(f"{side}_tb", pl.lit(None))
            details[f"{side}_tb"] = pl.select(pl.coalesce(bases, given)).to_series()
    return [column.alias(name) for name, column in details.items()]


def _starters(draft: Draft) -> dict[str, pl.Series]:
    """Each side's starter. An id gives two spellings one name, and two namesakes two."""
    if not any(f"{side}_starter" in draft for side in SIDES):
        return {}
    name, id_ = pl.col("name"), pl.col("id")
    starters = pl.concat(
        draft.cells.with_columns(
            name=code(optional(draft.cells, f"{side}_starter").cast(pl.String)),
            id=code(optional(draft.cells, f"{side}_starter_id").cast(pl.String)),
        ).select(name.replace(UNANNOUNCED, None), id_)
        for side in SIDES
    )
    usual = name.drop_nulls().mode().sort().first().over(id_)
    starters = starters.with_columns(name=pl.when(id_.is_null()).then(name).otherwise(usual))
    is_shared = id_.drop_nulls().n_unique().over(name) > 1
    names = starters.select(pl.when(is_shared).then(name + " (" + id_ + ")").fill_null(name))
    halves = names.to_series()[: draft.cells.height], names.to_series()[draft.cells.height :]
    return {f"{side}_starter": half for side, half in zip(SIDES, halves, strict=True)}


def _sites(draft: Draft) -> pl.Series:
    """Each game's site, seen from its first side."""
    told: list[pl.Expr | pl.Series] = []
    if "neutral" in draft:
        # "N" marks a neutral site in a column that is otherwise blank, and means no beside "Y".
        marks = set(worded(draft.cells["neutral"])[0]["word"])
        marked = None in marks and marks <= {None, "n"}
        neutral = draft.flags("neutral", n=marked, neutral=True, home=False, h=False)
        told.append(pl.when(neutral).then(0))
    told += [_place(draft, role) for role in ("site", "host") if role in draft]
    if "venue" in draft:
        venues = _place(draft, "venue")
        # A few of many courts or towns may be called "A" or share a team's name.
        if venues.count() * 2 > draft.cells["venue"].count():
            told.append(venues)
    usual = pl.repeat(1 if draft.lead == "home" else None, draft.cells.height, dtype=pl.Int8)
    return pl.select(pl.coalesce(*told, usual).cast(pl.Int8)).to_series()


def _place(draft: Draft, role: str) -> pl.Series:
    flags = {text: 1 if flag else -1 for text, flag in FLAGS.items() if role == "host"}
    values, index = worded(draft.cells[role])
    marks = set(values["word"])
    # "N" is neutral beside H and A, and no beside Y. 0 is neutral beside 1 and -1.
    meanings = {**flags, **SITES} if marks & {"h", "a"} else {**SITES, **flags}
    if "-1" in marks or draft.cells[role].dtype == pl.Int8:
        meanings |= {"1": 1, "0": 0, "-1": -1}
    sites = values.select(lookup(WORD, meanings, pl.Int8)).to_series()
    if sites.null_count() == values["word"].null_count():
        return sites.gather(index)
    known, filled = sites.gather(index), values["word"].is_not_null().gather(index)
    if draft.lead != "home" or role == "host":
        known = known.fill_null(named := draft.side_named(role, among=role == "host"))
        if role == "host" and named.count():  # those who meet in a third's land are both away
            known = known.fill_null(pl.select(pl.when(filled).then(0)).to_series())
    if role == "site" and known.count():  # a column with no sites at all names places
        draft.refuse(known.is_null() & filled, "the site '{}' is not home, away or neutral", role)
    return known

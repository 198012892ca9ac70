"""A row's division and season, where they are spread over columns or told by no column."""

import re
from collections.abc import Iterator, Mapping

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.interface import option
from graphrank.core.notes import inform
from graphrank.reading.draft import Draft
from graphrank.reading.layout import SIDES, Seasons
from graphrank.reading.values import code, distinct, each_value, lookup, mended

GENDERS = {
    "Women": r"wom[ae]n|girl|ladie|female|wta|frauen|damen|f[eé]m[ie]nin[aeo]?",
    "Men": r"men|boy|male|atp|herren|männer|masculin[aeo]?",
}
# The names of a workbook's sheets that make them pools; not Sheet1, March or Round 2.
SEASON_TAB = r"(?i)(?:season )?((?:19|20)\d\d(?:[-_\u2013]\d\d(?:\d\d)?)?)(?: season)?"
DIVISION_TAB = (
    r"(?i)(.*\b(?:div(?:ision)? ?\w*|league|grade|(?:u|under)[- ]?\d\d?s?|\d\d?u|varsity|jv|d[1-3]"
    r"|juniors?|seniors?|veterans?|premier|singles|doubles|mixed|\d+ ?(?:kg|lbs?))\b.*"
    r"|[12]\d\d|hwt)"
)
# What a side averages in American football, and in the winter sports of hockey and basketball.
FOOTBALL_SCORES, WINTER_SCORES = (12, 45), [(2.2, 3.7), (45, 200)]
LEAST_GAMES = 3  # that the members of a division average, if only the cells show it
YOUTH = r"(?i)\b(?:u|under)[- ]?(\d\d?)s?\b"


def gender_of(name: str) -> str | None:
    """Women or Men, where the name of an event, a file or a sheet says so."""
    form = r"(?i)(?<![^\W\d_])({})s?(?![^\W\d_])"
    return next((g for g, words in GENDERS.items() if re.search(form.format(words), name)), None)


def gender_in(names: pl.Expr) -> pl.Expr:
    return mended(names, gender_of, "")


def _by_tab(draft: Draft, pattern: str) -> dict[str, object]:
    tabs = draft.problems.origins.items()
    return {str(file): found[1] for file, of in tabs if (found := re.fullmatch(pattern, of.tab))}


def divisions(draft: Draft) -> list[pl.Series]:
    """The `division`, if any: gender, age group and division or weight class, joined."""
    origins, label = draft.problems.origins, draft.pool["division"]
    if not label and "gender" not in draft and (role := next(_uncrossed(draft), "")):
        note = "Nobody plays across column %s, so it holds divisions. %s would join them."
        inform(note, role.removeprefix("class "), option("columns", {"division": ""}))
        draft.cells = draft.cells.with_columns(division=role)
    # A file's name counts only beside another's, for one file alone is its own competition.
    mixed = len({gender_of(of.stem) for of in origins.values()}) > 1
    named = {str(n): gender_of(of.tab) or gender_of(of.stem * mixed) for n, of in origins.items()}
    genders = named if any(named.values()) and "competition" not in draft else {}
    tabs = {} if "division" in draft else _by_tab(draft, DIVISION_TAB)
    roles = [role for role in ("gender", "title", "age_group", "division") if role in draft]
    if not (roles or genders or tabs):
        return []
    values, index = distinct(draft.cells.select(*roles, *["file"] * bool(genders or tabs)))

    def part(role: str, by_file: Mapping[str, object]) -> pl.Expr:
        given = code(pl.col(role)) if role in roles else pl.lit(None, pl.String)
        return given.fill_null(lookup(pl.col("file"), by_file, pl.String)) if by_file else given

    values = values.with_columns(
        gender=part("gender", genders), age=part("age_group", {}), division=part("division", tabs)
    )
    if "title" in roles and not values["gender"].count() and "competition" not in draft:
        values = values.with_columns(gender=_of_events(values))
    if "title" in roles and not {"age_group", "division"} & {*roles}:
        age = "U" + pl.col("title").str.extract(YOUTH)
        values = values.with_columns(age=pl.when(age.n_unique() > 1).then(age))
    # 57kg, 57 kg and 57 are one class, and U12 and u12 one group.
    parts = pl.col("age", "division")
    for name in ("age", "division"):
        key = pl.col(name).str.to_lowercase()
        key = key.str.replace(r"(^|\s)-?(\+?[\d.]+) ?(kg|lbs?|pounds)?\.?$", "$1$2")
        shortest = pl.col(name).sort_by(pl.col(name).str.len_bytes(), name).first()
        values = values.with_columns(shortest.over(key.str.replace_all(" ", "")))
    gender = pl.when(gender_in(pl.col("division")).is_null()).then("gender")
    joined = pl.concat_str(gender, parts, separator=" ", ignore_nulls=True)
    found = values.select(division=joined).to_series()
    if "division" not in draft and found.n_unique() == 1 and (label or not found[0]):
        return []
    return [found.gather(index)]


def _uncrossed(draft: Draft) -> Iterator[str]:
    """The columns across which nobody plays in a season, in too many games for mere chance."""
    season = ["season"] * ("season" in draft)
    for role in (role for role in draft.cells.columns if role.startswith("class ")):
        cells = draft.cells[role]
        if cells.has_nulls() or cells.n_unique() < 2 or each_value(cells, gender_in).count():
            continue
        sides = (draft.cells.select(role, *season, who=pl.col(s).cast(pl.String)) for s in SIDES)
        played = pl.concat(sides).group_by(role, *season, "who").len()
        classes = played.group_by(role, *season).agg(pl.col("len").mean())
        several = classes.height > (played["season"].n_unique() if season else 1)
        apart = not played.select(*season, "who").is_duplicated().any()
        if several and apart and (classes["len"] >= LEAST_GAMES).all():
            yield role


def _of_events(values: pl.DataFrame) -> pl.Series:
    titles = values["title"]
    genders = values.select(gender_in(pl.col("title"))).to_series()
    marked, unmarked = set(genders) - {None}, titles.filter(genders.is_null()).drop_nulls()
    if unmarked.is_empty() or len(marked) > 1:
        return genders
    if marked == {"Women"}:
        womens = titles.filter(genders.is_not_null()).min()
        ways = {"Rank them apart:": "event", "Rank them together:": ""}
        raise Undecided(
            f"'{womens!s}' is a women's event, and '{unmarked.min()!s}' may be a men's.",
            [Answer(effect, {"columns": {"gender": name}}) for effect, name in ways.items()],
        )
    return genders.clear(len(genders))


def seasons(draft: Draft, rows: pl.DataFrame, rule: Seasons | None) -> list[pl.Series]:
    """The `season` that a sheet's name or the dates imply, where no column or label gives it."""
    if "season" in draft or draft.pool["season"] is not None:
        return []
    if tabs := _by_tab(draft, SEASON_TAB):
        return [rows["file"].cast(pl.String).replace_strict(tabs, default=None).alias("season")]
    if rule is None or "date" not in rows.columns or not rows["date"].count():
        return []
    date = pl.col("date")
    if rule.first_month is None:
        rule = _by_calendar(rows)
    early = date.dt.month() < rule.first_month
    if rule.late is not None:
        early |= rule.late.fill_null(False)
    began = date.dt.year() - early.cast(pl.Int32)
    season = rule.name(began).cast(pl.String).forward_fill().backward_fill()
    division = draft.cells["division"].cast(pl.String) if "division" in draft else pl.lit("")
    return rows.select("date", division=division).select(season=season).get_columns()


def both_years(began: pl.Expr) -> pl.Expr:
    return pl.format("{}-{}", began, (began + 1).cast(pl.String).str.tail(2))


def _by_calendar(rows: pl.DataFrame) -> Seasons:
    """Seasons start after the longest break. One that starts from October on is named for the
    next year, as in the winter sports, unless the games are the last of an earlier season."""
    months = sorted(set(rows["date"].dt.month().drop_nulls()))
    breaks = {month: (month - months[at - 1] - 1) % 12 for at, month in enumerate(months)}
    start = max(breaks, key=breaks.__getitem__)
    total = pl.col("first_score") + pl.col("second_score")
    score = total.filter(total > 0).mean() / 2
    ending = score.is_between(*FOOTBALL_SCORES)
    if months[0] >= 10:
        ending = ~pl.any_horizontal(score.is_between(*usual) for usual in WINTER_SCORES)
        if "event" in rows.columns:
            ending |= (pl.col("event") == "Postseason").any()
    if (start >= 10 or months == [1]) and rows.select(ending).item():
        return Seasons(7)
    return Seasons(start, lambda began: began + int(start >= 10))

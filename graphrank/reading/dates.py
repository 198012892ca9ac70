"""Dates as people write them. A column has one language, and one order of day, month and year."""

import datetime
from collections.abc import Iterator, Mapping

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.reading.files import Origins
from graphrank.reading.values import lookup, word

ORDERS = ("day-first", "month-first", "year-first")
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
LANGUAGES = "de fr es pt it nl sv da nb fi pl cs sk hu ro tr ru uk el ca id"
UNDECIDED = ["tbd", "tba"]
CLOCK = (
    r"(?:t|,? (?:\S{1,2} )?)(\d{1,2}):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([ap])?\.?m?\.?"
    r" ?(?:[a-z]{1,4})? ?(?:[+-]\d\d:?\d{0,2})?$"
)
LETTER = r"[a-z\u00c0-\u052f]"  # of the LANGUAGES; a class of all letters is slow to compile
GAP, NAME = r"(?:[-/., ]+(?:(?:of|del?) )?|[年月년월] ?)", rf"(?:{LETTER}|-)*{LETTER}"
DATE = (
    rf"^(?:(?<weekday>{NAME})[., ]+)??(?:(?<lead>{NAME})[-/. ]*|(?<one>[0-9]{{1,4}}){GAP})"
    rf"(?:(?<month>{NAME})|(?<two>[0-9]{{1,2}})){GAP}(?<three>[0-9]{{1,4}})[.日일]?"
    rf"(?:,? \(?(?<after>{NAME})\)?)?$"
)
# A game of several days counts for the last: Mar 8-9, 8-9 Mar, or Feb 28 - Mar 3.
DAYS = (
    r"^(\pL+\.? )\d\d? ?[-\u2013] ?(\d\d?,? )|^\pL+\.? \d\d?(?:, \d{4})? ?[-\u2013] ?(\pL+\.? \d)"
    r"|^\d\d?\.?(?: \pL+)?(?: \d{4})? ?[-\u2013] ?(\d\d?\.? \pL)"
)
SPREADSHEET_EPOCH = 25_569  # the serial number of 1970-01-01


def read_dates(
    values: pl.DataFrame, origins: Origins, order: str | None, *, usual: bool | None = None
) -> pl.DataFrame:
    """For rows of `file` and `date` text: `date`, `minute` of the day, and whether `written`.

    `order` is what the user says. `usual` is whether the layout is day-first, unless the column
    shows otherwise.
    """
    iso = values["date"].str.to_date("%Y-%m-%d", strict=False)
    if iso.null_count() == values["date"].null_count() and iso.dt.year().gt(999).all():
        return pl.DataFrame({"date": iso, "written": iso.is_not_null()})
    parts = _readings(values)
    if order is not None:
        date = pl.col(order)
    else:
        day, month = (pl.col(name).count().cast(pl.Int64) for name in ORDERS[:2])
        parts = parts.with_columns(lead=(day - month).over("file").sign().replace(0, None) > 0)
        shown = set(parts["lead"]) - {None}
        if usual is None:
            _check_years(parts, origins)
            usual = shown.pop() if len(shown) == 1 else None  # other files may show it
        dotted = pl.when(pl.col("text").str.contains(r"^\D*\d+\. ?\d+\.")).then(True)
        day_first = pl.coalesce("lead", pl.lit(usual, pl.Boolean), dotted)
        doubtful = parts.filter(day_first.is_null(), pl.col(ORDERS[0]) != pl.col(ORDERS[1]))
        _ask(doubtful, origins, *ORDERS[:2])
        date = pl.when(day_first).then(ORDERS[0]).when(~day_first).then(ORDERS[1])
        date = date.otherwise(pl.coalesce(ORDERS[:2]))
    written = pl.col("text").is_not_null()
    return parts.select("minute", date=pl.coalesce("sure", date), written=written)


def _check_years(parts: pl.DataFrame, origins: Origins) -> None:
    """25-03-01 and 25-03-22 could be three weeks apart, or 21 years."""
    rival = ORDERS[0] if parts["lead"].all() else ORDERS[1]
    year, other = pl.col(ORDERS[2]), pl.col(rival)
    closer = (year.max() - year.min()) * 4 < other.max() - other.min()
    doubtful = parts.filter(closer, year.count() >= other.count(), year != other)
    _ask(doubtful, origins, rival, ORDERS[2])


def _ask(doubtful: pl.DataFrame, origins: Origins, *orders: str) -> None:
    if doubtful.height:
        row = doubtful.sort("file", "text").row(0, named=True)
        name = origins[int(row["file"])].name
        raise Undecided(
            f"{name}: its dates, such as {row['text']}, could be {' or '.join(orders)}.",
            [Answer(f"That is {in_words(row[order])}:", {"dates": order}) for order in orders],
        )


def in_words(date: datetime.date) -> str:
    return f"{date.day} {MONTHS.split()[date.month - 1].title()} {date.year}"


def minute_of(text: pl.Expr) -> pl.Expr:
    """The minute of the day, where text in small letters ends in a time."""
    clock = text.str.extract_groups(CLOCK).struct
    hour, half = clock[0].cast(pl.Int32, strict=False), clock[2]
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    return hour * 60 + clock[1].cast(pl.Int32, strict=False)


def _readings(values: pl.DataFrame) -> pl.DataFrame:
    """Each cell's date where that is `sure`, or else its date in each of the ORDERS."""
    text = pl.col("text")
    bare = (
        text.str.replace(CLOCK, "")
        .str.replace(DAYS.replace(r"\pL", LETTER), "$1$2$3$4")
        .str.replace(r"(\d)(?:st|nd|rd|th|er|o)\b", "$1")
        .str.replace(r" ?\([12]\)$| \u0433$", "")  # a game of a doubleheader; Russian's "year"
        .str.strip_chars(" ,'")
        .str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
        .str.replace(r"^(\d\d?)([a-z]{3})(\d+)$", "$1 $2 $3")
    )
    parts = (
        values.select("file", text=word(pl.col("date")).replace(UNDECIDED, None))
        .with_columns(minute=minute_of(text))
        .with_columns(bare.str.extract_groups(DATE).struct.unnest())
        .with_columns(name=pl.coalesce("lead", "month"), weekday=pl.coalesce("weekday", "after"))
    )
    names, days = (set(parts[part].drop_nulls()) for part in ("name", "weekday"))
    months, weekdays = _language(names, days)
    one, two, three = pl.col("one"), pl.col("two"), pl.col("three")
    named, long = pl.col("name").is_not_null(), (one.str.len_bytes() > 2).fill_null(False)
    month = pl.when(named).then(lookup(pl.col("name"), months, pl.String)).otherwise(two)
    known = pl.col("weekday").is_in(list(weekdays)).fill_null(True)

    def counted(pattern: str) -> pl.Expr:
        return text.str.extract(pattern).cast(pl.Int64, strict=False)

    serial = pl.coalesce(
        counted(r"^([1-6]\d{4})(?:[.,]\d+)?$") - SPREADSHEET_EPOCH,
        counted(r"^(\d{9,10})(?:\d{3})?$") // 86_400,
    )
    spelled = pl.when(named).then(_date(three, month, pl.coalesce(one, two)))
    sure = pl.when(long).then(_date(one, month, three)).otherwise(spelled)
    loose = (_date(three, two, one), _date(three, one, two), _date(one, two, three))
    return parts.with_columns(
        sure=pl.when(known).then(pl.coalesce(sure, serial.cast(pl.Date))),
        **{o: pl.when(known, ~long, ~named).then(d) for o, d in zip(ORDERS, loose, strict=True)},
    )


def _date(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    latest, number = datetime.date.today().year + 5, year.cast(pl.Int32)
    full = pl.when(year.str.len_bytes() == 2).then(latest - (latest - number) % 100)
    written = pl.format("{}-{}-{}", full.otherwise(number), month, day)
    return written.str.to_date("%Y-%m-%d", strict=False)


def _language(names: set[str], days: set[str]) -> tuple[dict[str, str], set[str]]:
    """The months and weekdays of the language that knows most of a column's words."""
    known = []
    for months, weekdays in _calendars():
        known.append((len(names & months.keys()) + len(days & weekdays), months, weekdays))
        if known[-1][0] == len(names) + len(days):
            break
    return max(known, key=lambda language: language[0])[1:]


def _calendars() -> Iterator[tuple[dict[str, str], set[str]]]:
    months = enumerate(MONTHS.split(), 1)
    yield (
        {name[:end]: str(month) for month, name in months for end in range(3, 10)},
        {name[:end] for name in WEEKDAYS.split() for end in range(2, 10)},
    )
    from babel import Locale

    def spellings(forms: Mapping[str, Mapping[str, Mapping[int, str]]]) -> dict[str, str]:
        lists = (use[width] for use in forms.values() for width in ("wide", "abbreviated"))
        names = {name.lower().rstrip("."): str(n) for each in lists for n, name in each.items()}
        short = {name[:3]: n for name, n in names.items()}
        shared = {name[:3] for name, n in names.items() if short[name[:3]] != n}
        return {start: n for start, n in short.items() if start not in shared} | names

    for locale in map(Locale, LANGUAGES.split()):
        yield spellings(locale.months), set(spellings(locale.days))

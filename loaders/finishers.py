"""Finishing orders with a row for each finisher, who has a place, a score or a time."""

import re
from typing import NamedTuple

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import folded
from graphrank.core.interface import option
from graphrank.core.notes import inform
from graphrank.reading import races
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.pools import gender_in
from graphrank.reading.races import OF_A_RACE, RACE, RANK
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import each_value, word

RACERS = "driver rider runner athlete horse skier swimmer golfer helm boat finisher "
RACERS += "parkrunner sailor cyclist racer fahrer laufer pilote piloto coureur"
PEOPLE = f"{RACERS} player competitor participant contestant user spieler joueur jugador"
TEAMS = "team school club country"
PLACES = "place position pos fin finish finishposition finishingposition finishpos finpos placing "
PLACES += "placement finishplace overallplace pl plc platz platzierung posicion"
# These head lists and statistics as well, so they count only beside a column of races.
RANKS, SCORES = "rank finalrank result", "score finalscore totalscore points pts total vp"
OTHER_RANKS = "grid|start|qual|lap|champ|prev|draw|post|world|season|seed"
A_PLACE = re.compile(f"(?!.*({OTHER_RANKS})).*(pos(ition)?|plac(e|ing)|.rank|finish(ed)?)")
TIMES = "strokes time finishtime chiptime nettime seconds"
OF_STANDINGS = r"p|pld|gp|mp|played|games|races|w|wins|won|l|losses|lost|rating|elo|poll|system"
OF_GOLF = r"golfer|course|(to)?par|holes?|handicap|hcp|gross|net|r[1-4]"
CLASSES = {
    "division": "gender sex division",
    "round": "category class agegroup distance discipline",
}
OF_A_SIDE = ("team", "teamname", "teamid", "teamabbreviation", "tm")
FIGURES = {
    "place": r"(?i)[tp=#]?-?\d+(\.\d*)?([a-z=]{1,2}|e\+\d+)?",
    "score": r"[-+]?[\d.,]+(E[-+]\d+)?",
    "time or number": r"[\d.,:]+",
}
ROLES = ("race", "finisher", "place", "points")


class Reading(NamedTuple):
    name: int
    order: int
    by: races.Order


def _find(sheet: Sheet, role: str, headings: str) -> int | None:
    if role in sheet.mapped:
        return sheet.mapped[role]
    free = (key for key in headings.split() if sheet.find(key) not in sheet.mapped.values())
    return sheet.find(*free)


def _reading(sheet: Sheet) -> Reading | None:
    if not sheet.mapped.keys() <= {*ROLES, *OF_A_RACE, "division"}:
        return None
    if races.joined_figures(sheet)[1:]:
        return None  # a score sheet, with several columns of figures
    names = [f"{noun}name {noun}" for noun in PEOPLE.split()] + ["name fullname lastname surname"]
    names += [f"{noun}id" for noun in PEOPLE.split()] + [f"{n}name {n}" for n in TEAMS.split()]
    if (name := _find(sheet, "finisher", " ".join(names))) is None:
        return None
    if (order := sheet.mapped.get("points")) is not None:
        return Reading(name, order, "score")
    if (order := sheet.mapped.get("place")) is not None:
        return Reading(name, order, "time or number")
    race = _find(sheet, "race", f"{OF_A_RACE['event']} heat raceno gameno")
    if sheet.find("opponent", "opp") is not None or (
        race is None and any(re.fullmatch(OF_STANDINGS, key) for key in sheet.keys)
    ):
        return None
    occasion = sheet.find(*OF_A_RACE["date"].split()) if race is None else race
    timed = sheet.find(*TIMES.split()) is not None or sheet.keys[name] in RACERS.split()
    # Beside a player's team, points are a line of a box score.
    boxed = "team" not in sheet.keys[name] and sheet.find(*OF_A_SIDE) is not None
    occasions = sheet.sample(occasion)
    shared = 3 * len(set(occasions)) <= 2 * len(occasions) or 2 * len(occasions) <= len(sheet.head)
    scores = SCORES + " goals runs" * ("team" in sheet.keys[name])
    ways: list[tuple[str, races.Order, bool]] = [
        (PLACES, "place", occasion is not None or timed),
        (" ".join(filter(A_PLACE.fullmatch, sheet.keys)), "place", race is not None),
        (RANKS, "place", race is not None or sheet.has("time")),
        (scores, "score", bool(occasions) and shared and not boxed),
        (TIMES, "time or number", not boxed),
    ]
    for headings, by, possible in ways:
        for order in map(sheet.find, headings.split() * possible):
            cells = sheet.sample(order)
            numbers = sum(bool(re.fullmatch(FIGURES[by], cell)) for cell in cells)
            if order is not None and 3 * numbers > len(cells):
                return Reading(name, order, by)
    return None


def read(sheet: Sheet) -> Listing:
    reading = _reading(sheet)
    assert reading is not None  # or the sheet would not have been recognised
    places = {role: _find(sheet, role, headings) for role, headings in OF_A_RACE.items()}
    places["event"] = sheet.mapped.get("race", places["event"])
    places["division"] = sheet.mapped.get("division")
    marks = {sheet.find(key) for role in ("event", "round") for key in OF_A_RACE[role].split()}
    marks = {*marks, *places.values()} - {reading.name, reading.order}
    keys = {f"key {at}": word(sheet.text(at)) for at in marks if at is not None}
    entries = roles(
        sheet.cells,
        name=_name(sheet, reading.name),
        **{role: sheet.text(at) for role, at in places.items()},
        **keys,
        **{f"class {key}": sheet.text(key) for key in " ".join(CLASSES.values()).split()},
        first_score=sheet.text(reading.order),
        victor=pl.coalesce(sheet.text(key) for key in ("won", "win", "winner", "iswinner")),
        site=pl.coalesce(sheet.text(key) for key in ("homeaway", "ha", "site")),
    ).collect()
    entries = races.ranked(entries, reading.by)
    entries = _in_races(_filled_down(entries, [*keys, *places]), [*keys], sheet, reading)
    genders = each_value(entries["event"], gender_in)
    if "Women" in genders and "division" not in sheet.mapped and not entries["division"].count():
        entries = entries.with_columns(division=genders)
    stems = {file: origin.stem for file, origin in sheet.origins.items()}
    entries = entries.with_columns(pl.col("event").fill_null(pl.col("file").replace_strict(stems)))
    if reading.by == "score" and "points" not in sheet.mapped:
        entries = _highest_or_lowest(sheet, reading, entries)
    # Two rows for each game are an ordinary game, whose scores and site tell something.
    if reading.by != "score" or entries.select(RANK.count().over(RACE).max()).item() != 2:
        entries = entries.drop("first_score", "site")
    entries = entries.drop("^(key|class) .*$", "victor")
    used = sorted({reading.name, reading.order, *(at for at in places.values() if at is not None)})
    return Listing(
        races.pairings(entries, sheet.origin.name),
        "either",
        "Team" if re.search(TEAMS.replace(" ", "|"), sheet.keys[reading.name]) else "Player",
        columns=[sheet.header[at] for at in used if at < len(sheet.header)],
    )


def _name(sheet: Sheet, place: int) -> pl.Expr:
    given = sheet.find("firstname", "givenname", "forename", "name")
    parts = given, sheet.find("lastname", "surname")
    if None in parts or place not in parts:
        return sheet.text(place)
    return pl.concat_str(map(sheet.text, parts), separator=" ", ignore_nulls=True).replace("", None)


def _filled_down(entries: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """A spreadsheet may name a race only in its first row."""
    blank = pl.all_horizontal(pl.col(columns).is_null())
    source = pl.when(~blank).then(pl.int_range(pl.len())).forward_fill()
    return entries.with_columns(pl.col(columns).gather(source).over("file"))


def _in_races(
    entries: pl.DataFrame, keys: list[str], sheet: Sheet, reading: Reading
) -> pl.DataFrame:
    """Number the races, in the order in which they first appear."""

    def numbered(*marks: str | pl.Expr) -> pl.DataFrame:
        marked = entries.with_row_index("race").with_columns(mark=pl.struct("file", *marks))
        return marked.with_columns(RACE.min().over("mark")).drop("mark")

    def mixed(found: pl.DataFrame) -> int:
        """Races with two firsts, two seconds and two thirds are several."""
        doubled = pl.all_horizontal(RANK.eq(place).sum() > 1 for place in (1, 2, 3))
        return int(found.group_by(RACE).agg(doubled=doubled)["doubled"].sum())

    found = numbered(*keys)
    for role, headings in CLASSES.items() if "division" not in sheet.mapped else ():
        for key in (f"class {key}" for key in headings.split() if sheet.has(key)):
            apart = found.select((pl.col(key).n_unique().over(RACE) == 1).all()).item()
            if (apart and role == "division") or mixed(numbered(*keys, key)) < mixed(found):
                both = pl.concat_str(role, key, separator=" ", ignore_nulls=True)
                entries, keys = entries.with_columns(both.alias(role)), [*keys, key]
                found = numbered(*keys)
    if reading.by != "place":
        return found
    # A track may hold two races. If its finishers come round again, each winner begins a race.
    repeats = folded(pl.col("name")).filter(RANK.is_not_null()).is_duplicated().any()
    begins = ((RANK == 1) & RANK.shift().ne_missing(1)).fill_null(False)
    in_order = (begins | (RANK.forward_fill().shift() <= RANK)).all() & begins.first()
    run = pl.when(repeats & in_order).then(begins.cum_sum()).over(RACE)
    found = numbered(*keys, pl.lit(found.select(run=run).to_series()))
    if mixed(found) and not sheet.mapped.keys() & {"race", "place"}:
        apart = [
            Answer(f"'{heading}' tells races apart:", {"columns": {"race": at + 1}})
            for at, heading in enumerate(sheet.header)
            if 1 < len(set(sheet.sample(at))) <= len(sheet.head) / 3 and at != reading.order
        ]
        raise Undecided(
            f"{sheet.origin.name}: a race has two winners, two seconds and two thirds.",
            [*apart[:3], Answer("Places are shared:", {"columns": {"place": reading.order + 1}})],
        )
    return found


def _highest_or_lowest(sheet: Sheet, reading: Reading, entries: pl.DataFrame) -> pl.DataFrame:
    """The highest score wins, unless a column marks the lowest as winners or it may be golf."""
    if lead := races.winners_lead(entries):
        return entries if lead > 0 else entries.with_columns(-RANK, first_score=None)
    heading, column = sheet.header[reading.order], reading.order + 1
    lowest = option("columns", {"place": column})
    scored = entries.filter(RANK.is_not_null(), pl.col("name").is_not_null())
    to_par = scored["first_score"].str.contains(r"^(\+\d|E$)").any()
    if to_par or (scored.height and any(re.fullmatch(OF_GOLF, key) for key in sheet.keys)):
        ends = scored.filter(RACE.first() == RACE).sort(RANK)[[0, -1]]
        high, low = (f"{name} with {score}" for name, score in ends["name", "first_score"].rows())
        raise Undecided(
            f"{sheet.origin.name}: the first race may have been won by {high} or, as in golf, by "
            f"{low}.",
            [
                Answer(f"The lowest '{heading}' wins:", {"columns": {"place": column}}),
                Answer("The highest wins:", {"columns": {"points": column}}),
            ],
        )
    inform("The highest '%s' wins. If the lowest does, give %s.", heading, lowest)
    return entries


LAYOUT = Layout("finishing orders", _reading, read, last=True, roles=ROLES)

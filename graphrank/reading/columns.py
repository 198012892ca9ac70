"""Choosing how to read a table. Each reading earns points from its cells and its headings, and
the one that clearly has most is taken. `sheet.mapped` gives roles a place, or leaves them out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product

from graphrank.reading import headings as h
from graphrank.reading.evidence import CLEAR, ENOUGH, HEADED, Column, Reading, columns_of
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.result_columns import choose_outcomes, possible_outcomes, winner_columns
from graphrank.reading.scores import WIN_TYPES
from graphrank.reading.sheet import Sheet, plain
from graphrank.reading.values import FLAG_WORDS, FLAGS

MOST_CANDIDATES = 40  # columns that are tried in pairs for the sides
CODE = r"[\da-f-]{16,}|.*//.*|/.*"  # an id or an address, which yields to a name
WAYS = "|".join(WIN_TYPES.values())


def readings(sheet: Sheet) -> list[Reading]:
    """The likeliest ways to read a table, the best first."""
    columns = columns_of(sheet)
    likely = headed_sides(sheet, columns)[:1] or _best(_sides_by_cells(sheet, columns))[:6]
    return _best(_completed(reading, sheet, columns) for reading in likely)


def _best(found: Iterable[Reading]) -> list[Reading]:
    return sorted(found, key=lambda reading: -reading.points)


def _given(sheet: Sheet, lead: Lead) -> dict[str, int | None]:
    """The user's roles by our names for them. One that does not go with this lead is ""."""
    beside = {"winner": "victor", "home": "host"}
    return {
        role if role in h.OF_A_GAME else h.side_role(role, lead) or beside.get(plain(role), ""): at
        for role, at in sheet.mapped.items()
    }


def headed_sides(sheet: Sheet, columns: Sequence[Column] = ()) -> list[Reading]:
    """The readings whose sides are named by their headings or by the user, the best first."""
    found = []
    keys = ["" if at in sheet.mapped.values() else key for at, key in enumerate(sheet.keys)]
    for order, marks in enumerate(h.MARKS):
        given = _given(sheet, marks.lead)
        places = [
            [given[side]] if side in given else h.named_by(keys, words) or [given.get(f"{side}_id")]
            for side, words in zip(SIDES, marks[1:], strict=True)
        ]
        for rank, (one, other) in enumerate(product(*places)):
            if "" in given or one is None or other is None or one == other:
                continue
            columns = columns or columns_of(sheet)
            first, second = sides = columns[one], columns[other]
            asked = len(given.keys() & SIDES)
            # A side's other columns go with its names: under home=Away, away_score is the home's.
            own = h.marks_of(first.key, second.key, marks) if asked else marks
            scored = all(h.among(side, h.OF_A_SIDE["score"]) for side in _twins(own, columns))
            unlike = marks.lead != "team" and ("team" in first.key) != ("team" in second.key)
            points = HEADED * (1 + asked) + 2 * scored - order / 10 - (rank + 9 * unlike) / 999
            # Under "home" may be odds or scores, and under "Tm" a team's own score.
            points -= ENOUGH * (first.is_numeric and not first.key.endswith("id"))
            if asked or not (first.is_scores or (first.is_numeric and first.key == "tm")):
                found.append(Reading(points, marks.lead, sides, own))
    return _best(found)


def _sides_by_cells(sheet: Sheet, columns: Sequence[Column]) -> Iterator[Reading]:
    """Two columns that draw on one set of names or ids, and differ in every row."""
    unmapped = [column for column in columns if column.place not in sheet.mapped.values()]
    named = [c for c in unmapped if c.is_names and not re.search(h.NOT_OF_SIDES, c.key)]
    named += [c for c in unmapped if c.mostly(r"\d+", 1)]
    for first, second in combinations(named[:MOST_CANDIDATES], 2):
        if first.is_numeric != second.is_numeric or not first.differs(second):
            continue
        unknown = h.Marks("either", first.key or "?", second.key or "?")
        marks = h.marks_of(first.key, second.key, unknown)
        points = CLEAR * (marks != unknown) + 0.1 * (second.place == first.place + 1)
        points += 0.3 * ("team" in first.key)  # ahead of their players or coaches
        if first.is_names or (re.search("^id|id.?$", first.key) and marks != unknown):
            points += min(ENOUGH, 15 * first.shares(second)) - first.mostly(CODE) / 2
        else:  # any small numbers recur, so without a heading ids are only offered
            points += first.avoids(second)
        victors = winner_columns(named[:MOST_CANDIDATES], [first], [second])
        points += ENOUGH * any(first.is_names or each.points > ENOUGH for each in victors)
        if marks == unknown and points > CLEAR:  # goals_casa and goals_fora show casa and fora
            own, other = _twins(marks, unmapped)
            points += (2 * CLEAR + 0.2) * bool(own.keys() & other.keys() - {""})
        sides = (first, second)
        if marks.lead != "either" and marks not in h.MARKS:  # the visitor or the loser comes first
            sides, marks = (second, first), h.Marks(marks.lead, marks.second, marks.first)
        possible = first.is_names or points > ENOUGH or first.avoids(second)
        if possible and "" not in _given(sheet, marks.lead):
            yield Reading(points, marks.lead, sides, marks)


def _twins(marks: h.Marks, columns: Sequence[Column]) -> list[dict[str, list[int]]]:
    """Each side's columns, by what is left of their headings without its mark."""
    more = h.FOR_AND_AGAINST if marks.lead == "team" else ("", "")
    keys = [(column.place, column.key) for column in columns]
    return [h.marked(keys, also + words) for also, words in zip(more, marks[1:], strict=True)]


def _completed(reading: Reading, sheet: Sheet, columns: Sequence[Column]) -> Reading:
    """The reading with all its roles, and with points for an outcome that goes with its sides."""
    given = _given(sheet, reading.lead)
    roles = {role: [columns[at]] for role, at in given.items() if at is not None}
    roles |= {side: [column] for side, column in zip(SIDES, reading.sides, strict=True)}

    def free(*but: str) -> list[Column]:
        taken = {column for role, used in roles.items() if role not in but for column in used}
        return [column for column in columns if column not in taken]

    def add(role: str, found: Iterable[Column], *but: str) -> None:
        for column in found if role not in given and role not in roles else ():
            if column in free(*but):
                roles.setdefault(role, [column])

    twins = _twins(reading.marks, [column for column in free() if column.key != "id"])
    for side, name, own in zip(SIDES, reading.sides, twins, strict=True):
        for part, endings in h.parts_of_a_side(twins).items():
            headed = (columns[at] for at in h.among(own, endings))
            role = f"{side}_{part}"
            add(role, (column for column in headed if _fits(role, column, set())))
        teams = (columns[at] for at in own.get("", []) if "team" in columns[at].key)
        add(f"{side}_school", teams if "team" not in name.key else ())
    for role, own, other in zip(("won", "lost"), twins, twins[::-1], strict=True):
        # A flag for one side alone; a pair of them is an outcome like any other.
        flags = [] if h.among(other, h.WON) else h.among(own, h.WON)
        add(role, (columns[at] for at in flags if columns[at].values <= FLAG_WORDS))
    sited = {"neutral", "site"} & given.keys() or "neutral" in "".join(sheet.keys)
    names = set() if sited else {v for side in reading.sides for v in (side.key, *side.values)}
    for role, keys in h.OF_A_GAME.items():
        headed = (column for key in keys.split() for column in columns if column.key == key)
        add(role, (column for column in headed if _fits(role, column, names)), "gender")
    add("neutral", (c for c in columns if "neutral" in c.key and c.values <= FLAG_WORDS))
    if reading.lead != "home":
        add("host", (columns[at] for at in h.named_by(sheet.keys, "home host")))
    sided = {own[rest][0] for rest in twins[0].keys() & twins[1] for own in twins}
    general = [c for c in columns if c.place not in sided and not re.search(h.NOT_OF_A_GAME, c.key)]
    # A column that says the same in every row may be the day on which the file was made.
    add("date", sorted((c for c in general if c.mostly(h.DATE)), key=lambda c: len(c.values) < 2))
    add("date", (c for c in general if (c.key or not sheet.header) and _counts_days(c)))
    add("season", (column for column in general if _is_season(column, roles.get("date", []))))
    ways = (c for c in general if "method" in c.key or (len(c.values) > 2 and c.mostly(WAYS, 0.6)))
    add("win_type", ways)
    if "first_forfeit" not in roles:
        told = (c for c in general if re.search("forf[ea]it(?!s)", c.key))
        add("forfeit", (c for c in told if c.values <= FLAG_WORDS or not c.is_numeric))
    sexes = ({"m", "f"}, {"m", "w"})
    add("gender", (c for c in general if c.mostly(h.GENDER, 1) or c.values in sexes))
    add("age_group", (column for column in general if column.mostly(h.DIVISION, 1)), "event")
    reading = reading._replace(roles=roles, free=free(*RESULTS - given.keys()))
    outcomes = possible_outcomes(reading, twins)
    chosen, doubtful = choose_outcomes(reading, outcomes, told=bool(given.keys() & RESULTS))
    for outcome in (each for each in chosen if not given.keys() & each.roles):
        used = {column for each in outcome.roles.values() for column in each}
        roles = {r: each for r, each in roles.items() if used.isdisjoint(each)} | outcome.roles
    reading = reading._replace(roles=roles, free=free(), doubtful=doubtful)
    marked = any(column.place in sided for column in roles.get("first_score", []))
    before = {column.place - 1 for role in RESULTS for column in roles.get(role, [])}
    beside = any(side.place in before for side in reading.sides) / 5
    return reading._replace(points=reading.points + CLEAR * (reading.has_outcome + marked) + beside)


def _fits(role: str, column: Column, names: set[str]) -> bool:
    """Whether a column's first cells bear out a heading that means other things elsewhere."""
    key, cells = column.key, column.values
    if role in ("drawn", "played", "rated", "won", "playoff"):  # not odds, or games so far
        return cells <= FLAG_WORDS
    if role in ("division", "conference"):  # not whether the game was inside one
        return len(cells) < 2 or not cells <= FLAGS.keys()
    if role.endswith("_starter"):  # not saves, nor a pitcher of record, known only afterwards
        is_of_record = re.match("(winning|losing|w|l)pitcher", key)
        return not (cells and column.mostly(r"\d{1,3}([.,]\d+)?")) and not is_of_record
    if role == "best_of":
        return column.mostly(r"(bo|best of )?\d\d?(\.0)?", 1) or not cells
    if key in h.OF_A_CLASS.split():
        return len(cells) > 1 if key == "sport" else column.mostly(h.CLASS, 1)
    if re.match("(venue)?country", key):  # it is the host only if it also plays
        return len(cells & names) * 2 >= len(cells) > 0
    if key == "decision":  # not the side that it went to
        return not cells <= names
    if key in ("ft", "ftr"):  # not free throws
        return not column.is_numeric
    if key == "age":  # not a player's own
        return len(cells) < 9 and column.mostly(rf"1?\d|{h.AGE}", 1)
    if key.startswith("wl"):  # not the record so far
        return not column.mostly(r"\d+(-\d+)+", 0)
    if key == "id":  # not row numbers, which the next file would use again
        return not column.mostly(r"\d{1,5}(\.0)?", 0)
    return key != "comment" or "completed" in cells


def _counts_days(column: Column) -> bool:
    """A spreadsheet's days or Unix time, known from crowds by their order and from ids by gaps."""
    if not column.mostly(r"[34]\d{4}([.,]\d+)?|1\d{9}(\d{3})?", 1):
        return False
    steps = [b - a for a, b in pairwise(filter(None, column.numbers))]
    timely = len(steps) > 4 and min(steps) * max(steps) >= 0 and steps.count(1) < len(steps) * 0.8
    timely &= not re.search(h.OF_NUMBERS, column.key)
    return timely or bool(re.search(h.OF_DATES, column.key))


def _is_season(column: Column, dates: Sequence[Column]) -> bool:
    """It is constant over runs of games, and has a season's heading or the years of the games."""
    runs = len(column.values) * 2 <= max(len(column.cells), 8)
    if re.search(h.OF_SEASONS, column.key):
        return runs and column.mostly(r".*\d.*")
    if not (runs and column.mostly(rf"{h.YEAR}(\.0)?|(\D* )?{h.YEAR}[-/](\d\d)?\d\d", 1)):
        return False
    spans = re.findall(r"(\d\d)[-/](?:\d\d)?(\d\d)", " ".join(column.values))
    days = map(" ".join, zip(*(each.cells for each in (column, *dates)), strict=True))
    years = [[int(year) for year in re.findall(h.YEAR, day)] or [0] for day in days]
    near = all(max(each) - min(each) <= 1 for each in years)
    return near and all((int(end) - int(start)) % 100 == 1 for start, end in spans)

"""Choosing how to read a table. Each reading earns points from its cells and its headings, and
the one that clearly has most is taken. `sheet.mapped` gives roles a place, or leaves them out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise, product, zip_longest
from typing import NamedTuple

from graphrank.reading import headings as h
from graphrank.reading.evidence import (
    DATE,
    FLAG_WORDS,
    PAIRED,
    YEAR,
    Column,
    Signs,
    columns_of,
    sign_of,
)
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.scores import WIN_TYPES
from graphrank.reading.sheet import HEAD, Sheet, plain
from graphrank.reading.values import FLAGS

# Points: for a usual heading, for enough evidence without one, and for a clear lead.
HEADED, ENOUGH, CLEAR = 10, 3, 1.5
MOST_CANDIDATES = 40  # columns that are tried in pairs for the sides
BEYOND_CHANCE = 5  # rows on which two columns must agree
# What a win and a loss, or a draw, earn in a league.
AWARDS = [{("0", "3"), ("1", "1")}, {("0", "2"), ("1", "1")}]
CODE = r"[\da-f-]{16,}|.*//.*|/.*"  # an id or an address, which yields to a name
WAYS = "|".join(WIN_TYPES.values())
Roles = dict[str, list[Column]]  # several columns under `score` are the sets of a match


class Outcome(NamedTuple):
    """Columns that may tell who won."""

    points: float
    roles: Roles
    signs: Signs

    @property
    def is_score(self) -> bool:
        return bool(self.roles.keys() & {"first_score", "score"})

    def agrees(self, other: "Outcome", least: int) -> bool:
        rows = [a == b for a, b in zip(self.signs, other.signs, strict=False) if a and b]
        return len(rows) >= least and all(rows)

    def covers(self, other: "Outcome") -> bool:
        """Whether the other adds nothing, as it tells the same results or fewer."""
        rows = zip_longest(self.signs, other.signs, fillvalue=2)
        return all(theirs in (ours, None) for ours, theirs in rows)


class Reading(NamedTuple):
    points: float
    lead: Lead
    sides: tuple[Column, Column]
    marks: h.Marks
    roles: Roles = {}  # noqa: RUF012
    free: Sequence[Column] = ()
    doubtful: Sequence[Outcome] = ()  # where no outcome is clear, those to offer

    @property
    def is_decided(self) -> bool:
        return self.lead == "winner" or bool(self.roles.keys() & RESULTS)

    @property
    def has_outcome(self) -> bool:
        return self.is_decided or any(each.points >= CLEAR for each in self.doubtful)

    def called(self, column: Column) -> dict[str, str]:
        """The side for each cell that repeats its heading, or the mark in that: team_i, or i."""
        return {
            cell: side
            for side, own, marks in zip(SIDES, self.sides, self.marks[1:], strict=True)
            for cell in (column.values if len(column.values) < 6 else ())
            if {plain(cell), h.bare(plain(cell))} & ({own.key, *marks.split()} - {""})
            and not (cell.isdecimal() and self.marks in h.MARKS)  # 1 may also be a flag
        }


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
        victors = _victors(named[:MOST_CANDIDATES], [first], [second])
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
            add(f"{side}_{part}", (column for column in headed if _fits(part, column, set())))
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
    add("date", sorted((c for c in general if c.mostly(DATE)), key=lambda c: len(c.values) < 2))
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
    outcomes = _outcomes(reading, roles, twins, free(*RESULTS - given.keys()))
    chosen, doubtful = _chosen(reading, roles, outcomes, told=bool(given.keys() & RESULTS))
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
    if role == "starter":  # not saves, nor a pitcher of record, who is known only afterwards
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
    if not (runs and column.mostly(rf"{YEAR}(\.0)?|(\D* )?{YEAR}[-/](\d\d)?\d\d", 1)):
        return False
    spans = re.findall(r"(\d\d)[-/](?:\d\d)?(\d\d)", " ".join(column.values))
    days = map(" ".join, zip(*(each.cells for each in (column, *dates)), strict=True))
    years = [[int(year) for year in re.findall(YEAR, day)] or [0] for day in days]
    near = all(max(each) - min(each) <= 1 for each in years)
    return near and all((int(end) - int(start)) % 100 == 1 for start, end in spans)


def _outcomes(
    reading: Reading, roles: Roles, twins: Sequence[dict[str, list[int]]], free: Sequence[Column]
) -> Iterator[Outcome]:
    """All that may tell the result: two numbers, a cell of two, sets, a word, or a name."""
    at = {column.place: column for column in free if not column.is_scores}
    both = {rest: [own[0], twins[1][rest][0]] for rest, own in twins[0].items() if rest in twins[1]}
    pairs = {rest: [at[a], at[b]] for rest, (a, b) in both.items() if a != b and {a, b} <= {*at}}
    alone = [column for column in free if not any(column in pair for pair in pairs.values())]
    sets = _sets(pairs, alone)
    if sets:
        yield Outcome(2 + ENOUGH, {"score": sets}, [])
    marked = [
        outcome
        for rest, (first, second) in pairs.items()
        for outcome in (_two_numbers(reading, rest, first, second, 2) if first not in sets else ())
    ]
    yield from marked
    # Numbers without the sides' marks go in the order of the sides, if alike or side by side.
    between = [side.place for side in reading.sides]
    settled = any(each.is_score and each.points > HEADED for each in marked)
    numbers = [] if settled else [c for c in alone if c.is_numeric or not c.values]
    for one, other in combinations(numbers[:99], 2):
        stems = {re.sub(r"(duplicated0|[12])$", "", h.bare(c.key)) for c in (one, other)}
        first, second = (one, other) if between[0] < between[1] else (other, one)
        if len(stems) == 1 and all(stems):
            yield from _two_numbers(reading, stems.pop(), first, second, 2)
        elif {*range(one.place + 1, other.place)} <= {*between}:
            # Only the user knows whose home_score is, beside sides that are headed otherwise.
            lead = h.marks_of(one.key, other.key, reading.marks).lead
            points = CLEAR - HEADED * (lead not in (reading.lead, "either"))
            yield from _two_numbers(reading, f"{one.key}+{other.key}", first, second, points)
    for column in (column for column in alone if column not in sets):
        points, hinted = 2 + h.hint(column.key), bool(re.search(h.OF_WINNERS, column.key))
        if column.is_scores and (len(column.values) > 1 or points > 2 or not column.cells[1:]):
            yield Outcome(points, {"score": [column]}, column.signs)
        elif column.mostly(h.VERDICT + "|[ha]" * (reading.lead == "home"), 1) and any(column.signs):
            yield Outcome(points + ENOUGH * hinted, {"result": [column]}, column.signs)
        elif (hinted or column.is_names) and len({*(sides := reading.called(column)).values()}) > 1:
            signs = [{"first": 1, "second": -1}.get(sides.get(cell, "")) for cell in column.cells]
            yield Outcome(h.of_a_winner(column.key), {"victor": [column]}, signs)
        elif hinted and column.key and column.mostly(r"[012](\.0)?", 1):
            yield Outcome(CLEAR, {"victor": [column]}, column.signs)
        elif points > ENOUGH and (column.mostly(h.TOTO, 1) or not column.values):
            yield Outcome(CLEAR, {"result": [column]}, column.signs)
        elif 1 < len(column.values) < 4 and column.values <= {*FLAG_WORDS, "2", "-1", "0.5"}:
            yield Outcome(0, {"result": [column]}, column.signs)
    yield from _victors(alone, *([*roles[s], *roles.get(f"{s}_id", [])] for s in SIDES))


def _sets(pairs: Mapping[str, list[Column]], alone: Sequence[Column]) -> list[Column]:
    """A match's sets, each in one column or two, and the tie-break that follows an even number."""
    sets = [c for c in alone if re.fullmatch(h.SET, c.key) and not c.is_numeric]
    numbered = [c for c in alone if re.fullmatch(r"\D+[1-7]", c.key) and c.is_scores]
    if not sets and numbered[1:] and all(0 not in c.signs and h.hint(c.key) >= 0 for c in numbered):
        sets = numbered  # unlike periods, they are never level
    for after in (c for c in alone if len(sets) in (2, 4) and c.place == sets[-1].place + 1):
        if re.search(h.TIE_BREAK, after.key) or (after.mostly(PAIRED) and "" in after.cells):
            return [*sets, after]
    rests = [rest for rest in sorted(pairs) if re.fullmatch(h.SET, rest)]
    rests += [rest for rest in pairs if len(rests) in (2, 4) and re.search(h.TIE_BREAK, rest)][:1]
    return sets or [column for rest in rests for column in pairs[rest]]


def _two_numbers(
    reading: Reading, stem: str, first: Column, second: Column, points: float
) -> Iterator[Outcome]:
    """A column for each side: its score, its league points, or a flag for its win."""
    signs = list(map(sign_of, first.numbers, second.numbers))
    scores, won = ({f"first_{r}": [first], f"second_{r}": [second]} for r in ("score", "won"))
    rows = zip(first.cells, second.cells, strict=True)
    seen = {tuple(sorted(cell.removesuffix(".0") for cell in row)) for row in rows if all(row)}
    usual, earned = h.OF_A_SIDE["score"].split(), re.search("points|pts|pun[kt]", stem)
    form = r"\d[^-:]*" if h.hint(stem) > 0 else r"\d{1,3}(\.0)?"
    if (
        stem.endswith(tuple(h.OF_A_SIDE["won"].split()))
        and first.values | second.values <= FLAG_WORDS
    ):
        yield Outcome(HEADED, won, signs)
    elif earned and seen and set().union(*seen) <= {*"012345"}:  # they yield to any other score
        yield Outcome(ENOUGH - 0.5, won if seen in AWARDS else scores, signs)
    elif stem in usual and (stem[1:] or not (first.is_names or first.mostly(r"\d{4,}"))):
        yield Outcome(HEADED + 2 - usual.index(stem) / 100 - (seen in AWARDS), scores, signs)
    elif (first.mostly(form) and second.mostly(form)) or (h.hint(stem) > 0 and not first.values):
        small, large = sorted(sum(filter(None, c.numbers)) for c in (first, second))
        varied = all(map(Column.varies_like_a_score, (first, second), reading.sides))
        points += h.hint(stem) + 2 * (not stem) - 2 * (not varied or large > 3 * small + 10)
        yield Outcome(points - (not first.mostly(r"\d+(\.[05])?")) / 2, scores, signs)


def _victors(
    columns: Sequence[Column], firsts: Sequence[Column], seconds: Sequence[Column]
) -> Iterator[Outcome]:
    """A winner is always one of its row's sides, by name or id, but for a few words for draws."""
    names = set().union(*(side.values for side in (*firsts, *seconds)))
    others = (column for column in columns if column not in (*firsts, *seconds))
    for column in (column for column in others if len({*column.subjects} - names) < 5):
        signs = [
            sign_of(*(any(s.cells[row] == cell != "" for s in side) for side in (firsts, seconds)))
            for row, cell in enumerate(column.subjects)
        ]
        strays = names & {c for c, sign in zip(column.subjects, signs, strict=True) if not sign}
        points = h.of_a_winner(column.key)
        if ({1, -1} <= {*signs} or (points > 2 and any(signs))) and not strays:
            lost = re.search(h.OF_LOSERS, column.key)
            signs = [sign and -sign for sign in signs] if lost else signs
            yield Outcome(
                points - bool(lost) * CLEAR, {"lost" if lost else "victor": [column]}, signs
            )


def _chosen(
    reading: Reading, roles: Roles, found: Iterable[Outcome], *, told: bool
) -> tuple[list[Outcome], list[Outcome]]:
    """The outcomes to read beside `roles` or, if none is clear, those to ask about."""
    outcomes = [Outcome(HEADED, {}, [1] * HEAD)] if reading.lead == "winner" else []
    for role, [column] in ((role, roles[role]) for role in RESULTS if role in roles):
        if told or role != "result" or any(column.signs) or not column.is_names:
            kind = "score" if column.is_scores else role
            outcomes.append(Outcome(HEADED, {kind: []}, column.signs))
    outcomes += [each for each in found if not told or each.points >= HEADED]

    def weighed(outcome: Outcome) -> Outcome:
        """A score and a verdict that always agree bear each other out."""
        others = (other for other in outcomes if other.is_score != outcome.is_score)
        least = 1 if outcome.points > 2 else BEYOND_CHANCE
        backed = outcome.points > 0 and any(outcome.agrees(o, least) for o in others)
        return outcome._replace(points=outcome.points + (2 + CLEAR) * backed)

    ranked = sorted(map(weighed, outcomes), key=lambda o: (-o.points, o.signs.count(None)))
    for best in ranked[:1]:
        alike = [each for each in ranked if each.is_score == best.is_score]
        others = [each for each in ranked if each.is_score != best.is_score]
        rivals = [each for each in alike if not best.covers(each)]
        rivals += [each for each in others if not each.agrees(best, 0)]
        tied = best.points < HEADED and any(each.points > best.points - CLEAR for each in rivals)
        if best.points >= CLEAR and not tied:
            chosen = [best, *(each for each in others[:1] if each.points >= 2 + ENOUGH)]
            return [outcome for outcome in chosen if all(outcome.roles.values())], []
    return [], ranked

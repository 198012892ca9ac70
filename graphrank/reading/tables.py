"""Reading any table with a column for each side; other layouts build on it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, zip_longest

import polars as pl

from graphrank.core.games import POOL
from graphrank.reading import headings as h
from graphrank.reading.columns import headed_sides, readings
from graphrank.reading.evidence import CLEAR, ENOUGH, Column, Reading, columns_of, decides
from graphrank.reading.layout import SCORES, SIDES, Listing, roles
from graphrank.reading.mapping import FAMILY_NAME, with_joined, with_map
from graphrank.reading.pools import gender_in
from graphrank.reading.questions import ask, check_results, check_unused, side_offers
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import TRUE, word

CLASS, LIGHT_CLASS = 45, 15  # the least numbers in a `weight` column that may be classes
# How a schedule marks an opponent: at Bay, vs. Bay, Bay (H), and a star for a conference game.
AWAY, MARKS = r"^(@|at\s)", r"^(@|at\s|vs?\.?\s|vs\.)\s*|\s*[*†‡^]+$"
GROUND = r"\s*\(([HANhan])\)$"
GROUPS = "gr[ou]+p|pool|conf"  # no divisions, as their members meet later
NOTES = "note|comment|remark"
FORFEIT = r"((double|both( \w+)?|by|won by) )?(forfeit\w*|walk ?over|w/o)\.?"
FIGURE = rf"{h.NUMBER}|\d+ ?[-:\u2013] ?\d+|{h.DATE}"


def is_table(sheet: Sheet) -> bool:
    """Whether the headings, or the user, name both sides."""
    if not sheet.mapped and _figures(sheet.header) > 1:
        return False  # a game, whose teams may be called Red and Blue
    if not all(map(h.is_role, sheet.mapped)) or not (found := headed_sides(_whole_sides(sheet))):
        return False
    return bool(found[0].sides[0].key[1:] or sheet.mapped)


def _figures(row: Iterable[str]) -> int:
    return sum(bool(re.fullmatch(FIGURE, cell[:99].lower())) for cell in row)


def by_cells(sheet: Sheet, names: Mapping[str, str]) -> Sheet | None:
    """The sheet as a table, if its cells show two sides and something that may tell who won."""
    table = with_map(under_header(sheet), names)
    for best in readings(table)[:1] if table else []:
        # In more than a few rows, some names come on both sides, unless a winner proves them.
        met = Column.shares(*best.sides) or "victor" in best.roles or len(best.sides[0].cells) < 9
        if met and best.points >= ENOUGH and best.has_outcome:
            return table
    return None


def under_header(sheet: Sheet) -> Sheet:
    """The sheet under its first full row, or whole if that row is a game like those below."""
    widths = [sum(map(bool, row)) for row in sheet.head]
    top = next((at for at, width in enumerate(widths) if width * 2 > max(*widths, 2)), 0)
    cells = [cell for row in sheet.head[top : top + 1] for cell in row if cell]
    below = zip_longest(*(row for row in sheet.head[top:] if row != sheet.head[top]))
    again: set[str] = set()
    for heading, column in zip(chain(*sheet.head[top : top + 1]), below, strict=False):
        if heading in column or len({*cells} & {*column}) < 2:  # a winner may go by a heading
            again.update(column)
    numbered = cells == [str(at) for at in range(len(cells))] and bool(cells[2:])  # as pandas does
    is_game = 4 * _figures(cells) > _figures(chain(*sheet.head[top + 1 : top + 2])) and not numbered
    if is_game or not again or 2 * sum(cell in again for cell in cells) >= len(cells):
        return sheet if sheet.origin.unit != "record" else replace(sheet, head=[])
    return sheet.under(top)


def _whole_sides(sheet: Sheet) -> Sheet:
    """Join the columns over which headings spread each side: its players, or parts of a name."""
    for marks in h.MARKS if sheet.mapped.keys() <= h.OF_A_GAME.keys() else ():
        if _parts(sheet, marks.first)[1:] and _parts(sheet, marks.second)[1:]:
            for role, words in zip(h.SIDE_ROLES[marks.lead], marks[1:], strict=True):
                sheet = with_joined(sheet, role, _parts(sheet, words))
            break
    return sheet


def _parts(sheet: Sheet, words: str) -> list[int]:
    member = re.compile(h.MEMBER.format(words.replace(" ", "|")))
    headed = (columns_of(sheet)[at] for at, key in enumerate(sheet.keys) if member.fullmatch(key))
    named = h.named_by(sheet.keys, words)  # beside it, home1 may be the score of a period
    places = [
        column.place
        for column in headed
        if "player" in column.key or column.is_names or (not named and column.mostly(r"\d{3,}"))
    ]
    keys = " ".join(sheet.keys[at] for at in places)
    for own in named[: not re.search(FAMILY_NAME, keys)]:
        key = sheet.keys[own]  # a team that has a name is known by it, whoever plays
        if re.search(rf"partner|mate|\bco|\b{key}2\b", keys):
            return [own, *places]
        # A heading may span the next column too, which then holds names of the same people.
        if re.fullmatch(rf"|unnamed\d+|{key}(1|duplicated0)?", (*sheet.keys, "?")[own + 1]):
            one, other = columns_of(sheet)[own : own + 2]
            return [own, own + 1] * (other.is_names and (other.key == key or one.shares(other) > 0))
        return places * key.endswith("id")
    return places


def read_table(sheet: Sheet, **further: pl.Expr) -> Listing:
    """The `further` roles hold where neither a column nor the user gives them."""
    last = len(sheet.header) - 1 if sheet.width > len(sheet.header) else -1
    sheet = _whole_sides(sheet)
    best, *others = readings(sheet)
    rivals = [each for each in others if not decides(each.sides, best.sides)]  # not just their ids
    close = [each for each in rivals if each.points > best.points - CLEAR]
    if sheet.mapped.keys() <= h.OF_A_GAME.keys():  # whoever names the sides has seen the columns
        check_unused(sheet, best)
    if close:
        raise ask(sheet, "several columns may name the sides", *side_offers(best, *close[:3]))
    check_results(sheet, best)
    places = {role: columns[0].place for role, columns in best.roles.items()}
    if sets := best.roles.get("score", [])[1:]:
        sheet = with_joined(sheet, "score", [places["score"], *(set_.place for set_ in sets)])
        places["score"] = len(sheet.header) - 1
    if "weight" in places.keys() - sheet.mapped and _has_weight_classes(sheet, best):
        classes = places.pop("weight")
        if "division" not in sheet.mapped and places.get("division") == sheet.find("division"):
            places["division"] = classes
    cells = {role: pl.col(str(place)) for role, place in places.items()}
    for column in best.roles.get("victor", []):
        if len({*(sides := best.called(column)).values()}) > 1:
            cells["victor"] = sheet.text(column.place).str.to_lowercase().replace(sides)
    notes = [c for c in best.free if re.match(NOTES, c.key) or c.mostly(f".*{FORFEIT}.*", 0)]
    if notes and not {"status", "win_type", "forfeit"} & {*cells, *sheet.mapped}:
        # Beside a real score, a longer note may be about something else.
        scores = [sheet.text(places[role]) for role in (*SCORES, "score") if role in places]
        nil = pl.all_horizontal(bool(scores), *(~s.str.contains("[1-9]") for s in scores))
        anywhere, whole = pl.lit(f"(?i)({FORFEIT})"), pl.lit(f"(?i)^({FORFEIT})$")
        pattern = pl.when(nil).then(anywhere).otherwise(whole)
        cells["status"] = pl.coalesce(sheet.text(c.place).str.extract(pattern) for c in notes)
    day = [at for keys in h.OF_A_DAY if (at := sheet.find(*keys.split())) is not None]
    if "date" not in {*cells, *sheet.mapped} and day[2:]:
        parts = (sheet.text(at).str.strip_suffix(".0") for at in day)
        cells["date"] = pl.concat_str(parts, separator="-")
        if day[0] == places.get("season"):
            del cells["season"]
    clock = sheet.find("time", "gametime", "starttime", "kickoff", "tipoff", "start")
    if "date" in cells and clock is not None and clock not in places.values():
        cells["time"] = sheet.text(clock)  # tells apart a doubleheader that two files share
    if "event" in places and places["event"] == places.get("gender"):
        cells["gender"] = gender_in(sheet.text(places["event"]))
    elif "event" in places and "gender" not in {*places, *sheet.mapped}:
        cells["title"] = cells["event"]
    if cells.pop("playoff", None) is not None:
        playoff = word(sheet.text(places["playoff"])).is_in(TRUE)
        cells.setdefault("event", pl.when(playoff).then(pl.lit("Playoffs")))
    if "count" in cells:  # an edge list may count those who stayed where they were
        alone = sheet.text(places["first"]) == sheet.text(places["second"])
        cells["skip"] = pl.when(alone).then(pl.lit("self-loop"))
    # Beyond an unused last column, such as notes, more cells harm nothing if the scores are read.
    if last >= 0 and (last in places.values() or "first_score" not in places):
        cells["overflow"] = pl.col(str(len(sheet.header)))
    if not {*places, *sheet.mapped} & {"division", "age_group", "competition"}:
        for column in [*best.roles.get("event", []), *best.free]:  # all rows are looked at later
            few = 0 < len(column.values) * 8 < len(column.cells)
            if few and decides(best.sides, [column] * 2) and not re.search(GROUPS, column.key):
                cells[f"class {column.name}"] = pl.col(str(column.place))
    # To mark some games neutral is to say that team1 is at home, as it is in 538's SPI files.
    hosted = best.lead == "either" and ("neutral" in cells or sheet.has("spi1"))
    if hosted and not {"site", "host"} & cells.keys():
        cells["host"] = pl.lit(True)
    if all("model" in side.key for side in best.sides):  # owner/model is no pair
        cells["single"] = pl.lit(True)
    if best.lead == "team":
        cells |= _without_at(sheet, places)
    cells = {role: each for role, each in further.items() if role not in sheet.mapped} | cells
    named = [sheet.header[at] for at in sorted(set(places.values())) if sheet.header[at:]]
    return Listing(roles(sheet.cells, **cells), best.lead, _kind(sheet, places), columns=named)


def _without_at(sheet: Sheet, places: Mapping[str, int]) -> dict[str, pl.Expr]:
    """A schedule may tell the site in its opponents' names: "at Bay", "@ Bay", "vs. Bay"."""
    opponent, names = sheet.text(places["second"]), sheet.sample(places["second"])
    grounds = [found[1].upper() for name in names if (found := re.search(GROUND, name))]
    bracketed = "H" in grounds or 2 * len(grounds) > len(names)  # a club's A team is seldom met
    owners = sheet.sample(places["first"])
    own, marked = (any(re.search(f"{MARKS}|^vs[A-Z]", n) for n in each) for each in (owners, names))
    sited = any(re.match(r"@|at |vs?\b|vs[A-Z]", name) for name in names)
    if own or not (bracketed or marked):  # marks that the first side has too are parts of names
        return {}
    bare = opponent.str.replace(r"^vs(\p{Lu})", "$1").str.replace_all(MARKS, "")
    cells = {"second": bare.str.replace(GROUND, "") if bracketed else bare}
    if bracketed and "site" not in places:
        cells["site"] = bare.str.extract(GROUND)
    elif sited and not {"site", "host"} & places.keys():
        cells["host"] = ~opponent.str.contains(AWAY)
    return cells


def _has_weight_classes(sheet: Sheet, reading: Reading) -> bool:
    """Whether a column headed weight holds classes, and not each game's importance."""
    [column] = reading.roles["weight"]
    # Light classes are known by nobody being in two of them.
    least = LIGHT_CLASS if decides(reading.sides, [column] * 2) else CLASS
    heavy = min((size for size in column.numbers if size is not None), default=0) >= least
    named = column.mostly(r".*(\d ?(lb|kg)|[^\W\d]{2}).*", 0)
    return column.key == "weight" and (heavy or named) and not sheet.has("record", *POOL)


def _kind(sheet: Sheet, places: Mapping[str, int]) -> str:
    headings = " ".join(key for at, key in enumerate(sheet.keys) if at in places.values())
    sides = " ".join(sheet.keys[places[side]] for side in SIDES if sheet.keys[places[side] :])
    if "team" in sides or "+" in "".join(sheet.header[places["first"] :][:1]):
        return "Team"
    if re.search("player|fighter|boxer|athlete|white", sides):
        return "Player"
    by_weight = not places.keys() & {"weight", "count"} and re.search(r"weight|\bwt", headings)
    return "Wrestler" if by_weight or "wrestler" in headings else "Team"

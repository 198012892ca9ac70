"""What to ask the user where a table can be read in several ways."""

import re
from collections.abc import Iterable, Mapping
from itertools import starmap

from graphrank.core.errors import Answer, InputError, Undecided
from graphrank.core.interface import option
from graphrank.reading import headings as h
from graphrank.reading.evidence import HEADED, Column, Reading
from graphrank.reading.layout import RESULTS
from graphrank.reading.sheet import Sheet

PERHAPS_COUNTS = r"n|num|cnt|(n|num|(no|number)of|total)?(wins?|games|matches|meetings|times|votes)"
OF_A_FIXTURE = {"", "time", "day", "week", "wk", "city", "stadium", "notes", "tv"}


def ask(sheet: Sheet, doubt: str, *columns: Mapping[str, str]) -> Undecided:
    """A question whose answers are still to be tried on the file, and shown on one of its rows."""
    answers = [Answer("", {"columns": each}) for each in columns]
    other = option("columns", {"ROLE": "COLUMN"})
    return Undecided(f"{sheet.origin.name}: {doubt}. {other} gives a column its role.", answers)


def _called(*columns: Column) -> str:
    """Columns as `columns` names them: by heading where that is easily typed, or by number."""
    return "+".join(column.name for column in columns)


def side_offers(*found: Reading) -> Iterable[dict[str, str]]:
    """The sides of each reading. Where nothing tells who won, either may be the winner."""
    for reading in found:
        first, second = map(_called, reading.sides)
        if reading.has_outcome or reading.doubtful:
            yield dict(zip(h.SIDE_ROLES[reading.lead], (first, second), strict=True))
        if reading.has_outcome:
            continue
        third = [c for c in reading.free if c.is_numeric and c.place == 2 and not reading.free[1:]]
        amount = {"count" if c.mostly(r"\d+(\.0+)?", 1) else "weight": c.name for c in third}
        yield {"winner": first, "loser": second, **amount}
        yield {"winner": second, "loser": first, **amount}


def check_unused(sheet: Sheet, reading: Reading) -> None:
    """Stop where a column, or the order of two, leaves two readings."""
    sides = reading.sides
    more = [c for c in reading.free if c.is_names and all(map(c.differs, sides))]
    alike = [c for c in more if reading.points < HEADED and max(map(c.shares, sides)) > 0.5]
    headed = [c for c in more if re.fullmatch(r"(player|p)[3-9]|player[cd]|partner\d?", c.key)]
    if more := headed or alike * (len(alike) % 2 == 0):
        players = sorted([*sides, *more], key=lambda column: column.place)
        first, second = h.SIDE_ROLES[reading.lead]
        half = (len(players) + 1) // 2
        ways = (players[:half], players[half:]), (players[::2], players[1::2])
        offers = [{first: _called(*one), second: _called(*other)} for one, other in ways]
        raise ask(sheet, "it has more than two players in a row", *offers, *side_offers(reading))
    bare = not {*reading.roles, *sheet.mapped} & {"date", "count", "first_score", "score"}
    for column in reading.free:
        if bare and re.fullmatch(PERHAPS_COUNTS, column.key) and column.mostly(r"\d+", 1):
            doubt = f"'{sheet.header[column.place]}' may count how often a result occurred"
            raise ask(sheet, doubt, {"count": column.name}, {"count": ""})
    told = [role for role in RESULTS if role in reading.roles]
    if told in (["score"], ["result"]) and told[0] not in sheet.mapped:
        cells = reading.roles[told[0]]
        # Columns in an odd order leave it open whose score comes first.
        backwards = reading.lead == "home" and sides[1].place < sides[0].place
        backwards |= reading.marks.first == sides[0].key and cells[0].place < sides[0].place
        if backwards and cells[0].mostly(r"(\d+) ?[-\u2013:] ?(?!\1\b)\d.*", 0):
            doubt = "the order of its columns does not show whose score comes first"
            raise ask(sheet, doubt, *({r: _called(*cells)} for r in ("reversed_score", "score")))


def check_results(sheet: Sheet, reading: Reading) -> None:
    if ("first_score" in reading.roles) != ("second_score" in reading.roles):
        raise InputError(
            f"{sheet.origin.name}: only one side has a score. Give both to {option('columns')}."
        )
    unused = [column for column in reading.free if column.key not in OF_A_FIXTURE]
    if reading.is_decided or "result" in sheet.mapped or not (unused or reading.doubtful):
        return
    first, second = h.SIDE_ROLES[reading.lead]
    offers = []
    for outcome in reading.doubtful[:4]:
        names = (role.replace("first", first).replace("second", second) for role in outcome.roles)
        offers.append(dict(zip(names, starmap(_called, outcome.roles.values()), strict=True)))
    offers += [{"result": column.name} for column in unused if 0 < len(column.values) < 4][:4]
    if reading.lead == "either" and not reading.has_outcome:
        offers += [each for each in side_offers(reading) if "winner" in each]
    offers += [{"result": ""}] * (reading.points > HEADED - 1)
    raise ask(sheet, "no column says for sure who won", *offers)

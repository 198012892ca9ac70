"""A table with both sides in one cell: `Ash vs. Birch`, `Ash - Birch`, `Birch @ Ash`."""

import re
from collections import Counter
from dataclasses import replace

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.reading.layout import Layout, Listing
from graphrank.reading.sentences import Told, read_phrases
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import is_table, read_table

# A dash joins much else, so it parts two sides only under one of these headings.
HEADINGS = (
    r"(match(up|es)?|game|fixture|pairing|bout|fight)s?(name|title)?|teams|players|opponents|sides"
    r"|spiel|begegnung|paarung|partie|partido|partita|jogo|wedstrijd|rencontre|матч|команды"
)
HOME_FIRST = r"home(team)?(vs?)?(away|visitor|guest)(team)?|heimgast"
OF_ONE_SIDE = ("team", "tm", "teamname", "school", "club", "player", "home", "away", "opponent")
WON_OR_LOST = r"(?i)(w|l|win|won|loss|lost)\b"


def recognises(sheet: Sheet) -> bool:
    place = _column(sheet)
    return place is not None and is_table(_as_table(sheet, place, {}))


def _column(sheet: Sheet) -> int | None:
    if "match" in sheet.mapped:
        return sheet.mapped["match"]
    if sheet.mapped.keys() & {"winner", "loser", "home", "away", "team", "player1", "finisher"}:
        return None
    links = ["versus", *["away"] * any("score" in key for key in sheet.keys)]
    for place, key in enumerate(sheet.keys):
        named = re.fullmatch(f"{HEADINGS}|{HOME_FIRST}", key)
        # Under any other heading of one word, only "vs" and the like show the two sides.
        if not named and not (key.isalpha() and len(sheet.header[place].split()) < 3):
            continue
        cells = sheet.sample(place)[:20]
        games = read_phrases(cells, tight=bool(named))
        told = [games[cell] for cell in cells if cell in games]
        sure = [game for game in told if named or game.link in links or game.result]
        if 2 * len(sure) > len(cells):
            return place
    return None


def read(sheet: Sheet) -> Listing:
    place = _column(sheet)
    assert place is not None  # `recognises` has said so
    text = sheet.text(place)
    phrases = sheet.cells.select(text.drop_nulls().unique()).collect().to_series()
    games = read_phrases(phrases, tight=True)
    _check_viewpoint(sheet, list(games.values()))
    filled = pl.sum_horizontal(sheet.text(at).is_not_null() for at in range(len(sheet.header)))
    fault = pl.format("'{}' does not name two sides in one way, as 'Ash vs Birch' does", text)
    unread = ~text.is_in(pl.Series(list(games), dtype=pl.String).implode()) & (filled > 1)
    listing = read_table(_as_table(sheet, place, games), problem=pl.when(unread).then(fault))
    others = [name for name in listing.columns if name in sheet.header]
    return replace(listing, columns=[*sheet.header[place : place + 1], *others])


def _as_table(sheet: Sheet, place: int, games: dict[str, Told]) -> Sheet:
    def part(values: list[str | None]) -> pl.Expr:
        cells, parts = (pl.Series(each, dtype=pl.String) for each in (list(games), values))
        return sheet.text(place).replace_strict(cells, parts, default=None)

    columns = {
        "team1": part([game.first for game in games.values()]),
        "team2": part([game.second for game in games.values()]),
    }
    mapped = {role: at for role, at in sheet.mapped.items() if role != "match"}
    if any(results := [game.result for game in games.values()]):
        mapped["result"] = len(sheet.header) + len(columns)
        columns["result in the cell"] = part(results)
    sites: list[str | None] = ["away" if game.link == "away" else "home" for game in games.values()]
    hosted = "away" in sites or re.fullmatch(HOME_FIRST, "".join(sheet.keys[place : place + 1]))
    if hosted and not sheet.has("site") and "site" not in mapped:
        columns["site"] = part(sites)
    hidden = [place, *map(sheet.find, OF_ONE_SIDE)]
    table = _with_sides_numbered(sheet, games).extended(columns, hidden)
    return replace(table, mapped=mapped)


def _with_sides_numbered(sheet: Sheet, games: dict[str, Told]) -> Sheet:
    """Columns such as home_score belong to the first side, or after "@" to the second."""
    links = {game.link == "away" for game in games.values()}
    if len(links) > 1:
        return sheet
    home, away = ("team2 ", "team1 ") if True in links else ("team1 ", "team2 ")

    def numbered(heading: str) -> str:
        heading = re.sub(r"(?i)^home[\W_]*(?=score|goals|points|pts|runs)", home, heading)
        return re.sub(r"(?i)^(away|visitor)[\W_]*(?=score|goals|points|pts|runs)", away, heading)

    return replace(sheet, header=list(map(numbered, sheet.header)))


def _check_viewpoint(sheet: Sheet, games: list[Told]) -> None:
    """In one team's log, W may be a win for that team or for the side that is named first."""
    names = Counter(name for game in games for name in game[:2])
    place = sheet.find("result", "wl", "outcome", "res")
    if place is None or "result" in sheet.mapped or not names:
        return
    owner, appearances = names.most_common(1)[0]
    later = next((game for game in games if game.second == owner), None)
    worded = any(re.match(WON_OR_LOST, cell) for cell in sheet.sample(place))
    if worded and later and appearances == len(games) > 1:
        raise Undecided(
            f"{sheet.origin.name}: in {later.first} against {owner}, a W could mean that "
            f"{later.first} won, as the first side, or that {owner} won, whose games these "
            f"are. For that, write {owner} first in each row, as in '{owner} at {later.first}'.",
            [
                Answer("Go by the scores alone:", {"columns": {"result": ""}}),
                Answer("A W is the first side's win:", {"columns": {"result": place + 1}}),
            ],
        )


LAYOUT = Layout(
    "a table with both sides in one cell", recognises, read, last=True, roles=("match",)
)

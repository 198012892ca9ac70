"""Cross-tables: the same competitors down and across, and each result where its two sides meet."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.notes import inform
from graphrank.reading.layout import Layout, Listing
from graphrank.reading.result_columns import AWARDS
from graphrank.reading.sheet import Sheet, plain
from graphrank.reading.values import BLANKS

Row = Sequence[str]
Grid = tuple[int, list[int]]  # the column of the names, and for each row its competitor's column
Game = dict[str, str | None]
FEWEST = 3
# Wikipedia puts "a" where a game to come has an article.
VOID = r"(?i)[\W_x]*|a|tb[ad]"
RESULT = re.compile(r"(?i)[\d½=+]|[wld]\b")
PAIR = re.compile(r"(\d+) ?[-\u2013\u2014:] ?(\d+)")
BETWEEN_GAMES = r"(?<=\d)(?: ?/ ?|[,;] ?)(?=\d+ ?[-\u2013:])"
POINTS = {"1": "W", "+": "W", "w": "W", "0": "L", "-": "L", "l": "L", "½": "D", "=": "D", "d": "D"}
EARNED = {"3": "W", "1": "D", "0": "L"}
OPPOSITE = {"W": "L", "L": "W", "D": "D"}
HOME, AWAY = "home|heim|local|casa|dom|thuis", "away|visit|gast|road"


def recognises(sheet: Sheet) -> bool:
    return not sheet.mapped and _grid(sheet.header, sheet.head) is not None


def _void(cell: str) -> bool:
    return cell.lower() in BLANKS or bool(re.fullmatch(VOID, cell))


def _cell(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""


def _body(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(any(map(str.isalnum, cell)) for cell in row)]


def _grid(header: Row, rows: Sequence[Row]) -> Grid | None:
    """Columns are matched to rows by name, or else in order. The empty diagonal proves it."""
    body = _body(rows)
    if len(body) < FEWEST or len(header) < FEWEST:
        return None
    keys = [plain(heading.removesuffix(".0")) for heading in header]
    if all(len(row) == len(keys) + 1 for row in body[:FEWEST]):  # R writes no corner cell
        keys = ["", *keys]
    for (names, across), by_order in _candidates(keys, body):
        cells = [[_cell(row, at) for at in across[: len(body)]] for row in body[: len(across)]]
        own = [row[at] for at, row in enumerate(cells)]
        if len(own) < FEWEST or not all(_void(cell) or cell in ("0", "0.0") for cell in own):
            continue
        pairs = [(cells[i][j], cells[j][i]) for i, j in combinations(range(len(cells)), 2)]
        filled = [cell for pair in pairs for cell in pair if not _void(cell)]
        results = sum(bool((PAIR if by_order else RESULT).match(cell)) for cell in filled)
        # Distances and correlations are the same in both halves.
        if 2 * results > len(filled) and any(one != other for one, other in pairs):
            return names, across
    return None


def _candidates(keys: list[str], body: Sequence[Row]) -> Iterator[tuple[Grid, bool]]:
    """Each possible grid, and whether nothing but their order ties its columns to its rows."""
    places = {key: at for at, key in reversed(list(enumerate(keys))) if key}
    lettered = [at for at in range(min(len(keys), 6)) if all(_is_name(row, at) for row in body[:3])]
    if "1" in places and (before := [at for at in lettered if at < places["1"]]):
        start = places["1"]
        size = next(n for n, key in enumerate([*keys[start:], ""]) if key != str(n + 1))
        names = max(before, key=lambda at: sum(map(len, {_cell(row, at) for row in body[:size]})))
        yield (names, list(range(start, start + size))), False
    for names in 0, 1, 2, len(keys) - 1:
        found = [places.get(plain(_cell(row, names)), names) for row in body]
        across = found[: next((n for n, at in enumerate(found) if at == names), len(found))]
        if len(set(across)) == len(across) and len(across) >= max(len(found) - 3, FEWEST):
            yield (names, across), False
    for names in lettered:
        size = sum(_is_name(row, names) and len(set(row)) > 2 for row in body)
        across = [at for at in range(names + 1, len(keys)) if keys[at]]
        across = across if len(body) >= 90 else across[:size]
        rows = zip(body, across, strict=False)
        initials = (plain(_cell(row, names))[:1] == keys[at][0] for row, at in rows)
        yield (names, across), 2 * sum(initials) <= len(across)


def _is_name(row: Row, place: int) -> bool:
    cell = _cell(row, place)
    return any(map(str.isalpha, cell)) and not _void(cell.replace("a", "b"))


def read(sheet: Sheet) -> Listing:
    texts = (sheet.text(at).fill_null("") for at in range(sheet.width))
    listed = sheet.cells.select("line", cells=pl.concat_list(texts)).collect().rows()
    width = max(map(len, sheet.head))
    lines, body = zip(*((at, row[:width]) for at, row in listed if _body([row])), strict=True)
    if (grid := _grid(sheet.header, body)) is None:
        raise InputError(
            f"{sheet.origin.name} begins as a cross-table, but its later rows do not match its "
            "columns. List the same competitors down and across, and leave the diagonal empty."
        )
    named, across = grid
    size = min(len(across), len(body))
    names = [_cell(row, named) for row in body]
    cells = [[_plain(_cell(row, at)) for at in across[:size]] for row in body[:size]]
    corner = plain(_cell(sheet.header, named))
    if re.match(AWAY, corner) and re.search(HOME, corner):
        cells = [list(column) for column in zip(*cells, strict=True)]
    hosted = bool(re.search(HOME, corner))
    rows = [
        {"line": lines[row], "first": names[row], "second": names[column], **game}
        for row, column, game in _games(cells, hosted=hosted)
    ]
    for line, row in zip(lines[size:], body[size:], strict=True):
        scored = any(PAIR.fullmatch(_cell(row, at)) for at in across)
        if scored and not row[0].startswith("Tot"):
            rows.append({"line": line, "problem": "this row has results, but no column of its own"})
    return Listing(sheet.listed(rows), "home" if hosted else "either")


def _plain(cell: str) -> str:
    """Without Wikipedia's footnote marks, and with one spelling of a half."""
    return re.sub(r"\[\w{1,6}\]$|(?<=^\d)\.0$", "", re.sub(r"\b(0[.,]5|1/2)\b", "½", cell))


def _games(cells: list[list[str]], *, hosted: bool) -> Iterator[tuple[int, int, Game]]:
    """The row, the column and the result of each game."""
    pairs = [(i, j, cells[i][j], cells[j][i]) for i, j in combinations(range(len(cells)), 2)]
    if {(*sorted(pair[2:]),) for pair in pairs if not _void(pair[2])} == AWARDS[0]:
        pairs = [(i, j, EARNED.get(a, a), EARNED.get(b, b)) for i, j, a, b in pairs]
    filled = [cell for *_, one, other in pairs for cell in (one, other) if not _void(cell)]
    both = [(one, other) for *_, one, other in pairs if not (_void(one) or _void(other))]
    whole = all(re.fullmatch(r"0|[1-9]\d*(\.0)?", cell) for cell in filled)
    mirrors = sum(_mirror(one, other) for one, other in both)
    if whole and not (both and mirrors == len(both)):
        inform("Each cell counts the wins of its row over its column.")
        for i, j, one, other in pairs:
            for row, column, wins in (i, j, one), (j, i, other):
                if not _void(wins) and wins != "0":
                    yield row, column, {"result": "W", "count": wins}
        return
    # In a single round each game stands twice, once as each side sees it.
    twice = not hosted and 2 * mirrors > len(both)
    for i, j, one, other in pairs:
        if {one, other} == {"+", "-"}:
            yield i, j, {"result": POINTS[one], "win_type": "forfeit"}
        elif twice and not (_void(one) or _void(other)):
            if _mirror(one, other):
                yield from ((i, j, game) for game in _results(one))
            else:
                fault = f"'{one}' and '{other}' should be one result from both sides"
                yield i, j, {"problem": fault}
        else:
            for row, column, cell in (i, j, one), (j, i, other):
                if not _void(cell):
                    yield from ((row, column, game) for game in _results(cell))
                elif hosted:
                    yield row, column, {}  # still to be played


def _results(cell: str) -> list[Game]:
    """A cell may hold several games: `2-0, 1-1`, or in chess `1 ½`."""
    marks = cell.replace(" ", "").lower()
    if set(marks) <= POINTS.keys() - {"-", "+"}:
        return [{"result": POINTS[mark]} for mark in marks]
    return [{"score": score} for score in re.split(BETWEEN_GAMES, cell)]


def _mirror(one: str, other: str) -> bool:
    """Whether two cells hold the same results, as each side sees them."""
    ours, theirs = (_results(cell) for cell in (one, other))
    if "result" in ours[0]:
        return [{"result": OPPOSITE[str(game["result"])]} for game in ours] == theirs
    turned = [pair[::-1] for pair in PAIR.findall(one)]
    return bool(turned) and turned == PAIR.findall(other)


LAYOUT = Layout("a cross-table", recognises, read, joint=False, last=True)

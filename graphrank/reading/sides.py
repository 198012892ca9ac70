"""The two sides of each row, and the rows that have none: notes, byes and blank lines."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from graphrank.core.games import POOL, folded, optional
from graphrank.core.notes import inform
from graphrank.core.words import counted
from graphrank.reading.draft import Draft
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.problems import Problems
from graphrank.reading.values import RANK_BESIDE, Index, code, distinct, label, lookup, tidy, word

NOBODY = {"bye": "bye", "bye week": "bye", "tbd": "open slot", "tba": "open slot"}
TOTALS = r"(\w+ )?total[se]?|sum|summe|gesamt|overall|averages?|avg"
# Cheap to test on every name; what it lets through is looked at closely.
PERHAPS_NOBODY = rf"(?i)^\W*(bye( week)?|tb[ad]|{TOTALS})?\W*$"
SPREADSHEET_ERROR = r"^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)$"
BETWEEN_PLAYERS = ["/", " + ", " & ", " and ", ";"]
MODEL = r"^[^\s/]+/\S*(\d|[-_][a-z])"
ALSO_IN_NAMES = [",", " - ", "|"]


def without_asides(cells: pl.DataFrame, lead: Lead, problems: Problems) -> pl.DataFrame:
    """The rows that name two sides. The others are counted, or are problems."""
    if "skip" in cells.columns:
        problems.left_out.update(cells["skip"].drop_nulls().sort())
        cells = cells.filter(pl.col("skip").is_null()).drop("skip")
    odd = pl.col(SIDES).cast(pl.String).str.contains(PERHAPS_NOBODY).fill_null(True)
    if not (suspect := cells.select(pl.any_horizontal(odd)).to_series()).any():
        return cells
    roles = [role for role in cells.columns if role not in ("file", "line")]
    games = cells.select("file", "line", pl.col(SIDES).cast(pl.String)).filter(~suspect)
    spans = games.group_by("file").agg(top=pl.min("line"), end=pl.max("line"))
    rows = cells.filter(suspect).join(spans, "file", "left", maintain_order="left")
    rows = rows.with_columns(tidy(pl.col(roles).cast(pl.String)))
    rows = rows.with_columns(verdict=_verdict(pl.concat(games[SIDES]).unique(), roles, lead))
    verdict, problem = pl.col("verdict"), optional(rows, "problem", pl.String)
    problems.add(rows.filter(verdict == "bad"), problem.fill_null("a side has no name"))
    if (notes := rows.filter(verdict == "note")).height:
        count = counted(notes.height, "line")
        inform("Passed over %s of headings or notes (%s).", count, problems.places(notes))
    problems.left_out.update(rows.filter(verdict.is_in(list(NOBODY.values())))["verdict"])
    return cells.filter(~suspect.scatter(suspect.arg_true(), rows["verdict"] != "game"))


def _verdict(names: pl.Series, roles: list[str], lead: Lead) -> pl.Expr:
    """What each row is that may lack a side: blank, a note, a bye, bad, or a game after all."""
    first, second = (pl.col(side) for side in SIDES)
    known, line = tidy(pl.lit(names)), pl.col("line")
    # Under the header may be a row of units, and under the games a footer.
    outside = (line > pl.col("end")) | ((line < pl.col("top")) & first.is_null() & second.is_null())
    # A layout may fill other roles, such as the site, whatever the row holds.
    written = {*SIDES, *RESULTS, "second_score", "date", "season"} & set(roles)
    filled = pl.sum_horizontal(pl.col(*written).is_not_null())
    familiar = pl.any_horizontal(side.is_in(known.implode()) for side in (first, second))
    nobody = pl.coalesce(lookup(word(side), NOBODY, pl.String) for side in (first, second))
    # One who has a result is somebody: TBA is also Tampa Bay.
    results = [word(pl.col(role)).is_not_null() for role in RESULTS if role in roles]
    somebody = pl.any_horizontal(lead == "winner", *results).any().over(nobody)
    nobody = pl.when((nobody == "bye") | ~somebody).then(nobody)
    if "victor" in roles and not {"first_score", "score"} & {*roles}:  # a win over nobody is a bye
        winner = pl.any_horizontal(pl.col("^first(_id)?$") == pl.col("victor"))
        alone = winner & second.is_null()
        nobody = nobody.fill_null(pl.when(alone).then(pl.lit("bye")))
    named = pl.any_horizontal(side.str.contains(r"\w") for side in (first, second))
    dated = pl.col("date").str.contains(r"^\d+[-/.]\d") if "date" in roles else pl.lit(False)
    footer, two = outside & ~dated.fill_null(False), first.is_not_null() & second.is_not_null()
    totals = pl.any_horizontal(word(s).str.contains(f"^({TOTALS}):?$") for s in (first, second))
    verdicts = [
        (pl.col("problem").is_not_null() if "problem" in roles else False, "bad"),
        (filled == 0, "blank"),
        (nobody == "bye", "bye"),
        (nobody.is_not_null(), "open slot"),
        (totals & footer, "note"),
        (two & named, "game"),
        (familiar, "bad"),
        ((filled == 1) | totals | footer, "note"),
        (two & ~first.str.contains("^[-=_*]+$"), "game"),
        (first == second, "note"),
        (True, "bad"),
    ]
    return pl.coalesce(pl.when(holds).then(pl.lit(verdict)) for holds, verdict in verdicts)


def _written(names: pl.DataFrame, first: Index, second: Index, *, single: bool) -> pl.DataFrame:
    """Each `name` without a poll's rank before it, and the `members` of those that are line-ups."""
    written = names.select(label(pl.col("name")).fill_null("")).to_series()
    if single or not written.str.contains(r"^No\.|[#(\[/+&;,|]| (and|-) ").any():
        return written.to_frame()
    bare = written.str.replace_all(RANK_BESIDE, "$1")
    # Where No. 1 Squadron meets No. 2 Squadron, the numbers are no ranks.
    if (bare != written).any() and not (bare.gather(first) == bare.gather(second)).any():
        written = bare
    for mark in BETWEEN_PLAYERS + ALSO_IN_NAMES:
        several = written.str.contains(mark, literal=True).to_numpy()
        # Line-ups meet each other, while Bosnia and Herzegovina seldom meets such a name.
        if 2 * (several[first] & several[second]).sum() <= (several[first] | several[second]).sum():
            continue
        others = written.str.replace_many(BETWEEN_PLAYERS, [mark])
        marked = written.zip_with(pl.Series(several), others)
        players = marked.str.split(mark).list.eval(pl.element().str.strip_chars())
        places = players.filter(several).to_frame("player")
        places = places.with_columns(place=pl.int_ranges(pl.col("player").list.len()))
        # In "Ash, Al" the parts keep their places; partners are written in any order.
        places = places.explode("player", "place").group_by("player").agg("place")
        moved = places["place"].list.n_unique() > 1
        recurring = moved if mark in ALSO_IN_NAMES else places["place"].list.len() > 1
        if mark == "/" and not moved.any():
            # In oak/ash-7b the first part is an owner, who may be on both sides of a game.
            owners = players.list.first()
            on_both = (owners.gather(first) == owners.gather(second)).sum() > len(first) / 20
            if on_both or written.str.contains(MODEL).sum() * 2 > len(written):
                break
        if mark in "/ + " or recurring.sum() * 5 > places.height:
            player = pl.element().filter(pl.element() != "")
            players = players.list.eval(player.sort_by(folded(player)))
            members = pl.when(players.list.len() > 1).then(players)
            return pl.select(name=members.list.join("/").fill_null(written), members=members)
    return written.to_frame()


def entries_of(draft: Draft, kind: str) -> tuple[pl.DataFrame, Index, Index]:
    """Each distinct way in which a side is written, and each row's two places among them."""

    def distinct_on_both_sides(columns: Iterable[dict[str, str]]) -> tuple[pl.DataFrame, Index]:
        halves = [draft.cells.select("file", **own) for own in columns]
        return distinct(pl.concat(halves, how="diagonal_relaxed").drop("file"))

    def details(side: str) -> dict[str, str]:
        shared = {part: part for part in (*POOL, "conference") if part in draft}
        own = {part: f"{side}_{part}" for part in ("id", "conference", "school", "kind")}
        return shared | {part: role for part, role in own.items() if role in draft}

    names, index = distinct_on_both_sides({"name": side} for side in SIDES)
    entries = _written(names, *np.split(index, 2), single="single" in draft)
    if any(map(details, SIDES)):
        told, places = distinct_on_both_sides(map(details, SIDES))
        pairs, index = distinct(pl.DataFrame({"name": index, "details": places}))
        name_rows, detail_rows = pairs.cast(pl.UInt32)
        entries = entries[name_rows].hstack(told.select(code(pl.all()))[detail_rows])
    defaults = {part: draft.pool[part] or "" for part in POOL} | {"kind": kind}
    entries = entries.with_columns(
        optional(entries, part, pl.String).fill_null(default) for part, default in defaults.items()
    )
    first, second = np.split(index, 2)
    broken = entries["name"].str.contains(SPREADSHEET_ERROR)
    draft.refuse(broken.gather(first) | broken.gather(second), "a name is a formula's error")
    return entries, first, second

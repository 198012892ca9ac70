"""The one line that says how the files were read."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphrank.core.games import POOL, SIDES, Games
from graphrank.core.words import counted
from graphrank.merging.listings import as_won
from graphrank.reading.cleaning import Cleaned
from graphrank.reading.dates import in_words
from graphrank.reading.problems import Problems

WHERE = {1: " at home", -1: " away", 0: " on neutral ground", None: ""}


def one_game(part: Cleaned, problems: Problems) -> str:
    """A sentence, led by a space, by which the user can check the reading against the file."""
    signs = part.rows["sign"].abs()
    if not signs.count():
        return " All are still to be played."
    [row] = as_won(part.rows[signs.arg_max() or 0]).to_dicts()  # a win shows more than a draw
    winner, loser = (part.entries["name"][row[side]] for side in SIDES)
    text = f"{winner} {'beat' if row['sign'] else 'drew with'} {loser}"
    if row.get("winner_score") is not None:
        text += f" {row['winner_score']:g}-{row['loser_score']:g}"
    text += WHERE[row["site"]] + (f" on {in_words(row['date'])}" if row.get("date") else "")
    place = problems.place(row["file"], row["line"])
    return f" {place if len(problems.origins) > 1 else place.rpartition(', ')[2].title()}: {text}."


def sizes(games: Games) -> str:
    competitors = games.competitors
    # Team is the kind of those of whom nothing is known, and only home games bear it out.
    unsure = competitors["kind"][0] == "Team" and (games.table["site"] == 0).all()
    noun = "competitor" if unsure and len(games) else competitors["kind"][0].lower()
    among = counted(competitors["id"].n_unique(), noun)
    pools = competitors.select(POOL).n_unique()
    return f"{counted(len(games), 'game')} among {among}" + f" in {pools:,} pools" * (pools > 1)


def summary(
    games: Games, problems: Problems, readings: Mapping[str, Sequence[str]], repeated: int
) -> str:
    table, origins, left_out = games.table, list(problems.origins.values()), problems.left_out
    files = counted(len(origins), "file") if origins[1:] else origins[0].name
    layouts = " and ".join(
        f"{description} ({', '.join(filter(None, columns))})" if any(columns) else description
        for description, columns in readings.items()
    )
    parts = [
        sizes(games),
        counted(int(table["drawn"].sum()), "draw"),
        f"{games.fixtures.height:,} unplayed",
        f"{len(games) - int(table['rated'].sum()):,} unrated",
    ]
    for what, name in (("a score", "margin"), ("a date", "date")):
        if 0 < (lacking := table[name].null_count()) < len(games):
            parts.append(f"{lacking:,} without {what}")
    for noun, columns in (("starter", "^.*_starter$"), ("condition", "^condition$")):
        if (told := table.select(columns)).width and (names := pl.concat(told).drop_nulls()).len():
            parts.append(counted(names.n_unique(), noun))
    if repeated:
        parts.append(f"{repeated:,} listed twice and counted once")
    parts += [f"{counted(count, reason)} left out" for reason, count in left_out.items() if count]
    return f"Read {files} as {layouts}: {', '.join(parts)}."

"""What a change adds, corrects and withdraws, in counts and by example, and whom it moves."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import polars as pl

from graphrank.core.games import ENDS, POOL
from graphrank.core.notes import inform
from graphrank.core.words import counted, listed, ordinal
from graphrank.merging.listings import in_words, uses
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.store.changes import Change
from graphrank.store.database import Database
from graphrank.store.edits import RESULT, SEEN_TO_DIFFER, UNSEEN, called, differences
from graphrank.store.ledger import LIVE
from graphrank.store.statements import statement

SHOWN, MOST_MOVES = 3, 20
PLAYED = (pl.col("state") == LIVE) & pl.col("sign").is_not_null()


class Report:
    def __init__(self, change: Change, listed_games: pl.DataFrame) -> None:
        """`listed_games` are those that the summary counts as the input's, changed or not."""
        self.change = change
        before, after = (side.games.filter(PLAYED) for side in (change.before, change.after))
        old = before.join(after, "key", "semi").sort("key")
        new = after.join(before, "key", "semi").sort("key")
        differing = differences(old, new).select(SEEN_TO_DIFFER).to_series()
        self._corrected = old.filter(differing), new.filter(differing)
        self._added = after.join(before, "key", "anti", maintain_order="left")
        self._withdrawn = before.join(after, "key", "anti", maintain_order="left")
        members = change.after.members
        counts = {
            "competitors": pl.Series(uses(listed_games, members.height) > 0).arg_true(),
            "games": listed_games.filter(PLAYED)["first"],
            "new": self._added["first"],
            "corrected": self._corrected[1]["first"],
            "withdrawn": self._withdrawn["first"],
            "fixtures": listed_games.filter(~PLAYED)["first"],
        }
        each = members.select(POOL).with_columns(
            pl.Series(name, np.bincount(rows, minlength=members.height))
            for name, rows in counts.items()
        )
        self.summary = each.group_by(POOL).sum().filter(pl.sum_horizontal(*counts) > 0).sort(POOL)

    def examples(self, most: int = SHOWN) -> list[str]:
        """A sentence for each kind of change, with the first few of that kind."""
        before, after = self.change.before.members, self.change.after.members
        old, new = self._corrected
        names = pl.DataFrame({"old": before["name"], "new": after["name"]})
        names = names.filter(pl.col("old") != pl.col("new")).unique(maintain_order=True)
        kinds = {
            "Added": (self._added, in_words(self._added[:most], after["name"])),
            "Corrected": (old, _corrections(old[:most], new[:most], before, after)),
            "Withdrawn": (self._withdrawn, in_words(self._withdrawn[:most], before["name"])),
            "Renamed": (names, [f"{was} to {now}" for was, now in names[:most].rows()]),
        }
        return [
            f"{kind}: {'; '.join(shown)}{f'; and {len(rows) - most:,} more' * (len(rows) > most)}."
            for kind, (rows, shown) in kinds.items()
            if shown
        ]

    def tell(self, renamed: Mapping[str, str] = {}, kept: int = 0) -> None:
        """With the files that take another's place, and the number of rows kept from before."""
        if renamed:
            inform("%s.", listed([f"{a} takes the place of {b}" for a, b in renamed.items()]))
        for sentence in self.examples():
            inform(sentence)
        if kept:
            inform("Kept %s from before.", counted(kept, "earlier row"))


def _corrections(
    old: pl.DataFrame, new: pl.DataFrame, before: pl.DataFrame, after: pl.DataFrame
) -> list[str]:
    pools = before.select(POOL)[old["first"]] != after.select(POOL)[new["first"]]
    changed = differences(old, new).drop(*ENDS, *UNSEEN, *RESULT, "date", strict=False)
    words, told = (in_words(old, before["name"]), in_words(new, after["name"])), []
    for was, now, flags in zip(*words, pools.hstack(changed).to_dicts(), strict=True):
        others = list(dict.fromkeys(called(name) for name, differs in flags.items() if differs))
        notes = [f"was {was}"] * (was != now) + [f"new {listed(others)}"] * bool(others)
        told.append(f"{now} ({', '.join(notes) or 'another competitor of that name'})")
    return told


@contextmanager
def telling_moves(database: Database, changes: Sequence[Change]) -> Iterator[None]:
    """Say how the ranking within this block moves those whose games have changed."""
    keys = [key for each in changes for key in each.after.members["key"].gather(each.involved())]
    if not 0 < len(keys) <= MOST_MOVES:
        yield
        return
    ranks = statement("ranks", method=DEFAULT_METHOD)
    before = {row["key"]: row["rank"] for row in database.read(ranks, keys=keys)}
    yield
    for now in filter(lambda row: row["rank"], database.read(ranks, keys=keys)):
        move = "new"
        if was := before.get(now["key"]):
            places = was - now["rank"]
            move = f"{'up' if places > 0 else 'down'} {abs(places)}" if places else "no change"
        inform("%s is now %s of %d (%s).", now["name"], ordinal(now["rank"]), now["among"], move)

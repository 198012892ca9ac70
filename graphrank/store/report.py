"""What a change adds, corrects and withdraws, in counts and by example."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphrank.core.games import ENDS, POOL
from graphrank.core.notes import inform
from graphrank.core.words import counted, listed
from graphrank.merging.listings import in_words, uses
from graphrank.merging.versions import Revision
from graphrank.store.changes import Change
from graphrank.store.edits import RESULT, UNSEEN, called, differences, facing
from graphrank.store.ledger import LIVE

SHOWN = 3
PLAYED = (pl.col("state") == LIVE) & pl.col("sign").is_not_null()


@dataclass(frozen=True)
class Report:
    change: Change
    summary: pl.DataFrame
    added: pl.DataFrame
    corrected: tuple[pl.DataFrame, pl.DataFrame]  # as they were, and as they are
    withdrawn: pl.DataFrame


def report(change: Change, listed_games: pl.DataFrame) -> Report:
    """`listed_games` are those that the summary counts as the input's, changed or not."""
    before, after = (side.games.filter(PLAYED) for side in (change.before, change.after))
    old = before.join(after, "key", "semi").sort("key")
    new = after.join(before, "key", "semi").sort("key")
    differing = (
        differences(old, facing(new, old))
        .drop(UNSEEN)
        .select(pl.any_horizontal(pl.all()))
        .to_series()
    )
    corrected = old.filter(differing), new.filter(differing)
    added = after.join(before, "key", "anti", maintain_order="left")
    withdrawn = before.join(after, "key", "anti", maintain_order="left")
    members = change.after.members
    counts = {
        "competitors": pl.Series(uses(listed_games, members.height) > 0).arg_true(),
        "games": listed_games.filter(PLAYED)["first"],
        "new": added["first"],
        "corrected": corrected[1]["first"],
        "withdrawn": withdrawn["first"],
        "fixtures": listed_games.filter(~PLAYED)["first"],
    }
    each = members.select(POOL).with_columns(
        pl.Series(name, np.bincount(rows, minlength=members.height))
        for name, rows in counts.items()
    )
    summary = each.group_by(POOL).sum().filter(pl.sum_horizontal(*counts) > 0).sort(POOL)
    return Report(change, summary, added, corrected, withdrawn)


def examples(found: Report, most: int = SHOWN) -> list[str]:
    """A sentence for each kind of change, with the first few of that kind."""
    before, after = found.change.before.members, found.change.after.members
    old, new = found.corrected
    names = pl.DataFrame({"old": before["name"], "new": after["name"]}).unique(maintain_order=True)
    names = names.filter(pl.col("old") != pl.col("new"))
    kinds = {
        "Added": (found.added, in_words(found.added[:most], after["name"])),
        "Corrected": (old, _corrections(old[:most], new[:most], before, after)),
        "Withdrawn": (found.withdrawn, in_words(found.withdrawn[:most], before["name"])),
        "Renamed": (names, [f"{was} to {now}" for was, now in names[:most].rows()]),
    }
    return [
        f"{kind}: {'; '.join(shown)}{f'; and {len(rows) - most:,} more' * (len(rows) > most)}."
        for kind, (rows, shown) in kinds.items()
        if shown
    ]


def tell(found: Report, revision: Revision | None = None) -> None:
    if revision and revision.renamed:
        inform("%s.", listed([f"{a} takes the place of {b}" for a, b in revision.renamed.items()]))
    for sentence in examples(found):
        inform(sentence)
    if revision and revision.kept:
        inform("Kept %s from before.", counted(revision.kept, "earlier row"))


def _corrections(
    old: pl.DataFrame, new: pl.DataFrame, before: pl.DataFrame, after: pl.DataFrame
) -> list[str]:
    pools = before.select(POOL)[old["first"]] != after.select(POOL)[new["first"]]
    changed = differences(old, facing(new, old)).drop(*ENDS, *UNSEEN, *RESULT, "date", strict=False)
    words, told = (in_words(old, before["name"]), in_words(new, after["name"])), []
    for was, now, flags in zip(*words, pools.hstack(changed).to_dicts(), strict=True):
        others = list(dict.fromkeys(called(name) for name, differs in flags.items() if differs))
        notes = [f"was {was}"] * (was != now) + [f"new {listed(others)}"] * bool(others)
        told.append(f"{now} ({', '.join(notes) or 'another competitor of that name'})")
    return told

"""`Draft`: a listing's rows while they are being cleaned and checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphrank.reading.headings import OF_A_GAME, SIDE_ROLES
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.problems import Problems
from graphrank.reading.values import FLAGS, WON_BY, alike, each_value, label, lookup, number, worded

WORD = pl.col("word")


@dataclass
class Draft:
    cells: pl.DataFrame  # by role, as the layout listed them
    lead: Lead
    pool: Mapping[str, str | None]  # names for the parts of the pool that the cells lack
    problems: Problems
    bad: pl.Series  # whether each row is

    def __contains__(self, role: str) -> bool:
        return role in self.cells

    def refuse(self, rows: pl.Series, cause: str, *roles: str) -> None:
        """Mark rows as bad, for the fault of these roles, whose cells fill the {} in `cause`."""
        if not (fresh := rows.fill_null(False) & ~self.bad).any():
            return
        shown = [pl.col(role).cast(pl.String).fill_null("").str.strip_chars() for role in roles]
        self.problems.add(self.cells.filter(fresh), pl.format(cause, *shown[: cause.count("{}")]))
        self.bad |= fresh
        outcomes = [role for role in RESULTS if role in self] + ["side"] * (self.lead == "winner")
        for role in (role for role in roles if role in self and outcomes != [role]):
            if role == "first_score":
                self.problems.blamed["scores"] = [f"{s}_score" for s in SIDE_ROLES[self.lead]]
            elif role in OF_A_GAME:
                self.problems.blamed[f"{role} column"] = [role]

    def read(self, role: str, meaning: pl.Expr, fault: str, *, none: str = "^$") -> pl.Series:
        """A role's cells by the `meaning` of their WORD. A cell without one is a bad row, unless
        it is blank or matches `none`."""
        values, index = worded(self.cells[role])
        meanings = values.select(meaning).to_series()
        unread = meanings.is_null() & ~values["word"].str.contains(none)
        self.refuse(unread.gather(index), f"'{{}}' {fault}", role)
        return meanings.gather(index)

    def numbers(
        self, *roles: str, noun: str, read: Callable[[pl.Expr], pl.Expr] = number, none: str = "^$"
    ) -> list[pl.Series]:
        """Columns that spell their numbers alike, such as two sides' scores."""
        texts = pl.concat([self.cells[role].cast(pl.String).alias("text") for role in roles])
        if texts.str.strip_suffix(".0").cast(pl.UInt32, strict=False).count() == texts.count():
            return self.cells.select(roles).cast(pl.Float64).get_columns()
        values, index = worded(texts)
        amounts = values.select(read(WORD)).to_series()
        amounts = amounts.set(amounts < 0, None)
        unread = amounts.is_null() & ~values["word"].str.contains(none)
        for role, rows in (parts := [*zip(roles, np.split(index, len(roles)), strict=True)]):
            fault = f"'{{}}' is no {noun}: write a plain number, not below 0"
            self.refuse(unread.gather(rows), fault, role)
        return [amounts.gather(rows).alias(role) for role, rows in parts]

    def flags(self, role: str, **more: bool) -> pl.Series:
        meaning = lookup(WORD, FLAGS | more, pl.Boolean)
        return self.read(role, meaning, f"in the {role} column is neither true nor false")

    def labels(self, role: str, read: Callable[[pl.Expr], pl.Expr] = label) -> pl.Series:
        return each_value(self.cells[role], read)

    def side_named(self, role: str, *, among: bool = False) -> pl.Series:
        """1 where the role's cell is the first side's name or id, -1 the second's, else null.
        With `among` the cell may list several names, and gives 0 if it has both sides."""
        named = self.labels(role, lambda text: alike(text.str.replace(f"(?i){WON_BY}", "")))
        sides = [
            pl.when(named == self.labels(name, alike)).then(pl.lit(sign, pl.Int8))
            for side, sign in zip(SIDES, (1, -1), strict=True)
            for name in (side, f"{side}_id")
            if name in self
        ]
        if among and named.str.contains("[/,;]| and ").any():
            hosts = named.str.replace_all(" ?[,;] ?(and )?| and ", "/").str.split("/")
            first, second = (hosts.list.contains(pl.lit(self.labels(s, alike))) for s in SIDES)
            sides.append(pl.when(first | second).then(first.cast(pl.Int8) - second.cast(pl.Int8)))
        return pl.select(pl.coalesce(sides)).to_series()

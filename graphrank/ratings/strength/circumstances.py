"""What starters, conditions and ages add to a side. Each kind is a few further unknowns, or terms.

`who`, `sign` and `day` are those of a `Window`, and a `told` has columns of `CIRCUMSTANCES`.
"""

import numpy as np
import polars as pl

from graphrank.core.games import folded, optional
from graphrank.core.sparse import Floats, Ints, totals

STARTER, CONDITION = ("first_starter", "second_starter"), ("condition", "condition")
UNTOLD, NEW = range(2)  # the labels that come before those of the names
MONTH, YEAR = 30.0, 365.0
FEW_GAMES = 3
SLOPE_SIZE = 3.0  # the prior deviation of the slope on strangeness, over that of a part
FAVOUR = 4  # the power of a starter's share of the latest games, in the usual line-up
PRIME, AGE_UNIT = 26, 5  # years


class Labelled:
    """A starter has one part, whoever he plays for. A condition has one for each competitor.

    After these terms come one for any new part, and the slope on how strange a label is to a side.
    `term` and `sign` have a column for each game: a row for each row of `who`, then the slope's.
    """

    def __init__(
        self, columns: tuple[str, str], told: pl.DataFrame, who: Ints, sign: Floats, day: Floats
    ) -> None:
        self.columns = columns
        spelt = pl.concat(self._sides(told)).drop_nulls().unique()
        self.names = pl.select(folded(pl.lit(spelt)).unique().sort()).to_series()
        self._labels = len(self.names) + 2
        pair = self._pairs(told, who)  # a number for each competitor with each label
        self.pairs, place = np.unique(pair, return_inverse=True)
        self._place, self._keys = place.reshape(pair.shape), np.unique(self._key(self.pairs))
        self.size = len(self._keys) + 2
        days, met = np.broadcast_to(day, who.shape)[sign != 0], pair[sign != 0]
        self._shares = {
            memory: [Tally(keys, days, memory) for keys in (met, met // self._labels)]
            for memory in ((MONTH, YEAR) if columns == STARTER else (YEAR,))
        }
        self._experience = Tally(self._key(met), days, 4 * YEAR)
        self.term, self.sign = self._terms(pair, sign, day)

    def terms(
        self, told: pl.DataFrame, who: Ints, sign: Floats, day: Floats | float
    ) -> tuple[Ints, Floats]:
        """`term` and `sign` for any games, from those before their day."""
        return self._terms(self._pairs(told, who), sign, day)

    def usual(self, values: Floats, day: float, size: int) -> Floats:
        """What these values of the terms add to each competitor, as it usually lines up."""
        if self.columns != STARTER:
            return np.zeros(size)
        owner, label = np.divmod(self.pairs, self._labels)
        favour = self._share(self.pairs, day, MONTH) ** FAVOUR * self._has_met(self.pairs, day)
        added = values[self._part(self.pairs)] + values[-1] * self._strangeness(self.pairs, day)
        whole = totals(owner, favour * added * (label != UNTOLD), size)
        return whole / np.maximum(totals(owner, favour, size), 1e-300)

    def of_starters(self, values: Floats, day: float) -> tuple[Ints, Floats]:
        """For each of `names`: its term, and what it adds to a side of which it is the regular."""
        part = self._part(labels := np.arange(2, self._labels))
        return part, values[part] + values[-1] * SLOPE_SIZE * self._newness(labels, day)

    def explained(self, messages: Floats, games: slice, period: Ints, blocks: Floats) -> Floats:
        """Of the precision that the games give each term, what its sides' own abilities take up."""
        place = self._place[:, games] + len(self.pairs) * period
        told = totals(place.ravel(), messages[:-1].ravel(), len(blocks) * len(self.pairs))
        told = told.reshape(len(blocks), len(self.pairs))
        own = np.einsum("kln,ln->kn", blocks.take(self.pairs // self._labels, axis=2), told)
        return totals(self._part(self.pairs), (told * own).sum(axis=0), self.size)

    def _terms(self, pair: Ints, sign: Floats, day: Floats | float) -> tuple[Ints, Floats]:
        sign = sign * (pair % self._labels != UNTOLD)
        return (
            np.vstack([self._part(pair), np.full(pair.shape[1], self.size - 1)]),
            np.vstack([sign, (sign * self._strangeness(pair, day)).sum(axis=0)]),
        )

    def _strangeness(self, pair: Ints, day: Floats | float) -> Floats:
        return SLOPE_SIZE * (1 - self._share(pair, day, YEAR) + self._newness(pair, day))

    def _newness(self, pair: Ints, day: Floats | float) -> Floats:
        return FEW_GAMES / (FEW_GAMES + self._experience.before(self._key(pair), day))

    def _share(self, pair: Ints, day: Floats | float, memory: float) -> Floats:
        """Of its competitor's games, those with this label; all, if it has had none."""
        own, every = self._shares[memory]
        return (own.before(pair, day) + 1e-30) / (every.before(pair // self._labels, day) + 1e-30)

    def _has_met(self, pair: Ints, day: float) -> np.ndarray:
        return self._shares[YEAR][0].before(pair, day) > 1e-30

    def _part(self, pair: Ints) -> Ints:
        place = np.searchsorted(self._keys, key := self._key(pair))
        return np.where(self._keys.take(place, mode="clip") == key, place, len(self._keys))

    def _key(self, pair: Ints) -> Ints:
        return pair % self._labels if self.columns == STARTER else pair

    def _sides(self, told: pl.DataFrame) -> list[pl.Series]:
        return [told.with_columns(name=optional(told, n, pl.String))["name"] for n in self.columns]

    def _pairs(self, told: pl.DataFrame, who: Ints) -> Ints:
        sides = pl.concat(self._sides(told))
        spelt, numbers = sides.drop_nulls().unique(), np.arange(2, self._labels)
        label = pl.select(folded(pl.lit(spelt)).replace_strict(self.names, numbers, default=NEW))
        labels = sides.replace_strict(spelt, label.to_series(), default=UNTOLD).to_numpy()
        labels = labels.reshape(2, -1)
        return np.asarray(who * self._labels + np.repeat(labels, len(who) // 2, axis=0))


class Ageing:
    """Slopes on age and on its square, by which the young improve and the old decline.

    Only the best play when very young or old, which would hide that. So the square of the age at
    one's first game has a slope too.
    """

    size = 3

    def __init__(self, ages: Floats, who: Ints, sign: Floats, day: Floats) -> None:
        # A competitor's first age tells its birth, so that no later game changes it.
        ages = np.repeat(ages, len(who) // 2, axis=0)
        told, days = (sign != 0) & ~np.isnan(ages), np.broadcast_to(day, who.shape)
        self._since, self._born = np.full((2, who.max() + 1), np.inf)
        np.minimum.at(self._since, who[told], days[told])
        first = told & (days == self._since[who])
        np.minimum.at(self._born, who[first], (days - YEAR * ages)[first])
        self.term = np.broadcast_to(np.arange(self.size)[:, None], (self.size, len(day)))
        self.sign = (sign * self._curve(who, day)).sum(axis=1)

    def usual(self, values: Floats, day: float, size: int) -> Floats:
        added = values @ self._curve(np.arange(len(self._born)), day - 1)
        return np.pad(added, (0, size - len(added)))

    def _curve(self, who: Ints, day: Floats | float) -> Floats:
        since = np.minimum(self._since[who], day)
        ages = (np.array(np.broadcast_arrays(day, since)) - self._born[who]) / YEAR
        now, first = np.clip((ages - PRIME) / AGE_UNIT, -4, 4) * (self._since[who] <= day)
        return np.array([now, now**2 - first**2, first**2])


class Tally:
    """Games by key, each of which fades over `memory` days."""

    def __init__(self, keys: Ints, days: Floats, memory: float) -> None:
        self._first, self._last, self._memory = days.min(), days.max() + 1, memory
        self._line = np.sort(self._place(keys, days))
        self._sums = np.append(-np.inf, np.logaddexp.accumulate(self._line))

    def before(self, keys: Ints, day: Floats | float) -> Floats:
        place = self._place(keys, np.clip(day, self._first, self._last))
        return np.asarray(np.exp(self._sums[np.searchsorted(self._line, place)] - place))

    def _place(self, keys: Ints, days: Floats | float) -> Floats:
        """On one line of time, where keys lie so far apart that nothing of one reaches the next."""
        span = self._last - self._first + 200 * self._memory
        return np.asarray((keys * span + days) / self._memory)

"""Two models of a committee: weighted sums fitted to past ones, and Dutta and Jacobson's tree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.forecast.logistic import fit_logistic
from graphrank.analysis.tournaments.resumes import resumes
from graphrank.analysis.tournaments.seeds import seeds_in
from graphrank.analysis.tournaments.starts import regular_season
from graphrank.core.choosing import rows_listed
from graphrank.core.errors import InputError
from graphrank.core.games import Games
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.core.narrowing import narrow, season_names
from graphrank.core.results import Result

FIGURES = (
    pl.col("rpi").log().alias("log_rpi"),
    pl.col("power").log().alias("log_power"),
    pl.col("above_bubble"),
    pl.col("good_wins"),
    pl.col("top_100_wins"),
    pl.col("in_conference"),
)
CONTENDERS = 110  # by RPI rank; the rest are too easy a call to teach anything
PRECISION = 10.0  # of the prior on each weight, in the figure's standard deviations


@dataclass(frozen=True, repr=False)
class Selector(Result):
    """Weights for `FIGURES`. A difference of sums is the log odds that one team is preferred."""

    selecting: Sequence[float]
    seeding: Sequence[float]
    seasons: Sequence[str]  # those it was fitted on

    def merit(self, teams: pl.DataFrame) -> Floats:
        return np.asarray(_figures(teams) @ self.selecting)

    def standing(self, teams: pl.DataFrame) -> Floats:
        return np.asarray(_figures(teams) @ self.seeding)


# Fitted on the men's Division I fields; `python -m benchmarks selection` fits them again.
COMMITTEE = Selector(
    selecting=(-1.043, -1.095, 0.582, 1.184, 0.272, 10.207),
    seeding=(-0.73, -0.95, 0.575, 0.776, 0.063, 2.403),
    seasons=tuple(map(str, [*range(2003, 2012), *range(2017, 2020)])),
)


def fit_selector(
    games: Games,
    fields: pl.DataFrame,
    without: Iterable[str | int],
    barred: pl.DataFrame,
    power: str | None,
) -> Selector:
    """Fit to the real `fields`, over all their seasons with games but those `without`."""
    listed = set(fields["season"]) - set(map(str, without))
    seasons = season_names(games, listed)
    if not seasons:
        raise InputError(
            "No other season has both games and seeds to fit on. Add earlier seasons' games, "
            "and give the seeds a season column."
        )
    chosen, seeded, contenders = [], [], []
    for season in seasons:
        own = narrow(games, {"season": season})
        field = seeds_in(own, fields)
        teams = (
            resumes(regular_season(own), power)
            .join(field.select("id", "seed"), "id", "left", maintain_order="left")
            .filter(~pl.col("id").is_in(rows_listed(own, barred)["id"].implode()))
        )
        figures = _figures(teams)
        seed = teams["seed"].cast(pl.Float64).fill_null(np.inf).to_numpy()
        contending = (teams["rpi"] <= CONTENDERS).to_numpy()
        at_large = np.isfinite(seed) & ~teams["champion"].to_numpy()
        # The better half of the at-large teams were never in doubt.
        late = at_large & (seed >= np.median(seed[at_large] if at_large.any() else 0))
        chosen.append(_differences(figures, late[:, None] & (contending & np.isinf(seed))))
        seeded.append(_differences(figures, (seed[:, None] < seed) & np.isfinite(seed)))
        contenders.append(figures[contending])
    spread = np.vstack(contenders).std(axis=0).clip(1e-9)
    return Selector(_weights(chosen, spread), _weights(seeded, spread), tuple(seasons))


def _figures(teams: pl.DataFrame) -> Floats:
    return teams.select(FIGURES).to_numpy().astype(np.float64)


def _differences(figures: Floats, preferred: Bools) -> Floats:
    better, worse = np.nonzero(preferred)
    return figures[better] - figures[worse]


def _weights(differences: Sequence[Floats], spread: Floats) -> tuple[float, ...]:
    pairs = np.vstack(differences) / spread
    weights = fit_logistic(pairs, np.ones(len(pairs)), np.zeros(len(spread)), PRECISION)
    return tuple((weights / spread).round(3).tolist())


class Edge(NamedTuple):
    """One team's advantage over another; each field is a column of the resumes."""

    rpi: Floats
    power: Floats
    quality: Floats
    top_100_games: Floats
    last_12: Floats
    schedule: Floats


RANKS = ("rpi", "power", "schedule")  # in these, less is better
RULES: tuple[tuple[str, Callable[[Edge], Bools]], ...] = (
    ("RPI rank better by over 45", lambda edge: edge.rpi > 45),
    ("quality higher by over 2", lambda edge: edge.quality > 2),
    ("RPI rank better by over 30", lambda edge: edge.rpi > 30),
    ("RPI and power ranks better by over 12", lambda edge: (edge.rpi > 12) & (edge.power > 12)),
    ("power rank better by over 18", lambda edge: edge.power > 18),
    ("over 5 more games against the top 100", lambda edge: edge.top_100_games > 5),
    (
        "last 12 games better by over 3, with RPI ranks under 15 apart",
        lambda edge: (edge.last_12 > 3) & (abs(edge.rpi) < 15),
    ),
    ("schedule rank better by over 90", lambda edge: edge.schedule > 90),
    ("RPI rank better by over 15", lambda edge: edge.rpi > 15),
    ("higher quality", lambda edge: edge.quality > 0),
    ("better power rank", lambda edge: edge.power > 0),
)


def verdicts(resumes: pl.DataFrame) -> Ints:
    """At [i, j], the number of the rule by which i beats j; negative if j wins; 0 if level."""
    figures = resumes.select(Edge._fields).cast(pl.Float32).with_columns(-pl.col(RANKS))
    edge = Edge(*(column[:, None] - column for column in figures.to_numpy().T))
    verdict = np.zeros(edge.rpi.shape, np.int8)
    for number, (_, holds) in reversed(list(enumerate(RULES, 1))):
        won = holds(edge)
        verdict[won], verdict[won.T] = number, -number
    return verdict


def by_victories(resumes: pl.DataFrame) -> pl.DataFrame:
    """Best first, with `victories` over the others: the tree is not transitive, so cannot sort."""
    won = verdicts(resumes) > 0
    victories = won.sum(axis=1)
    among_tied = (won & (victories[:, None] == victories)).sum(axis=1)
    order = np.lexsort((resumes["rpi"], resumes["power"], -among_tied, -victories))
    return resumes.with_columns(victories=victories)[order]

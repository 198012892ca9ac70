"""Ratings of less than a whole side: its starter, its attack and defence, and one condition."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.ratings.rating import Rating
from graphrank.ratings.strength.circumstances import CONDITION, STARTER, Labelled
from graphrank.ratings.strength.posterior import Posterior


def starters(belief: Posterior) -> pl.DataFrame | None:
    """The `key` of each, and the `score` and `sd` of what he adds to a side as its regular."""
    if not (found := _kind(belief, STARTER)):
        return None
    (kind, span), fit = found, belief.fit
    term, added = kind.of_starters(fit.terms.values[span], belief.last_day + 1)
    variance = fit.noise / (1 / fit.terms.variances + fit.terms.shown)[span][term]
    unit = fit.scale.unit
    return pl.DataFrame({"key": kind.names, "score": unit * added, "sd": unit * np.sqrt(variance)})


def under(condition: str, rating: Rating, belief: Posterior) -> Rating:
    """With each node's part for this condition, again as a lead over the average competitor."""
    if not (found := _kind(belief, CONDITION)):
        return rating
    (kind, span), fit = found, belief.fit
    everyone = np.tile(np.arange(fit.window.size), (2, 1))
    told = pl.repeat(condition, fit.window.size, eager=True).to_frame("condition")
    term, sign = kind.terms(told, everyone, np.array([[1.0], [0.0]]), belief.last_day + 1)
    added = (sign * fit.terms.values[span][term]).sum(axis=0)
    added = fit.scale.unit * (fit.window.members @ (added - belief.shares @ added))
    doubt = (
        fit.scale.unit**2
        * fit.noise
        * (fit.window.members @ (1 / fit.terms.sureness[span][term[0]]))
    )
    columns = {**rating.columns, "sd": np.sqrt(rating.columns["sd"] ** 2 + doubt)}
    return replace(rating, scores=rating.scores + added * belief.has_played, columns=columns)


def with_attack_and_defence(rating: Rating, belief: Posterior) -> Rating:
    if not (scoring := belief.scoring()):
        return rating
    attack, defence = scoring.against_average(rating.scores)
    return replace(rating, columns={**rating.columns, "attack": attack, "defence": defence})


def _kind(belief: Posterior, columns: tuple[str, str]) -> tuple[Labelled, slice] | None:
    kinds = belief.fit.terms.kinds
    return next(
        ((k, at) for k, at in kinds if isinstance(k, Labelled) and k.columns == columns), None
    )

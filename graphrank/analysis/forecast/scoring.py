"""Scores of forecasts, and tests of whether their differences are more than luck."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt

import numpy as np
import polars as pl
from scipy.special import bdtrc, ndtr

from graphrank.core.errors import InputError
from graphrank.core.games import POOL, optional
from graphrank.core.interface import worded
from graphrank.core.options import several

GROUPINGS = (*POOL, "event")
DECIDED = pl.col("outcome") != 0.5
# The chance that was given to what happened.
GIVEN = 1 - (pl.col("outcome") - pl.col("probability")).abs()
CORRECT = pl.col("known") & (GIVEN > 0.5)
LOG_LOSS = -GIVEN.clip(1e-15).log()
WON, LOST = pl.col("outcome") == 1, pl.col("outcome") == 0
THREE_WAY = -pl.when(WON).then("win").when(LOST).then("loss").otherwise("draw").clip(1e-15).log()
# The ranked probability score: a draw lies between a win and a loss, so it misses either by less.
RPS = ((pl.col("win") - WON) ** 2 + (pl.col("loss") - LOST) ** 2) / 2


def score_games(
    predictions: pl.DataFrame, by: str | Sequence[str], benchmark: float | None
) -> pl.DataFrame:
    """Score the rows of `backtest_games`, per method and per value of the columns in `by`."""
    groups = _groups(by)
    if benchmark is not None and not 0 < benchmark < 1:
        raise InputError(f"The benchmark is a share between 0 and 1, not {benchmark:g}.")
    counted = DECIDED, DECIDED & CORRECT, DECIDED & ~pl.col("known")
    games, correct, unknown = (each.sum().cast(pl.Int64) for each in counted)
    scores = predictions.group_by("method", *groups, maintain_order=True).agg(
        games=games,
        correct=correct,
        wrong=games - correct - unknown,
        unknown=unknown,
        accuracy=correct / games,
        accuracy_predicted=correct / (games - unknown),
        accuracy_random=(correct + unknown / 2) / games,
        c_at_1=(correct + unknown * correct / games) / games,
        log_loss=LOG_LOSS.filter(DECIDED).mean(),
        brier=((1 - GIVEN) ** 2).filter(DECIDED).mean(),
        draws=(~DECIDED).sum().cast(pl.Int64),
        margin_error=(pl.col("margin") - pl.col("actual_margin")).abs().mean(),
        log_loss_3way=THREE_WAY.mean(),
        rps=RPS.mean(),
        score_log_loss=-optional(predictions, "score_chance", pl.Float64).clip(1e-15).log().mean(),
    )
    if benchmark is not None:
        z = (scores["accuracy"] - benchmark) / sqrt(benchmark * (1 - benchmark))
        scores = scores.with_columns(p_benchmark=ndtr(-(z * scores["games"].sqrt()).to_numpy()))
    scores = scores.fill_nan(None)
    return scores.sort(groups, maintain_order=True) if groups else scores


def paired_tests(predictions: pl.DataFrame, by: str | Sequence[str]) -> pl.DataFrame:
    """Test each pair of methods in the rows of `backtest_games`, the more accurate one first."""
    if predictions["method"].n_unique() < 2:
        remedy = worded(cli="Give --method again.", python="Backtest a list of them.")
        raise InputError(f"A paired test needs two methods. {remedy}")
    groups = _groups(by)
    scored = predictions.with_columns(correct=CORRECT & DECIDED, log_loss=LOG_LOSS, rps=RPS)
    scored = scored.filter(DECIDED.any().over(groups) if groups else DECIDED.any())
    if scored.is_empty():
        raise InputError("Every game was drawn, so there is nothing to test. Widen the dates.")
    rows = []
    for part in scored.partition_by(groups) if groups else [scored]:
        ordered = sorted(part.partition_by("method"), key=lambda own: -own["correct"].sum())
        labels = {name: part[name][0] for name in groups}
        rows += [labels | _test(one, other) for one, other in combinations(ordered, 2)]
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)


def _test(one: pl.DataFrame, other: pl.DataFrame) -> dict[str, object]:
    rps_saved, p_rps = _saved(one["rps"], other["rps"])
    one, other = one.filter(DECIDED), other.filter(DECIDED)
    log_loss_saved, p_log_loss = _saved(one["log_loss"], other["log_loss"])
    games = one.height
    ahead = int((one["correct"] & ~other["correct"]).sum())
    behind = int((other["correct"] & ~one["correct"]).sum())
    pooled = (int(one["correct"].sum()) + int(other["correct"].sum())) / (2 * games)
    spread = sqrt(2 * games * pooled * (1 - pooled))
    return {
        "method": one["method"][0],
        "other": other["method"][0],
        "games": games,
        "only_method": ahead,
        "only_other": behind,
        "p_pooled": float(ndtr((behind - ahead) / spread)) if spread else 0.5,
        "p_paired": min(1.0, 2 * float(bdtrc(ahead - 1, ahead + behind, 0.5))) if ahead else 1.0,
        "log_loss_saved": log_loss_saved,
        "p_log_loss": p_log_loss,
        "rps_saved": rps_saved,
        "p_rps": p_rps,
    }


def _saved(one: pl.Series, other: pl.Series) -> tuple[float, float]:
    """By how much the first losses are lower on average, and the p-value of a paired z-test."""
    saved = (other - one).to_numpy()
    error = saved.std(ddof=1) / sqrt(len(saved)) if len(saved) > 1 else np.nan
    return float(saved.mean()), 2 * float(ndtr(-abs(saved.mean()) / error)) if error > 0 else np.nan


def _groups(by: str | Sequence[str]) -> list[str]:
    groups = list(dict.fromkeys(several(by)))
    if strange := set(groups) - set(GROUPINGS):
        raise InputError(f"Scores cannot go by '{min(strange)}'. Use {', '.join(GROUPINGS)}.")
    return groups

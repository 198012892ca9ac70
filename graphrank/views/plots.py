"""The pictures that commands can save."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from graphrank.core.atomic import File, check_folder, replacing
from graphrank.core.errors import GraphrankError, InputError
from graphrank.core.games import POOL
from graphrank.core.notes import warn
from graphrank.core.safe_text import printable
from graphrank.views.prospects import in_a_cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
MOST_ROWS = 60
MOST_PANELS = 12
MOST_LINES = 20
MOST_EVEN_PLACES = 40  # beyond so many, an even scale of ranks would hide the top
BLUE, GREY = "#1d4f91", "#8a94a3"
IN_A_CELL: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8}
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as $x$ is not a formula
    "text.usetex": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e1e5eb",
    "legend.frameon": False,
    "font.size": 9,
}


def check_plot(path: File) -> None:
    """Refuse what `save_plot` would, before the work that the plot is to show."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"Cannot tell how to draw '{path}'. End its name in {', '.join(FORMATS)}.")
    check_folder(Path(path))
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise GraphrankError('Plots need matplotlib. Run: pip install ".[plots]"') from None


def plotter(kind: str, path: File | None) -> Callable[[pl.DataFrame], None]:
    """A function that draws records in `path`, if given. A bad path is refused before the work."""
    if not path:
        return lambda _: None
    check_plot(path)
    return lambda records: save_plot(kind, records, path)


def save_plot(kind: str, frame: pl.DataFrame, path: File) -> None:
    """Draw the records of a command as PNG, SVG or PDF. `kind` is a key of `PLOTS`."""
    check_plot(path)
    if kind not in PLOTS:
        raise InputError(f"There is no plot '{kind}'. Choose from: {', '.join(PLOTS)}.")
    if frame.is_empty():
        raise InputError("There are no results to plot.")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(STYLE), warnings.catch_warnings(), replacing(Path(path)) as draft:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(layout="constrained")
        PLOTS[kind](figure, frame)
        figure.savefig(draft, dpi=150)


def _backtest(figure: Figure, frame: pl.DataFrame) -> None:
    frame = _at_most(frame, MOST_ROWS)
    accuracy = pl.col("accuracy")
    frame = frame.with_columns(accuracy_se=(accuracy * (1 - accuracy) / pl.col("games")).sqrt())
    headings = {
        "accuracy": "Accuracy (higher is better)",
        "log_loss": "Log loss (lower is better)",
        "brier": "Brier score (lower is better)",
    }
    _dots(figure, frame, headings)
    figure.suptitle("Forecasts of unseen games, with 95% intervals on accuracy")


def _schedule(figure: Figure, frame: pl.DataFrame) -> None:
    headings = {
        "rank_error": "Mean error in places (lower is better)",
        "conference_bias": "Places gained in a strong conference (0 is fair)",
    }
    _dots(figure, _at_most(frame, MOST_ROWS), headings)
    figure.suptitle("Recovering known strengths on this schedule, with 95% intervals")


def _dots(figure: Figure, frame: pl.DataFrame, headings: dict[str, str]) -> None:
    """A row per record and a panel per figure, with bars from its column `<figure>_se`."""
    headings = {name: text for name, text in headings.items() if frame[name].count()} or headings
    figure.set_size_inches(2 + 3 * len(headings), 1.3 + 0.28 * frame.height)
    panels = figure.subplots(1, len(headings), sharey=True, squeeze=False)[0]
    for axes, (name, heading) in zip(panels, headings.items(), strict=True):
        error = frame.get_column(f"{name}_se", default=None)
        reach = None if error is None else 1.96 * error.cast(pl.Float64).to_numpy()
        values = frame[name].cast(pl.Float64).to_numpy()
        axes.errorbar(values, range(frame.height), xerr=reach, fmt="o", color=BLUE, ecolor=GREY)
        axes.set_xlabel(heading)
        axes.locator_params("x", nbins=5)
        axes.grid()
    panels[0].set_yticks(range(frame.height), _labels(frame, *POOL, "event", "method"))
    panels[0].set_ylim(frame.height - 0.5, -0.5)


def _calibration(figure: Figure, frame: pl.DataFrame) -> None:
    figure.set_size_inches(5.5, 5.5)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=1, linestyle="--")
    # `probability` is a chance of winning if the game is decided.
    decided = frame.filter(pl.col("outcome") != 0.5, pl.col("probability").is_not_nan())
    lines, names = [], []
    for (method,), games in decided.group_by("method", maintain_order=True):
        count = int(np.clip(games.height // 50, 2, 20))
        bin_ = (pl.col("probability").rank("min") - 1).cast(pl.Int64) * count // games.height
        bins = games.group_by(bin=bin_).agg(pl.mean("probability", "outcome")).sort("bin")
        lines += axes.plot(bins["probability"], bins["outcome"], "o-", markersize=4)
        names.append(f"{_label(method)} ({games.height:,} games)")
    # Named afterwards, as matplotlib before 3.10 drops a label that starts with an underscore.
    legend = axes.legend(lines, [""] * len(lines), loc="upper left")
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    axes.set(xlabel="Forecast chance of winning", ylabel="Share won", aspect="equal")
    axes.set_title("Calibration: on the diagonal, a chance means what it says")
    axes.grid()


def _dominance(figure: Figure, frame: pl.DataFrame) -> None:
    frame = _at_most(frame, MOST_ROWS)
    figure.set_size_inches(8, 1.3 + 0.3 * frame.height)
    axes = figure.subplots()
    shares = (frame["dominant"] / frame["patterns"] * 100).fill_null(0).fill_nan(0)
    counts = [
        "not counted" if dominant is None else f"{dominant:,} of {patterns:,}"
        for dominant, patterns in frame.select("dominant", "patterns").rows()
    ]
    axes.bar_label(axes.barh(range(frame.height), shares, color=BLUE), counts, padding=4)
    cases = [
        f"{_label(method)}: {teams} teams, {links} link{'s' * (links != 1)} each"
        for method, teams, links in frame.select("method", "teams", "links").rows()
    ]
    axes.set_yticks(range(frame.height), cases)
    axes.set(xlim=(0, 100), ylim=(frame.height - 0.5, -0.5), xlabel="Link patterns (%)")
    axes.grid(axis="x")
    figure.suptitle("How often the league that wins every link is ranked wholly above the other")


def _leagues(figure: Figure, frame: pl.DataFrame) -> None:
    cases = _at_most(frame.select("method", "weight").unique(maintain_order=True), MOST_PANELS)
    leagues, patterns = (
        _at_most(frame.select(name).unique(maintain_order=True), MOST_ROWS)[name].to_list()
        for name in ("league", "pattern")
    )
    height = 0.4 + cases.height * (0.8 + 0.28 * len(leagues))
    figure.set_size_inches(max(6, 2 + 0.5 * len(patterns)), height)
    panels = figure.subplots(cases.height, squeeze=False)[:, 0]
    for axes, (method, weight) in zip(panels, cases.rows(), strict=True):
        cells = frame.filter(method=method, weight=weight)
        colours = np.ones((len(leagues), len(patterns), 3))
        shown = cells.filter(pl.col("league").is_in(leagues), pl.col("pattern").is_in(patterns))
        for league, pattern, chi2, fit in shown["league", "pattern", "chi2", "fits"].rows():
            row, column = leagues.index(league), patterns.index(pattern)
            colours[row, column] = (0.74, 0.84, 0.95) if fit else (0.99, 0.83, 0.68)
            axes.text(column + 0.5, row + 0.5, f"{chi2:.1f}", **IN_A_CELL)
        axes.pcolormesh(colours, edgecolors="white")
        _label_cells(axes, leagues, patterns)
        fits = f"{cells['fits'].sum()} of {cells.height} fit"
        axes.set_title(f"{_label(method)}, link weight {weight:g}: {fits}", loc="left")
    figure.suptitle("Chi-squared between rank and ability, by league and link pattern; blue fits")


def _label_cells(axes: Axes, rows: Sequence[object], columns: Sequence[object]) -> None:
    axes.set_xticks(np.arange(len(columns)) + 0.5, map(_label, columns))
    axes.set_yticks(np.arange(len(rows)) + 0.5, map(_label, rows))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _places(figure: Figure, frame: pl.DataFrame) -> None:
    frame = _at_most(frame, MOST_ROWS)
    chances = np.zeros((frame.height, min(MOST_ROWS, max(map(len, frame["places"])))))
    for row, own in zip(chances, frame["places"], strict=True):
        row[: len(own)] = own[: len(row)]
    figure.set_size_inches(2.2 + 0.36 * chances.shape[1], 1 + 0.3 * frame.height)
    axes = figure.subplots()
    axes.pcolormesh(np.sqrt(chances), cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for row, column in np.argwhere(chances >= 0.005):
        chance = chances[row, column]
        ink = "white" if chance > 0.35 else "black"
        axes.text(column + 0.5, row + 0.5, in_a_cell(chance), color=ink, **IN_A_CELL)
    _label_cells(axes, frame["name"].to_list(), range(1, chances.shape[1] + 1))
    axes.set_title("Chance of each final place (%)", loc="left")


def _history(figure: Figure, frame: pl.DataFrame) -> None:
    from matplotlib import colormaps
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    who = ["competition", "division", "id"]
    latest = frame.sort("date", maintain_order=True).unique(who, keep="last", maintain_order=True)
    latest = _at_most(latest.sort("rank", *who, nulls_last=True), MOST_LINES)
    figure.set_size_inches(9, 6.5)
    ranks, scores = figure.subplots(2, sharex=True)
    colours = [colormaps["tab20"](shade) for shade in (*range(0, 20, 2), *range(1, 20, 2))]
    lines = {}
    for place, colour in zip(range(latest.height), colours, strict=False):
        own = frame.join(latest[place], who, "semi").sort("date")
        style: Any = {"color": colour, "marker": "o", "markersize": 3 if own.height < 60 else 0}
        for season in own.partition_by("season"):  # no line crosses the break between two
            days = season["date"].to_numpy()
            (lines[place],) = ranks.plot(days, season["rank"].to_numpy(), **style)
            scores.plot(days, season["score"].to_numpy(), **style)
    worst = frame.join(latest, who, "semi").select(pl.max("rank").fill_null(1)).item()
    if worst > MOST_EVEN_PLACES:
        ranks.set_yscale("log")
        ticks = [step * 10**power for power in range(7) for step in (1, 2, 5)]
        ranks.set_ylim(worst * 1.15, 0.87)
    else:
        ticks = [1, *range(5, worst + 1, 5)] if worst > 12 else list(range(1, worst + 1))
        ranks.set_ylim(worst + 0.5, 0.5)
    ticks = [tick for tick in ticks if tick <= worst]
    ranks.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    ranks.minorticks_off()
    locator = AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
    scores.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    for axes, heading in ((ranks, "Rank"), (scores, "Score")):
        axes.set_ylabel(heading)
        axes.grid()
    legend = figure.legend(lines.values(), [""] * len(lines), loc="outside right upper")
    for text, name in zip(legend.get_texts(), _labels(latest, "name", *who[:2]), strict=True):
        text.set_text(name)


def _at_most(frame: pl.DataFrame, most: int) -> pl.DataFrame:
    if frame.height > most:
        warn("The plot has room for only the first %d of %d cases.", most, frame.height)
    return frame.head(most)


def _labels(frame: pl.DataFrame, *names: str) -> Iterable[str]:
    """Each row named by its method or name, and by whichever other columns tell the rows apart."""
    held = (name for name in names if name in frame)
    telling = [name for name in held if name in ("method", "name") or frame[name].n_unique() > 1]
    return (_label(" ".join(filter(None, row))) for row in frame.select(telling).rows())


def _label(text: object) -> str:
    line = printable(str(text)).replace("\n", " ")
    return line if len(line) <= 48 else f"{line[:23]}…{line[-24:]}"


PLOTS: dict[str, Callable[[Figure, pl.DataFrame], None]] = {
    "backtest": _backtest,
    "calibration": _calibration,
    "dominance": _dominance,
    "history": _history,
    "leagues": _leagues,
    "places": _places,
    "schedule": _schedule,
}

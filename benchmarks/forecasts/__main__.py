"""Run some of the forecast tests, or some of the peers."""

import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import polars as pl

from benchmarks.forecasts import compare
from benchmarks.forecasts.peers import PEERS
from benchmarks.forecasts.splits import SPLITS
from graphrank.views.plots import save_plot
from graphrank.views.tables import render

PLOTTED = ("nfl", "ncaab", "atp", "football")


@click.command()
@click.argument("tests", nargs=-1, type=click.Choice(list(SPLITS)))
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--peer", "peers", multiple=True, type=click.Choice(list(PEERS)), default=list(PEERS))
@click.option("--no-peers", is_flag=True, help="Run only graphrank and the published forecasts.")
@click.option("--plot", type=click.Path(path_type=Path), help="Draw our calibration here.")
def main(
    tests: tuple[str, ...], data: Path, peers: tuple[str, ...], no_peers: bool, plot: Path | None
) -> None:
    """Run these tests, or all of them."""
    forecasts = []
    for name in tests or SPLITS:
        table, ours = compare(name, data, () if no_peers else peers)
        click.echo(render(table, "table"))
        if tests or name in PLOTTED:
            forecasts.append(ours.with_columns(method=pl.lit(SPLITS[name].title)))
    if plot:
        save_plot("calibration", pl.concat(forecasts), plot)


if __name__ == "__main__":
    main()

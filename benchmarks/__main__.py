"""Run graphrank and its peers side by side."""

import importlib
import os
import tempfile
from dataclasses import asdict
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import polars as pl

from benchmarks.harness import Comparison, Options
from benchmarks.seasons import ODD_SHAPES, SHAPES, SIZES
from graphrank.views.tables import render

SPEED = (
    "waits",
    "solvers",
    "processes",
    "reading",
    "store",
    "studies",
    "playing_out",
    "service",
    "commands",
)
QUALITY = ("published", "trust", "forecasts", "selection", "odds", "brackets", "wrestling")
QUALITY += ("rules", "real", "scores")


def table(rows: list[Comparison]) -> pl.DataFrame:
    frame = pl.DataFrame([asdict(row) for row in rows], infer_schema_length=None)
    ratio = pl.col("peer_seconds").cast(pl.Float64) / pl.col("seconds")
    frame = frame.with_columns(ratio=ratio, met=ratio >= pl.col("target"))
    frame = frame.with_columns(
        pl.col("^.*megabytes$").cast(pl.Int64),
        # As text, or a column's largest figure would decide the decimals of its smallest.
        pl.col("ratio", "^.*seconds$").cast(pl.Float64).round_sig_figs(3).cast(pl.String),
    )
    return frame.select(column for column in frame if column.null_count() < frame.height)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SPEED + QUALITY))
@click.option("--size", "sizes", multiple=True, type=click.Choice(list(SIZES)), default=["S", "M"])
@click.option(
    "--shape",
    "shapes",
    multiple=True,
    type=click.Choice([*SHAPES, *ODD_SHAPES]),
    default=SHAPES[:1],
)
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="The real data sets.")
def main(
    suites: tuple[str, ...], sizes: tuple[str, ...], shapes: tuple[str, ...], data: Path | None
) -> None:
    """Run these suites, or all that measure speed."""
    if ODD_SHAPES.keys() & set(shapes) and suites != ("commands",):
        raise click.UsageError(f"Only the suite `commands` takes {', '.join(ODD_SHAPES)}.")
    disagreements = 0
    for suite in suites or SPEED:
        click.echo(f"\n{suite}")
        with tempfile.TemporaryDirectory() as scratch:
            options = Options(sizes, shapes, data, Path(scratch))
            rows = []
            for result in importlib.import_module(f"benchmarks.{suite}").run(options):
                if isinstance(result, Comparison):
                    click.echo(f"  {result.work} {result.size}: {result.seconds:.3f} s", err=True)
                    rows.append(result)
                else:
                    click.echo(render(result, "table"))
        if rows:
            click.echo(render(table(rows), "table"))
        disagreements += sum(row.agrees is False for row in rows)
    if disagreements:
        raise click.ClickException(f"{disagreements} answers differ from the peer's.")


if __name__ == "__main__":
    main()

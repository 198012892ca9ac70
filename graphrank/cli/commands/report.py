from pathlib import Path
from typing import Any

import click

import graphrank
from graphrank.api.options import GAMES, METHOD, SCHEDULER, Option, file, seed
from graphrank.cli.building import takes
from graphrank.cli.printing import echo
from graphrank.core.safe_text import printable


@click.command("report")
@takes(
    file("output", "The file to write.", kind=Path, default="graphrank-report.html", short="-o"),
    METHOD,
    Option(
        "compare",
        "Show this method beside it, in place of the usual ones; repeat it for several.",
        repeated=True,
        metavar="METHOD",
    ),
    Option("title", "The heading; by default the competition and season.", metavar="TEXT"),
    seed("The seed for the intervals."),
    *GAMES,
    SCHEDULER,
)
def command(**keywords: Any) -> None:
    """Write one HTML file on the latest season in FILES, or in Neo4j, to send to a coach.

    It holds the ranking, how far to trust it, and charts, and it works offline.

    \b
      graphrank report results.csv
      graphrank report --competition ncaab --season 2016 --title "Men, 2016" -o men.html
    """
    path = graphrank.report(**keywords)
    echo(printable(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB)."))

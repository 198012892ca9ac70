import click

import graphrank
from graphrank.cli.printing import echo, show_pools

# Named so that they cannot be mixed into a competition of the user's.
LEAGUE, WRESTLING = "demo-league", "demo-wrestling"
NEXT = f"""
Next:
  graphrank explain Ironpeak --competition {LEAGUE} --season 2025
  graphrank query chain-of-wins -p first=Mossbank -p second=Ironpeak
  graphrank load YOUR_RESULTS.csv
  graphrank drop --competition {LEAGUE}; graphrank drop --competition {WRESTLING}"""


@click.command("demo")
def command() -> None:
    """Load two made-up leagues into Neo4j, rank them, and link to their picture.

    \b
      graphrank demo
    """
    from importlib.resources import files

    from graphrank.api.querying import sign_in_advice

    for competition, file in {WRESTLING: "wrestling.csv", LEAGUE: "league.csv"}.items():
        graphrank.load(str(files("graphrank.examples") / file), competition=competition)
    # For the library's queries of what these two store.
    graphrank.components(None, competition=LEAGUE)
    graphrank.links(None, competition=LEAGUE)
    echo("Every team, wrestler and result below is made up.\n")
    for competition, limit in {LEAGUE: 10, WRESTLING: 3}.items():
        top = graphrank.query("top", competition=competition, season=2025, limit=limit)
        show_pools(top.drop("draws"), "table")
        echo()
    echo(
        "The Islands conference never meets the rest, so its ranks cannot be compared with theirs."
        "\nSee the two components in Neo4j Browser:\n"
    )
    echo(graphrank.browse("components", competition=LEAGUE, season=2025))
    echo(f"\n{sign_in_advice()}\n{NEXT}")

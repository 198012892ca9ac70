"""Who gets into a tournament, and how far they will go."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Literal, Unpack, cast

from graphrank.analysis.forecast.chances import seasons_needed
from graphrank.analysis.tournaments import bracket as brackets
from graphrank.analysis.tournaments import committee, selection
from graphrank.analysis.tournaments.bracket import Bracket, Timing
from graphrank.analysis.tournaments.committee import Selector
from graphrank.analysis.tournaments.selection import Selection
from graphrank.analysis.tournaments.starts import regular_season
from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.analysis.wrestling.team_race import team_race
from graphrank.api.sources import Keywords, RuledKeywords, Source, gather, ruled
from graphrank.core.choosing import one_season
from graphrank.core.errors import InputError, UsageError
from graphrank.core.file_names import is_file_name
from graphrank.core.interface import option
from graphrank.core.narrowing import as_date, pools_of
from graphrank.core.options import Count, Day, MethodName, Option, Positive
from graphrank.ratings.spec import parse_method
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.reading.lists import Listing, read_list, read_seeds
from graphrank.rules.files import listed_conferences
from graphrank.rules.keys import Style, Tiebreaks, overriding
from graphrank.views.results import describe_selection, describe_selector, describe_tables

MOST_RUNS = 10_000_000


def _numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise UsageError(f"Write --best-of as a number, or as 3,5,7, not as '{text}'.") from None


def _file_or_names(words: Sequence[str]) -> Listing:
    return words[0] if len(words) == 1 and is_file_name(words[0]) else words


Series = Annotated[int | Sequence[int], Option(repeated=False, metavar="N[,N...]", parse=_numbers)]
Teams = Annotated[Listing, Option(repeated=True, metavar="FILE|NAME", parse=_file_or_names)]


def bracket(
    source: Source = None,
    seeds: Listing = (),
    method: MethodName = DEFAULT_METHOD,
    *,
    style: Style | None = None,
    reseed: bool = False,
    hosted: bool = False,
    hosted_rounds: Count | None = None,
    best_of: Series = (),
    advance: Annotated[int | None, Option(least=2)] = None,
    pairings: str | None = None,
    tiebreaks: Tiebreaks = (),
    event: str | None = None,
    start: Annotated[Day, Option(flag="--from")] = None,
    under_way: bool = False,
    runs: Positive = 100_000,
    seed: Count = 0,
    **keywords: Unpack[RuledKeywords],
) -> Bracket:
    """Give each entrant's chance to reach each round, and the likeliest bracket.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        seeds: The entrants: a table with the columns team and seed, and perhaps region, group,
            division, season or host. By default the rules give them. In Python, names from the
            first seed down will do.
        method: The rating method; `methods()` lists them.
        style: How the tournament is played. By default, seeds with a `group` column
            play groups, wrestlers wrestle, and others play a knockout.
        reseed: In each round of a knockout, the best seed left in a region meets the worst.
        hosted: In a knockout, the better seed plays at home.
        hosted_rounds: The same, but only in so many rounds from the first.
        best_of: The games in a series of the knockout: for all rounds, or for each from the first.
        advance: How many go on from all the groups together. By default two of each do, and the
            best thirds up to a full bracket.
        pairings: Who meets whom after the groups, as in "1A-2B 1B-2A".
        tiebreaks: What parts teams on equal points in a group, in order. By default difference,
            scored, head-to-head and wins.
        event: The tournament's name in the results. Ratings are frozen before it, as they are
            where its games are recognised.
        start: Its first day, where the results name no events.
        under_way: Count its games so far, as results and in the ratings, and play out the rest.
        runs: How often to play the tournament.
        seed: The seed of the random draws.
        **keywords: competition, season, division, conference, before, rules, and those of `read`.

    Returns:
        The tables `chances`, with a row for each entrant, and `picks`, with one for each game.
        In a wrestling championship, `teams` has each school's points and chance of the `title`;
        otherwise it is None.

    Commands:
        graphrank bracket results.csv --seeds seeds.csv
        graphrank bracket games.csv --rules nfl --season 2024
        graphrank bracket --competition baseball --seeds regionals.csv --style baseball -m ping
        graphrank bracket results.csv --seeds groups.csv --event "World Cup" --under-way
        graphrank bracket bouts.csv --seeds seeds.csv --event "NCAA Championships" --show chances

    Example:
        >>> playoffs = graphrank.bracket("examples/league.csv", ["Brinewick", "Ironpeak", "Saltby"])
        >>> playoffs.picks["round"].to_list()
        ['semifinal', 'final']
    """
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"{option('runs')} must be from 1 to {MOST_RUNS:,}, not {runs:,}.")
    knockout = {"reseed": reseed, "hosted": hosted, "hosted_rounds": hosted_rounds}
    groups = {"advance": advance, "pairings": pairings, "tiebreaks": tiebreaks}
    options = overriding({"style": style, "best_of": best_of, **knockout, **groups})
    timing = Timing(event, None if start is None else as_date(start), under_way)
    spec, listed = parse_method(method), read_seeds(seeds)
    history = max(seasons_needed(spec), history_for(spec))
    games = ruled(source, keywords, history=history)
    games = one_season(games, history, listed["season"].drop_nulls())
    if listed.is_empty() and keywords.get("conference") is not None:
        pools = pools_of(games, selected=True)
        if any(listed_conferences(games, *pool[:2]) for pool in pools):
            raise InputError(
                "The rules seed on the games of all their conferences. Leave out "
                f"{option('conference')}, or give {option('seeds')}."
            )
    tournaments = brackets.set_up(games, listed, spec, options, timing)
    played = brackets.bracket(tournaments, runs, seed)
    return replace(played, teams=team_race(games, tournaments, runs, seed)).told_by(describe_tables)


def select(
    source: Source = None,
    selector: Literal["fitted", "tree"] | Selector = "fitted",
    *,
    places: Count | None = None,
    automatic: Teams | None = None,
    ineligible: Teams = (),
    candidates: Teams | None = None,
    power: str | None = None,
    fit_on: Listing | None = None,
    **keywords: Unpack[Keywords],
) -> Selection:
    """Choose and seed a tournament's field in the latest season, or the one chosen.

    The postseason is left out, which in basketball follows Selection Sunday unless `before` names
    another day. Each list of teams is one table, or names.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        selector: Weights fitted to past committees, or Dutta and Jacobson's decision tree.
            In Python, also what `fit_selector` returned.
        places: The number of at-large bids. In basketball, they fill the NCAA's field by default.
        automatic: The automatic bids. By default they are the conference champions.
        ineligible: Teams that cannot be chosen.
        candidates: Compare only these teams, and seed nobody.
        power: The method or outside ranking in Pomeroy's place. By default it is POM if that is
            loaded, and else efficiency.
        fit_on: Real seeds, on whose other seasons the weights are fitted afresh.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The tables `field`, `last_four_in`, `first_four_out` and `teams`, which has everyone.
        Its `versus(a, b)` shows which rule of the tree decides between two teams.

    Commands:
        graphrank select results.csv --season 2016 --ineligible Louisville --ineligible SMU
        graphrank select results.csv --selector tree --automatic champions.csv --places 36
        graphrank select results.csv --versus Syracuse Monmouth

    Example:
        >>> graphrank.select("examples/league.csv", places=3).field.filter(bid="at-large").height
        3
    """
    if selector not in ("fitted", "tree") and not isinstance(selector, Selector):
        raise InputError(f"There is no selector '{selector}'. Use fitted or tree.")
    history = parse_method(power).history if power else 0
    weights = selector if isinstance(selector, Selector) else committee.COMMITTEE
    if fit_on is not None:  # the fit needs the seasons that the narrowing leaves out
        parts = ("season", "division", "conference", "before")
        source = gather(source, cast(Keywords, {**keywords, **dict.fromkeys(parts)}))
        keywords = cast(Keywords, {part: keywords.get(part) for part in parts})
    games = one_season(gather(source, keywords, history=history), history)
    games = regular_season(games, by_calendar=keywords.get("before") is None)
    if fit_on is not None:
        competition, season = games.competitors.filter("selected").row(0)[:2]
        own = gather(source, {"competition": competition})
        weights = fit_selector(own, fit_on, without=[season], power=power)
    bids = selection.Bids(
        None if automatic is None else read_list(automatic),
        read_list(ineligible),
        None if candidates is None else read_list(candidates),
    )
    by_tree = selector == "tree"
    chosen = selection.select(games, weights, bids, by_tree=by_tree, places=places, power=power)
    return chosen.told_by(describe_selection)


def fit_selector(
    source: Source,
    seeds: Listing,
    *,
    without: Iterable[str | int] = (),
    ineligible: Listing = (),
    power: str | None = None,
    **keywords: Unpack[Keywords],
) -> Selector:
    """Fit the weights of `select` to what real committees chose.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        seeds: The real fields: a file or DataFrame with the columns season, team and seed.
        without: Seasons to leave out, such as the one to be selected.
        ineligible: Teams that could not be chosen.
        power: The method or outside ranking in Pomeroy's place.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The weights, to pass to `select` as its `selector`.

    Example:
        >>> field = graphrank.select("examples/league.csv", season=2024, places=3).field
        >>> graphrank.fit_selector("examples/league.csv", field).seasons
        ('2024',)
    """
    games, fields, barred = gather(source, keywords), read_seeds(seeds), read_list(ineligible)
    return committee.fit_selector(games, fields, without, barred, power).told_by(describe_selector)

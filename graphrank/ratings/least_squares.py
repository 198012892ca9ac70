"""Ratings whose differences best fit the margins: Massey, Stern, PING and ISR."""

import numpy as np

from graphrank.core.errors import MethodError
from graphrank.core.graph import Floats, Graph
from graphrank.core.sparse import group_means
from graphrank.numerics.laplacian import TOLERANCE, Laplacian
from graphrank.ratings.figures import Notes, box_score, games, margins
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import NotNegative, Tolerance

BATTING = ("ab", "h", "tb", "hr", "bb")
NO_HOME = "this schedule cannot tell home advantage from strength, so none was fitted"


def massey(graph: Graph, *, home: bool = True, tolerance: Tolerance = TOLERANCE) -> Rating:
    """Points better than the average competitor at a neutral site."""
    return fit_margins(graph, *margins(graph, "massey"), home=home, tolerance=tolerance)


def stern(graph: Graph, *, home: bool = True, blowout: NotNegative = 20.0) -> Rating:
    """Massey, counting only the square root of what a margin has beyond `blowout`."""
    margin, notes = margins(graph, "stern")
    return fit_margins(graph, shrunk_by_root(margin, blowout), notes, home=home)


def ping(graph: Graph, *, home: bool = True, blowout: NotNegative = 9.0) -> Rating:
    """Massey on Base Runs, counting half of what a margin has beyond `blowout`."""
    winner, loser = (base_runs(*box_score(graph, side, *BATTING)) for side in ("winner", "loser"))
    margin = winner - loser
    notes: Notes = ()
    if (missing := np.isnan(margin)).any():
        if missing.all():
            columns = ", ".join(f"winner_{figure}" for figure in BATTING)
            raise MethodError(
                "ping needs box scores (at-bats, hits, total bases, home runs and walks), and no "
                f"game has them. Add {columns} and the loser's likewise, or choose massey."
            )
        runs, notes = margins(graph, "ping")
        margin = np.where(missing, runs, margin)
        notes += (f"{games(missing.sum())} without a box score counted by runs",)
    return fit_margins(graph, shrunk_by_half(margin, blowout), notes, home=home)


def isr(graph: Graph) -> Rating:
    """Iterative strength rating, solved directly since the iteration can oscillate."""
    system = Laplacian(graph.pairs, groups=graph.components)
    scores, converged, iterations = system.solve(25 * graph.balance)
    scores += 100 - group_means(graph.components, scores, system.diagonal)
    return Rating(np.where(system.diagonal > 0, scores, np.nan), converged, iterations)


def base_runs(
    at_bats: Floats, hits: Floats, bases: Floats, homers: Floats, walks: Floats
) -> Floats:
    """The runs that a batting line usually yields, by Smyth's basic formula."""
    runners = hits + walks - homers
    advance = 1.02 * (1.4 * bases - 0.6 * hits - 3 * homers + 0.1 * walks)
    chances = advance + at_bats - hits
    return runners * advance / np.where(chances == 0, np.inf, chances) + homers


def shrunk_by_half(margin: Floats, blowout: float) -> Floats:
    kept = np.clip(margin, -blowout, blowout)
    return kept + (margin - kept) / 2


def shrunk_by_root(margin: Floats, blowout: float) -> Floats:
    kept = np.clip(margin, -blowout, blowout)
    root: Floats = np.copysign(np.sqrt(np.abs(margin - kept)), margin)
    return kept + root


def fit_margins(
    graph: Graph, margin: Floats, notes: Notes, *, home: bool, tolerance: float = TOLERANCE
) -> Rating:
    """Weighted least squares of margin = winner - loser + home · site, centred in each group."""
    system = Laplacian(graph.pairs, groups=graph.components)
    weighted = graph.weight * margin
    (scores, converged, iterations), fitted = system.solve(graph.net(weighted), tolerance), {}
    if home and graph.site.any():
        # Ratings can stand in for some of the sites; the advantage is fitted on what is left.
        hosted = graph.weight * graph.site
        net_hosted, whole = graph.net(hosted), hosted @ graph.site
        mimic = system.solve(net_hosted, tolerance)
        if (left := whole - net_hosted @ mimic.values) > max(1e-9, tolerance) * whole:
            fitted["home"] = float((weighted @ graph.site - net_hosted @ scores) / left)
            scores = scores - fitted["home"] * mimic.values
            converged, iterations = converged and mimic.converged, iterations + mimic.iterations
        else:
            notes += (NO_HOME,)
    scores = np.where(system.diagonal > 0, scores, np.nan)
    return Rating(scores, converged, iterations, notes, fitted=fitted)

"""What single games do to `strength`'s scores, read from its posterior without fitting again."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from graphrank.core.graph import Floats, Graph, Ints
from graphrank.ratings.strength.standings import fitted


class Influence:
    """The graph's `rating`, and how it would differ without a game of its last season."""

    def __init__(self, graph: Graph, *, margins: bool = True, carry: bool = True) -> None:
        self._graph, self._fit = graph, fitted(graph, margins, carry, sd=True)
        self.rating = self._fit.rating

    def without(self, rows: Ints) -> Iterator[Floats]:
        """The scores without each of these games in turn, with the learnt settings held fixed.

        Each game is one normal observation of a gap, so taking it out is an update of rank one.
        """
        learnt, graph = self._fit.filter, self._graph
        links, hindsight = learnt.field.evidence.links, learnt.hindsight
        unit = 1.0 if math.isnan(learnt.scale.unit) else learnt.scale.unit
        nodes, sides = np.unique([graph.winner[rows], graph.loser[rows]], return_inverse=True)
        units = np.zeros((graph.size, len(nodes)))
        units[nodes, np.arange(len(nodes))] = 1
        covariance = self._fit.latest.covariance(units).T / (unit**2 * hindsight.noise)
        errors = links.target - links.gaps(learnt.field.mean, hindsight.home)
        for (winner, loser), link in zip(sides.T, self._links_of(rows), strict=True):
            response = covariance[winner] - covariance[loser]
            variance = response[nodes[winner]] - response[nodes[loser]]
            precision = 0.0 if link is None else links.precision[link]
            pull = precision and precision * errors[link] / (1 - precision * variance)
            yield self.rating.scores - unit * pull * response

    def _links_of(self, rows: Ints) -> pl.Series:
        """Null where a link has faded away. Of those between two sides, the oldest go first."""
        results, who = self._fit.timeline.results, self._fit.timeline.roster.side
        links = self._fit.filter.field.evidence.links
        later = pl.int_range(pl.len()).reverse().over("winner", "loser")
        played = pl.DataFrame(
            {"row": results.row, "winner": who[results.winner], "loser": who[results.loser]}
        )
        linked = pl.DataFrame({"winner": links.winner, "loser": links.loser}).with_row_index("link")
        asked = pl.DataFrame({"row": rows}, {"row": played["row"].dtype})
        pairs = played.join(asked, "row", "semi")
        played, linked = (
            frame.join(pairs, ["winner", "loser"], "semi", maintain_order="left").with_columns(
                later=later
            )
            for frame in (played, linked)
        )
        found = played.join(linked, ["winner", "loser", "later"])
        return asked.join(found, "row", "left", maintain_order="left")["link"]

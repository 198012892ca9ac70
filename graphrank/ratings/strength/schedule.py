"""Who has met whom, whatever the results: the map over which levels are smooth."""

from __future__ import annotations

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphrank.core.sparse import Floats
from graphrank.ratings.strength.evidence import Network

# Everyone counts as having also met one average opponent. Those in a small group that meets nobody
# else count as having met more, which bounds its level however long it plays.
STRANGERS, ISLAND = 1.0, 0.2
HOPS = 8


class Schedule:
    """Its methods take and give columns with a row for each competitor."""

    def __init__(self, network: Network, usual_weight: float) -> None:
        links, lineups, pairs = network
        # It is no less telling for having faded as a whole, as it does between seasons.
        unfaded = links.kept.sum() / (links.kept @ links.kept)
        each = np.sqrt(lineups.size(links.winner) * lineups.size(links.loser))
        weight = links.weight * (unfaded / usual_weight / each)
        self.met = lineups.between(pairs.matrix(pairs.sums(weight)))
        island = connected_components(self.met, connection="strong")[1]
        outward = ISLAND / np.sqrt(np.bincount(island)[island])
        self.games: Floats = (self.met @ np.ones(len(island)) * (1 + outward) + STRANGERS)[:, None]

    def around(self, values: Floats) -> Floats:
        """For each competitor, the mean of its opponents' values."""
        return np.asarray(self.met @ values / self.games)

    def broadly(self, values: Floats) -> Floats:
        """Averaged so far afield that only the differences between tiers are left."""
        values = (values + self.around(values)) / 2  # or two sides would swap values for ever
        for _ in range(HOPS):
            values = self.around(values)
        return values

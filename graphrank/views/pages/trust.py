"""The facts behind what a page says of how far a ranking can be trusted."""

from collections.abc import Iterator, Mapping

from graphrank.analysis.explain.reasons import FEW_GAMES
from graphrank.ratings.pools import UNCONVERGED, RatedPool
from graphrank.views.pages.rows import Json

LEADERS = 10


def leaders_of(size: int) -> int:
    return max(1, min(LEADERS, size // 3))


def doubts(rows: list[Json], ranges: Mapping[tuple[str, str], tuple[int, int]]) -> Json:
    """Who could be first, one in the middle with its range, and those with few games."""
    ranged = [(row, own) for row in rows if (own := ranges.get((row["division"], row["id"])))]
    thin = [row for row in rows if row["played"] < FEW_GAMES]
    middle = ranged[len(ranged) // 2] if len(ranged) > 2 else None
    return {
        "contenders": [row for row, (low, _) in ranged if low == 1],
        "middle": middle if middle and middle[1][0] < middle[1][1] else None,
        "thin": thin,
        "thin_leaders": [row for row in thin if 0 < (row["rank"] or 0) <= leaders_of(len(rows))],
    }


def method_notes(rated: RatedPool) -> Iterator[str]:
    rating = rated.ratings[0]
    yield from rating.notes
    if not rating.converged:
        yield f"the rating {UNCONVERGED}"

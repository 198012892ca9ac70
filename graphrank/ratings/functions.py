"""A user's own function as a method: what it is given, and the checks on what it returns."""

import inspect
import math
import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import POOL, SIDES, Games, Pool
from graphrank.core.graph import Graph
from graphrank.core.naming import distinct_names
from graphrank.ratings.rating import Rating
from graphrank.ratings.table import Method

# What Neo4j sends for a rating, so that a function sees the same table from every source.
TABLE_COLUMNS = ("drawn", "weight", "site", "date", "margin", "result", "^(winner|loser)_.*$")
ITERATIONS = 10_000  # networkx gives up after as few as 100, too few for a season's first days
KATZ_ALPHA = 0.1


@dataclass(frozen=True)
class OwnMethod(Method):
    """A function of one pool's games. The annotation of its first parameter says in which form."""

    code: Callable[..., Any] = field(kw_only=True)

    @property
    def settings(self) -> dict[str, inspect.Parameter]:
        named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        return {each.name: each for each in _parameters(self.code)[1:] if each.kind in named}

    def function(self, graph: Graph, /, **settings: Any) -> Rating:
        assert graph.games is not None
        nodes = np.flatnonzero(graph.played)
        names = distinct_names(graph.games.competitors).gather(nodes).to_list()
        wanted = str([each.annotation for each in _parameters(self.code)[:1]])
        given: Any = graph.wins[nodes][:, nodes]
        if not (takes_matrix := re.search("csr_|sparray|spmatrix", wanted)):
            given = _table(graph.games) if "DataFrame" in wanted else _network(given, names)
        try:
            inner, bound = unbound(self.code)
            settings = bound | settings
            answer = self.code(given, **_defaults(inner, given, settings) | settings)
        except Exception as error:
            raise self._failure(graph.games, f"it raised {described(error)}") from error
        try:
            if takes_matrix:
                answer = zip(names, np.ravel(answer).tolist(), strict=True)
            found = dict(answer.iter_rows() if isinstance(answer, pl.DataFrame) else answer)
        except Exception as error:
            form = f"a vector of {len(names):,} scores" if takes_matrix else "scores by name"
            raise self._failure(graph.games, f"it did not return {form}") from error
        if fault := _fault(found, names):
            raise self._failure(graph.games, f"it returned {fault}")
        scores = np.full(graph.size, np.nan)
        scores[nodes] = [found[name] for name in names]
        return Rating(scores)

    def _failure(self, games: Games, cause: str) -> InputError:
        """It is no `MethodError`, which analyses take for a lack of data and pass over."""
        pool = Pool(*games.competitors.select(POOL).row(0))
        return InputError(
            f"{self.name} failed on {len(games):,} of the games of {pool}: {cause.rstrip('.')}. "
            "It must give a finite score for each competitor in the games that it gets."
        )


def unbound(code: Any) -> tuple[Any, dict[str, Any]]:
    """The function itself, and the settings that a `partial` has given it."""
    return (code.func, code.keywords) if isinstance(code, partial) else (code, {})


def _parameters(code: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(code).parameters.values())
    except ValueError:  # compiled code may have no signature
        return []


def described(error: BaseException) -> str:
    """An error of the user's code in a few words, with the line of it that was running."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [each for each in frames if not re.search("^<frozen|networkx|argmap", each.filename)]
    place = f" (line {own[0].lineno} of {own[0].filename})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _network(wins: Any, names: list[str]) -> Any:
    import networkx as nx

    wins, name = wins.tocoo(), np.array(names, object)
    network: nx.DiGraph[str] = nx.DiGraph()
    network.add_nodes_from(names)
    edges = zip(name[wins.col], name[wins.row], wins.data.tolist(), strict=True)
    network.add_weighted_edges_from(edges)
    return network


def _table(games: Games) -> pl.DataFrame:
    names = distinct_names(games.competitors)
    table = games.to_frame().select(TABLE_COLUMNS).drop("winner_id", "loser_id")
    return pl.DataFrame({side: names.gather(games.table[side]) for side in SIDES}).hstack(table)


def _fault(scores: dict[Any, Any], names: list[str]) -> str | None:
    if strangers := scores.keys() - set(names):
        return f"a score for {min(strangers, key=str)!r}, who is not among them"
    for name in names:
        if name not in scores:
            return f"no score for '{name}'"
        if not (isinstance(score := scores[name], Real) and math.isfinite(score)):
            return f"{score!r:.60} for '{name}'"
    return None


def _defaults(function: Any, graph: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those under which networkx's centralities converge on any games, where its own may not."""
    import networkx as nx

    if function in (nx.pagerank, nx.eigenvector_centrality):
        return {"max_iter": ITERATIONS}
    if function not in (nx.katz_centrality, nx.katz_centrality_numpy):
        return {}
    # Katz's sum exists only while alpha is below 1 over the largest eigenvalue, which this bounds.
    wins = nx.to_scipy_sparse_array(graph, weight=settings.get("weight"))
    vector = np.ones(len(graph))
    for _ in range(50):
        vector += wins @ vector
    largest = max((wins @ vector / vector).max(), 1)
    return {"alpha": KATZ_ALPHA if KATZ_ALPHA * largest < 0.98 else 0.9 / largest}

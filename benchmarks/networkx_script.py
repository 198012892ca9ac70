"""PageRank from a results file, as one would write it with pandas and networkx."""

import sys

import networkx as nx
import pandas as pd

games = pd.read_csv(sys.argv[1])
edges = games.groupby(["loser", "winner"]).size().reset_index(name="weight")
graph = nx.from_pandas_edgelist(edges, "loser", "winner", "weight", nx.DiGraph)
# networkx multiplies its tolerance by the number of nodes.
scores = pd.Series(nx.pagerank(graph, tol=1e-9 / len(graph), max_iter=1_000), name="score")
scores.sort_values(ascending=False).rename_axis("name").to_csv(sys.stdout)

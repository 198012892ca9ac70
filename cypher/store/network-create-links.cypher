UNWIND range(0, size($stronger) - 1) AS i
MATCH (a:Conference) WHERE elementId(a) = $stronger[i]
MATCH (b:Conference) WHERE elementId(b) = $weaker[i]
CREATE (a)-[:LINKED {
  games: $games[i], wins: $wins[i], losses: $losses[i], draws: $draws[i], gap: $gap[i],
  gap_se: $gap_se[i], resistance: $resistance[i], dominates: $dominates[i],
  reversals: $reversals[i], reversals_exact: $reversals_exact[i], method: $method[i]
}]->(b)

UNWIND $keys AS key
MATCH (pool:GraphrankPool {key: key})
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  COUNT { (:Competitor {pool_key: key}) } AS competitors,
  COUNT { (:Competitor {pool_key: key})-[:BEAT|DREW]->() } AS games,
  COUNT { (:Competitor {pool_key: key})-[:SCHEDULED]->() } AS fixtures

// How firmly each pair of conferences is tied
// Needs: graphrank links
// $competition, $season, $division (text, optional): only these pools
// If none: `graphrank links` has stored no conferences here.
// Example: graphrank query conference-graph -p season=2024
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (stronger:Conference {pool_key: pool.key})-[link:LINKED]->(weaker:Conference)
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  stronger.name AS stronger, weaker.name AS weaker, link.games AS games, link.wins AS wins,
  link.losses AS losses, link.draws AS draws, link.gap AS gap, link.gap_se AS gap_se,
  link.dominates AS dominates, link.method AS method
ORDER BY competition, season, division, stronger, weaker

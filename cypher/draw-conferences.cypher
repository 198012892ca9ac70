// Draw the conferences, with an arrow from the stronger to the weaker
// Each is joined to the two stronger ones that it met most. conference-graph lists every pair.
// Needs: graphrank links
// $limit (integer, default 10): conferences, the strongest
// $competition, $season, $division (pool): one pool, the latest that fits
// If none: `graphrank links` has stored no conferences here.
// Example: graphrank query draw-conferences -p season=2024
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
  AND EXISTS { (:Conference {pool_key: pool.key}) }
WITH pool ORDER BY pool.season_number DESC, pool.games DESC, pool.key LIMIT 1
MATCH (c:Conference {pool_key: pool.key})
WITH c ORDER BY c.score IS NULL, c.score DESC, c.name LIMIT $limit
WITH collect(c) AS shown
UNWIND shown AS c
RETURN c AS conference, COLLECT {
  MATCH (c)<-[link:LINKED]-(stronger) WHERE stronger IN shown
  RETURN link ORDER BY link.games DESC, stronger.name LIMIT 2
} AS links,
  'Each conference has arrows from the two stronger ones that it met most. Other meetings are left out.' AS shows

// Draw the best, and the games among them
// $method (method, default strength): whose ranks to use
// $limit (integer, default 10): competitors
// $competition, $season, $division (pool): one pool, the latest that fits
// Example: graphrank query draw-top -p season=2024 -p limit=8
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
WITH pool ORDER BY pool.season_number DESC, pool.games DESC, pool.key LIMIT 1
MATCH (c:Competitor {pool_key: pool.key}) WHERE c[$method + '_rank'] IS NOT NULL
WITH c ORDER BY c[$method + '_rank'], c.name, c.id LIMIT $limit
WITH collect(c) AS shown
UNWIND shown AS c
RETURN c AS competitor, COLLECT {
  MATCH (c)-[game:BEAT|DREW]->(them) WHERE them IN shown
  RETURN game ORDER BY game.date DESC, game.key LIMIT 50
} AS games,
  'The games among the best ' + size(shown) + ' are drawn, up to 50 wins each. Games against others are left out.' AS shows

// The groups that never meet, and who leads each
// Ranks from different components cannot be compared.
// $method (method, default strength): whose ranks to use
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query components -p season=2024
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (c:Competitor {pool_key: pool.key}) WHERE c.component IS NOT NULL
WITH pool, c ORDER BY c[$method + '_rank'], c.name
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  c.component AS component, count(*) AS competitors, head(collect(c.name)) AS leader
ORDER BY competition, season, division, component

// Draw the best, and the games among them
// $method (method, default strength): whose ranks to use
// $limit (integer, default 16): competitors
// $competition, $season, $division (pool): one pool; graphrank fills in the latest that fits
// Example: graphrank query draw-top -p season=2024 -p limit=8
MATCH (c:Competitor {competition: $competition, season: $season, division: $division})
WHERE c.pool_key IS NOT NULL AND c[$method + '_rank'] IS NOT NULL
WITH c ORDER BY c[$method + '_rank'], c.name LIMIT $limit
WITH collect(c) AS shown
UNWIND shown AS c
RETURN c AS competitor, [(c)-[game:BEAT|DREW]->(them) WHERE them IN shown | game][..50] AS games

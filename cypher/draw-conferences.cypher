// Draw the conferences, with an arrow from the stronger to the weaker
// Needs: graphrank links
// $limit (integer, default 60): conferences, the largest
// $competition, $season, $division (pool): one pool; graphrank fills in the latest that fits
// Example: graphrank query draw-conferences -p season=2024
MATCH (pool:GraphrankPool {competition: $competition, season: $season, division: $division})
MATCH (c:Conference {pool_key: pool.key})
WITH c ORDER BY c.teams DESC, c.name LIMIT $limit
WITH collect(c) AS shown
UNWIND shown AS c
RETURN c AS conference, [(c)-[link:LINKED]->(weaker) WHERE weaker IN shown | link] AS links

// A competitor season by season
// It is followed by its id, so through changes of name.
// $name (competitor): a name, or the id of a namesake
// $method (method, default strength): whose ranks to use
// $competition (text, optional): only this one
// Example: graphrank query across-seasons -p name=Ironpeak
MATCH (pool:GraphrankPool) WHERE $competition IS NULL OR pool.competition = $competition
MATCH (named:Competitor {pool_key: pool.key}) WHERE $name IN [named.name, named.id]
WITH DISTINCT named.competition AS competition, named.id AS id
MATCH (pool:GraphrankPool {competition: competition})
MATCH (c:Competitor {pool_key: pool.key, id: id})
RETURN competition, c.season AS season, c.name AS name, c.conference AS conference,
  c.division AS in_division, c[$method + '_rank'] AS rank, pool.competitors AS out_of,
  c[$method] AS score, c.wins AS wins, c.losses AS losses, c.draws AS draws,
  c.school AS school, id
ORDER BY competition, id, pool.season_number, in_division

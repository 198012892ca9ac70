// Draw a competitor and its opponents
// $name (competitor): a name, or the id of a namesake
// $limit (integer, default 20): games, the latest
// $competition, $season, $division (pool): one pool, the latest that fits
// Example: graphrank query draw-team -p name=Ironpeak
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
  AND EXISTS { (c:Competitor {pool_key: pool.key}) WHERE $name IN [c.name, c.id] }
WITH pool ORDER BY pool.season_number DESC, pool.games DESC, pool.key LIMIT 1
MATCH (us:Competitor {pool_key: pool.key}) WHERE $name IN [us.name, us.id]
WITH us, COUNT { (us)-[:BEAT|DREW]-(:Competitor) } AS played
OPTIONAL MATCH (us)-[game:BEAT|DREW]-(them:Competitor)
RETURN us AS competitor, game, them AS opponent,
  CASE WHEN played > $limit THEN 'The latest ' + $limit + ' of ' ELSE 'All ' END + played
    + ' games of ' + us.name + ' in this pool. Games among the opponents are left out.' AS shows
ORDER BY game.date DESC, game.key LIMIT $limit

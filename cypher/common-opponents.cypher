// How two competitors did against the opponents they share
// $first, $second (competitor): the two to compare
// $competition, $season, $division (text, optional): only these pools
// If none: These two share no opponent.
// Example: graphrank query common-opponents -p first=Ironpeak -p second=Brinewick
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $first IN [c.name, c.id] RETURN c AS first }
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $second IN [c.name, c.id] RETURN c AS second }
WITH first, second WHERE second <> first
MATCH (first)-[game:BEAT|DREW WHERE game.rated IS NULL]-(them:Competitor)
WITH DISTINCT first, second, them
WHERE EXISTS { (second)-[game:BEAT|DREW WHERE game.rated IS NULL]-(them) }
RETURN first.competition AS competition, first.season AS season, first.division AS division,
  them.name AS opponent,
  COUNT { (first)-[game:BEAT WHERE game.rated IS NULL]->(them) } AS first_wins,
  COUNT { (first)<-[game:BEAT WHERE game.rated IS NULL]-(them) } AS first_losses,
  COUNT { (first)-[game:DREW WHERE game.rated IS NULL]-(them) } AS first_draws,
  COUNT { (second)-[game:BEAT WHERE game.rated IS NULL]->(them) } AS second_wins,
  COUNT { (second)<-[game:BEAT WHERE game.rated IS NULL]-(them) } AS second_losses,
  COUNT { (second)-[game:DREW WHERE game.rated IS NULL]-(them) } AS second_draws,
  first.school AS first_school, second.school AS second_school, them.school AS opponent_school
ORDER BY competition, season, division, first.id, second.id, opponent, them.id

// A competitor's losses to the lowest rated
// $name (competitor): a name, or the id of a namesake
// $method (method, default strength): whose scores to use
// $limit (integer, default 5): rows for each pool
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query worst-losses -p name=Ironpeak
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (us:Competitor {pool_key: pool.key}) WHERE $name IN [us.name, us.id]
CALL (us) {
  MATCH (us)<-[game:BEAT]-(them:Competitor)
  WITH game, them, them[$method] AS opponent_score
  WHERE opponent_score IS NOT NULL AND game.rated IS NULL
  RETURN game, them, opponent_score
  ORDER BY round(opponent_score, 12), game.date, game.key LIMIT $limit
}
RETURN us.competition AS competition, us.season AS season, us.division AS division,
  game.date AS date, them.name AS opponent, them.school AS opponent_school,
  them[$method + '_rank'] AS opponent_rank, opponent_score, game.loser_score AS scored,
  game.winner_score AS allowed, game.event AS event, us.school AS school, us.id AS id
ORDER BY competition, season, division, id, round(opponent_score, 12), date, game.key

// The wins that most defy a ranking
// They go by the gap in scores, as a wrestler has a rank in only one class.
// $method (method, default strength): whose scores to use
// $limit (integer, default 25): rows for each pool
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query upsets -p season=2025 -p limit=5
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
CALL (pool) {
  MATCH (winner:Competitor {pool_key: pool.key})
  MATCH (winner)-[game:BEAT]->(loser:Competitor)
  WITH winner, game, loser, round(loser[$method] - winner[$method], 12) AS gap
  WHERE gap > 0 AND game.rated IS NULL
  RETURN winner, game, loser, gap, winner[$method + '_rank'] AS winner_rank,
    loser[$method + '_rank'] AS loser_rank
  ORDER BY gap DESC, game.date, game.key LIMIT $limit
}
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  game.date AS date, winner.name AS winner, winner_rank, loser.name AS loser, loser_rank,
  winner_rank - loser_rank AS places, gap, game.winner_score AS winner_score,
  game.loser_score AS loser_score, winner.school AS winner_school, loser.school AS loser_school
ORDER BY competition, season, division, gap DESC, date, game.key

// Every meeting of two competitors
// The site is the winner's.
// $first, $second (competitor): the two to compare
// $competition, $season, $division (text, optional): only these pools
// If none: These two never met.
// Example: graphrank query head-to-head -p first=Ironpeak -p second=Snowgate
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $first IN [c.name, c.id] RETURN c AS first }
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $second IN [c.name, c.id] RETURN c AS second }
WITH first, second WHERE second <> first
MATCH (first)-[game:BEAT|DREW]-(second)
RETURN first.competition AS competition, first.season AS season, first.division AS division,
  game.date AS date, startNode(game).name AS winner, endNode(game).name AS loser,
  game:DREW AS drawn, coalesce(game.score, game.winner_score) AS winner_score,
  coalesce(game.score, game.loser_score) AS loser_score, game.site AS site,
  game.result AS result, game.event AS event,
  startNode(game).school AS winner_school, endNode(game).school AS loser_school
ORDER BY competition, season, division, date, game.key

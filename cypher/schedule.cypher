// A competitor's games, played and to come
// $name (competitor): a name, or the id of a namesake
// $method (method, default strength): whose ranks to use
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query schedule -p "name=Harrow A&M" -p season=2025
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (us:Competitor {pool_key: pool.key}) WHERE $name IN [us.name, us.id]
MATCH (us)-[game:BEAT|DREW|SCHEDULED]-(them:Competitor)
WITH us, game, them, startNode(game) = us AS ahead
RETURN us.competition AS competition, us.season AS season, us.division AS division,
  game.date AS date, them.name AS opponent, them[$method + '_rank'] AS opponent_rank,
  CASE WHEN game:DREW THEN 'draw' WHEN game:SCHEDULED THEN null
    WHEN ahead THEN 'win' ELSE 'loss' END AS outcome,
  coalesce(game.score, CASE WHEN ahead THEN game.winner_score ELSE game.loser_score END) AS scored,
  coalesce(game.score, CASE WHEN ahead THEN game.loser_score ELSE game.winner_score END) AS allowed,
  CASE WHEN ahead OR game.site = 'neutral' THEN game.site
    WHEN game.site = 'home' THEN 'away' WHEN game.site = 'away' THEN 'home' END AS site,
  game.result AS result, game.event AS event, them.school AS opponent_school,
  us.school AS school, us.id AS id
ORDER BY competition, season, division, id, date, opponent, game.key

// A competitor's record, overall and by site
// Forfeits, won or lost, are counted apart.
// $name (competitor): a name, or the id of a namesake
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query record -p name=Ironpeak
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (us:Competitor {pool_key: pool.key}) WHERE $name IN [us.name, us.id]
OPTIONAL MATCH (us)-[game:BEAT|DREW]-(:Competitor)
WITH us, game,
  CASE WHEN NOT game.rated THEN 'forfeit' WHEN game:DREW THEN 'draw'
    WHEN startNode(game) = us THEN 'win' WHEN endNode(game) = us THEN 'loss' END AS outcome,
  CASE WHEN startNode(game) = us OR game.site = 'neutral' THEN game.site
    WHEN game.site = 'home' THEN 'away' WHEN game.site = 'away' THEN 'home' END AS played
UNWIND ['all'] + [known IN [played] WHERE known IS NOT NULL] AS site
RETURN us.competition AS competition, us.season AS season, us.division AS division,
  us.name AS name, us.school AS school, us.id AS id, site,
  count(CASE outcome WHEN 'win' THEN 1 END) AS wins,
  count(CASE outcome WHEN 'loss' THEN 1 END) AS losses,
  count(CASE outcome WHEN 'draw' THEN 1 END) AS draws,
  count(CASE outcome WHEN 'forfeit' THEN 1 END) AS forfeits
ORDER BY competition, season, division, id, site

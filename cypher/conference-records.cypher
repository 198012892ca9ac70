// Conference against conference
// $conference (conference, optional): only this one's records
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query conference-records -p conference=Summit -p season=2025
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (us:Competitor {pool_key: pool.key})
WHERE us.conference = coalesce($conference, us.conference)
MATCH (us)-[game:BEAT|DREW]-(them:Competitor)
WHERE them.conference <> us.conference AND game.rated IS NULL
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  us.conference AS conference, them.conference AS against,
  count(CASE WHEN game:BEAT AND startNode(game) = us THEN 1 END) AS wins,
  count(CASE WHEN game:BEAT AND endNode(game) = us THEN 1 END) AS losses,
  count(CASE WHEN game:DREW THEN 1 END) AS draws
ORDER BY competition, season, division, conference, against

// Bridges: games without which a component would fall in two
// Needs: graphrank components
// $competition, $season, $division (text, optional): only these pools
// If none: There are none, or `graphrank components` has not run since the last load.
// Example: graphrank query bridge-games -p season=2025
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (winner:Competitor {pool_key: pool.key})-[game:BEAT|DREW {bridge: true}]->(loser)
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  game.date AS date, winner.name AS winner, loser.name AS loser, game:DREW AS drawn,
  winner.component AS component
ORDER BY competition, season, division, date, winner, loser, game.key

// Draw a competitor and its opponents
// $name (competitor): a team, wrestler or player
// $limit (integer, default 150): games, the latest
// $competition, $season, $division (pool): one pool; graphrank fills in the latest that fits
// Example: graphrank query draw-team -p name=Ironpeak
MATCH (us:Competitor {name: $name, competition: $competition, season: $season, division: $division})
WHERE us.pool_key IS NOT NULL
OPTIONAL MATCH (us)-[game:BEAT|DREW]-(them:Competitor)
RETURN us AS competitor, game, them AS opponent ORDER BY game.date DESC LIMIT $limit

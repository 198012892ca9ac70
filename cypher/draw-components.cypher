// Draw the components
// Each of the eight largest grows from its member with the most wins, by the opponent with the
// most wins. Only one game joins each newcomer, as all of them would hide the names.
// $limit (integer, default 36): competitors in all
// $competition, $season, $division (pool): one pool, the latest that fits
// Example: graphrank query draw-components -p season=2024
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
WITH pool ORDER BY pool.season_number DESC, pool.games DESC, pool.key LIMIT 1
MATCH (c:Competitor {pool_key: pool.key}) WHERE c.component <= 8
WITH pool, c ORDER BY c.wins DESC, c.name, c.id
WITH pool, c.component AS component, head(collect(c)) AS leader, count(*) AS members
WITH pool, component, reduce(queue = [leader], taken IN range(1, members)[..$limit] | COLLECT {
  UNWIND queue[..taken] AS them RETURN them
  UNION ALL
  WITH queue[taken - 1] AS newest
  UNWIND queue[taken..] + COLLECT {
    MATCH (newest)-[:BEAT|DREW]-(them:Competitor)
    WHERE them.pool_key = leader.pool_key AND them.component = component AND NOT them IN queue[..taken]
    RETURN them
  } AS them
  WITH DISTINCT them
  RETURN them ORDER BY them.wins DESC, them.name, them.id LIMIT $limit
})[..$limit] AS shown
UNWIND range(0, size(shown) - 1) AS place
WITH pool, shown, place, shown[place] AS c ORDER BY place, component LIMIT $limit
RETURN c AS competitor, COLLECT {
  MATCH (c)-[game:BEAT|DREW]-(them) WHERE them IN shown[..place]
  RETURN game ORDER BY game.date DESC, game.key LIMIT 1
} AS games,
  'One game joins each competitor to its group, and the other games are left out. The pool has '
    + pool.games + ' games among ' + pool.competitors + ' competitors.' AS shows

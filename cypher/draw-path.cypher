// Draw the shortest chains of wins between two competitors, both ways
// Chains grow a step at a time, and the first by names are kept, as there can be millions.
// $first, $second (competitor): the two to compare
// $limit (integer, default 1): chains each way
// $competition, $season, $division (pool): one pool, the latest that fits
// Example: graphrank query draw-path -p first=Mossbank -p second=Ironpeak
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
  AND EXISTS { (c:Competitor {pool_key: pool.key}) WHERE $first IN [c.name, c.id] }
  AND EXISTS { (c:Competitor {pool_key: pool.key}) WHERE $second IN [c.name, c.id] }
WITH pool ORDER BY pool.season_number DESC, pool.games DESC, pool.key LIMIT 1
UNWIND [[$first, $second], [$second, $first]] AS names
MATCH (a:Competitor {pool_key: pool.key}) WHERE names[0] IN [a.name, a.id]
MATCH (b:Competitor {pool_key: pool.key}) WHERE names[1] IN [b.name, b.id] AND b <> a
OPTIONAL MATCH shortest = shortestPath((a)-[:BEAT*]->(b))
WHERE all(game IN relationships(shortest) WHERE game.rated IS NULL)
  AND all(c IN nodes(shortest) WHERE c:Competitor)
UNWIND reduce(chains = [[]], left IN range(coalesce(length(shortest), 0) - 1, 0, -1) | COLLECT {
  UNWIND range(0, size(chains) - 1) AS place
  WITH place, coalesce(endNode(last(chains[place])), a) AS winner
  MATCH (winner)-[win:BEAT WHERE win.rated IS NULL]->(loser:Competitor)
  WITH DISTINCT place, winner, loser
  MATCH rest = shortestPath((loser)-[:BEAT*0..]->(b))
  WHERE all(game IN relationships(rest) WHERE game.rated IS NULL)
    AND all(c IN nodes(rest) WHERE c:Competitor)
  WITH place, winner, loser, rest WHERE length(rest) = left
  RETURN chains[place] + COLLECT {
    MATCH (winner)-[win:BEAT WHERE win.rated IS NULL]->(loser)
    RETURN win ORDER BY win.date DESC, win.key LIMIT 1
  } ORDER BY place, loser.name, loser.id LIMIT $limit
}) AS wins
OPTIONAL MATCH chain = (a)-[wins*]->()
RETURN a AS competitor, CASE WHEN length(chain) > 0 THEN chain END AS chain,
  'Only the wins of the shortest chains are drawn. The other games among these are left out.' AS shows

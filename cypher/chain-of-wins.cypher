// The shortest chain of wins from one competitor to another
// Of chains as short, it takes the first by names, step by step, and the latest of repeated wins.
// $first, $second (competitor): where the chain starts, and where it ends
// $competition, $season, $division (text, optional): only these pools
// If none: No chain of wins leads from the first to the second.
// Example: graphrank query chain-of-wins -p first=Mossbank -p second=Ironpeak
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $first IN [c.name, c.id] RETURN c AS first }
CALL (pool) { MATCH (c:Competitor {pool_key: pool.key}) WHERE $second IN [c.name, c.id] RETURN c AS second }
WITH first, second WHERE second <> first
MATCH shortest = shortestPath((first)-[:BEAT*]->(second))
WHERE all(game IN relationships(shortest) WHERE game.rated IS NULL)
  AND all(c IN nodes(shortest) WHERE c:Competitor)
WITH first, second, reduce(chain = [], left IN range(length(shortest) - 1, 0, -1) | chain + COLLECT {
  WITH coalesce(endNode(last(chain)), first) AS winner
  MATCH (winner)-[win:BEAT WHERE win.rated IS NULL]->(loser:Competitor)
  MATCH rest = shortestPath((loser)-[:BEAT*0..]->(second))
  WHERE all(game IN relationships(rest) WHERE game.rated IS NULL)
    AND all(c IN nodes(rest) WHERE c:Competitor)
  WITH win, loser, rest WHERE length(rest) = left
  RETURN win ORDER BY loser.name, loser.id, win.date DESC, win.key LIMIT 1
}) AS chain
UNWIND range(1, size(chain)) AS step
WITH first, second, step, chain[step - 1] AS game
RETURN first.competition AS competition, first.season AS season, first.division AS division,
  step, startNode(game).name AS winner, endNode(game).name AS loser, game.date AS date,
  game.winner_score AS winner_score, game.loser_score AS loser_score,
  startNode(game).school AS winner_school, endNode(game).school AS loser_school
ORDER BY competition, season, division, first.id, second.id, step

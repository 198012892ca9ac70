// The shortest chain of wins from one competitor to another
// $first, $second (competitor): where the chain starts, and where it ends
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query chain-of-wins -p first=Mossbank -p second=Ironpeak
MATCH (first:Competitor {name: $first})
WHERE first.pool_key IS NOT NULL AND ($competition IS NULL OR first.competition = $competition)
  AND ($season IS NULL OR first.season = $season) AND ($division IS NULL OR first.division = $division)
MATCH (second:Competitor {name: $second}) WHERE second.pool_key = first.pool_key AND second <> first
MATCH chain = shortestPath((first)-[:BEAT*]->(second))
WHERE all(game IN relationships(chain) WHERE game.rated IS NULL)
  AND all(c IN nodes(chain) WHERE c:Competitor)
UNWIND range(1, length(chain)) AS step
WITH first, second, step, relationships(chain)[step - 1] AS game
RETURN first.competition AS competition, first.season AS season, first.division AS division,
  step, startNode(game).name AS winner, endNode(game).name AS loser, game.date AS date,
  game.winner_score AS winner_score, game.loser_score AS loser_score
ORDER BY competition, season, division, first.id, second.id, step

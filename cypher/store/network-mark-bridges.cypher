UNWIND range(0, size($pool_key) - 1) AS i
MATCH (a:Competitor {pool_key: $pool_key[i], id: $winner_id[i]})
MATCH (b:Competitor {pool_key: $pool_key[i], id: $loser_id[i]})
WITH a, b
MATCH (a)-[game:BEAT|DREW]-(b)
WHERE coalesce(game.rated, true) AND coalesce(game.weight, 1) > 0
SET game.bridge = true

// Draw the shortest chains of wins between two competitors, both ways
// $first, $second (competitor): the two to compare
// $limit (integer, default 5): chains each way
// $competition, $season, $division (pool): one pool; graphrank fills in the latest that fits
// Example: graphrank query draw-path -p first=Mossbank -p second=Ironpeak
UNWIND [[$first, $second], [$second, $first]] AS names
MATCH (a:Competitor {name: names[0], competition: $competition, season: $season, division: $division})
MATCH (b:Competitor {name: names[1]}) WHERE b.pool_key = a.pool_key AND b <> a
CALL (a, b) {
  OPTIONAL MATCH chain = allShortestPaths((a)-[:BEAT*]->(b))
  WHERE all(game IN relationships(chain) WHERE game.rated IS NULL)
    AND all(c IN nodes(chain) WHERE c:Competitor)
  RETURN chain LIMIT $limit
}
RETURN a AS competitor, chain

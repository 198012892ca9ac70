UNWIND $keys AS key
MATCH (pool:GraphrankPool {key: key}) WHERE pool.marked
MATCH (n:Competitor {pool_key: key})
CALL (n) {
  MATCH (n)-[game:BEAT|DREW {bridge: true}]->()
  REMOVE game.bridge
}
REMOVE n.community, n.cut

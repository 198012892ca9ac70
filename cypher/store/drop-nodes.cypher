UNWIND $keys AS key
CALL (key) {
  MATCH (n:Competitor {pool_key: key}) RETURN n
  UNION ALL MATCH (n:Conference {pool_key: key}) RETURN n
  UNION ALL MATCH (n:GraphrankRun {pool_key: key}) RETURN n
}
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS

CALL () {
  UNWIND $keys AS key
  MATCH (pool:GraphrankPool {key: key})
  DETACH DELETE pool
}
MATCH (alias:GraphrankAlias)
WHERE NOT EXISTS { (:GraphrankPool {competition: alias.competition}) }
DETACH DELETE alias

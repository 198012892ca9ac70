UNWIND $slices AS pool
CALL (pool) {
  UNWIND pool.nodes AS node
  MATCH (a)-[r:@types]->(b) WHERE id(a) = node
  RETURN @columns
}
RETURN pool.key AS key, @names

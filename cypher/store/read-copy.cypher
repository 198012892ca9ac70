MATCH (pool:GraphrankPool {key: $key}) WHERE pool.unfinished IS NULL
MATCH (copy:GraphrankCopy {pool_key: $key})
WHERE copy.version = pool.version AND copy.clock = $clock
  AND copy.kind STARTS WITH $kind AND all(name IN $names WHERE name IN copy.names)
WITH copy ORDER BY size(copy.names) LIMIT 1
RETURN copy.games AS games, copy.sums AS sums, copy.touched AS touched

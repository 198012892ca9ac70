UNWIND $keys AS key
MATCH (pool:GraphrankPool {key: key})
SET pool.marked = true

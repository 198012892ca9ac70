MATCH (pool:GraphrankPool {key: $key, version: $version}) WHERE pool.unfinished IS NULL
MERGE (copy:GraphrankCopy {pool_key: $key, kind: $copy.kind})
SET copy += $copy, copy.version = pool.version, copy.touched = []

UNWIND $pools AS before
MATCH (pool:GraphrankPool {key: before.key})
MATCH (copy:GraphrankCopy {pool_key: before.key, version: before.version})
SET copy.version = pool.version, copy.touched = copy.touched + before.touched
// Nobody has used it for so long that it would spare no reading.
WITH pool, copy WHERE size(copy.touched) > pool.competitors
DELETE copy

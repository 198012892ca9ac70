MATCH (run:GraphrankRun) WHERE run.pool_key IN $keys
RETURN run.property AS property, count(*) AS pools

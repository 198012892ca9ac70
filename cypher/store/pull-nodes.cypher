UNWIND range(0, size($keys) - 1) AS pool
MATCH (n:Competitor {pool_key: $keys[pool]})
RETURN @columns

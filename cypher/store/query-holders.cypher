MATCH (c:Competitor) WHERE c.@field = $text AND c.pool_key IN $keys
RETURN c.pool_key AS key, count(*) AS count

MATCH (c:Competitor) WHERE c.pool_key IN $keys AND c.@field IS :: STRING NOT NULL
RETURN collect(c.@field) AS name, collect(coalesce(toString(c.id), '')) AS id

MATCH (c:Competitor) WHERE c.@field = $text AND c.pool_key IN $keys
WITH c.competition AS competition, c.id AS id, max(c.school) AS school, collect(c.pool_key) AS keys
RETURN competition, collect(id + coalesce(' (' + school + ')', '')) AS holders, collect(keys) AS keys

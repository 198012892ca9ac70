MATCH (pool:GraphrankPool {competition: $competition, season: $season, division: $division})
RETURN pool.competitors AS competitors

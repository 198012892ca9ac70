MATCH (pool:GraphrankPool {competition: $competition})
SET pool.season_number = $numbers[pool.season]

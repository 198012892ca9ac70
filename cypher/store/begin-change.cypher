UNWIND $pools AS changing
MERGE (pool:GraphrankPool {key: changing.key})
ON CREATE SET pool.version = 0, pool.games = 0
SET pool += changing, pool.unfinished = $marks

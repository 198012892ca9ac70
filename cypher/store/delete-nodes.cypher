UNWIND $keys AS key
MATCH (n:Competitor {key: key}) WHERE n.pool_key IS NOT NULL
DETACH DELETE n

UNWIND $keys AS key
MATCH (conference:Conference {pool_key: key})
DETACH DELETE conference

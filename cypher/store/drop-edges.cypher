UNWIND $keys AS key
MATCH (:Competitor {pool_key: key})-[r:BEAT|DREW|SCHEDULED]->()
CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS

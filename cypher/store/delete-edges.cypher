UNWIND $edges AS edge
MATCH ()-[r]->() WHERE id(r) = edge
DELETE r

CREATE (a)-[:@type {@properties}]->(b)

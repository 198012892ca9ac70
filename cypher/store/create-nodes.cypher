UNWIND range(0, $rows - 1) AS i
CREATE (n:Competitor:@kind {@properties})
RETURN collect(id(n)) AS nodes

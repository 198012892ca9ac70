UNWIND $groups AS group
UNWIND group.nodes AS node
MATCH (n:Competitor) WHERE id(n) = node
REMOVE n:@labels
SET n:$(group.labels)

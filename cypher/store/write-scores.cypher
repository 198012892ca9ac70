UNWIND range(0, size($nodes) - 1) AS i
// The deprecated id(), as in the columns for a game's ends: store/columns.py says why.
MATCH (n:Competitor) WHERE id(n) = $nodes[i]
SET n.@property = $values[i]

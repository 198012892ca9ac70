MATCH (pair:GraphrankAlias {competition: $competition})
RETURN pair.alias AS alias, pair.name AS name ORDER BY pair.position

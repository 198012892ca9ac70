CALL () { MATCH (pair:GraphrankAlias {competition: $competition}) DELETE pair }
UNWIND range(0, size($alias) - 1) AS i
CREATE (:GraphrankAlias {competition: $competition, alias: $alias[i], name: $name[i], position: i})

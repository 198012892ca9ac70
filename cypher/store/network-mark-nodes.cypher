UNWIND range(0, size($id) - 1) AS i
MATCH (n:Competitor {pool_key: $pool_key[i], id: $id[i]})
SET n.component = $component[i], n.strong_component = $strong_component[i],
  n.community = $community[i], n.cut = $cut[i]
